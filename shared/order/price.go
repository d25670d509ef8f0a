package order

import (
	"slices"

	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// price works out each line's charge. The discount is rounded once for the bill and the tax once for each rate;
// both are then shared among the lines.
func (o *Order) price() error {
	weights := make([]money.Amount, len(o.Lines))
	var subtotal money.Amount
	for i := range o.Lines {
		weights[i] = o.Lines[i].Amount
		subtotal += weights[i]
	}
	if subtotal > money.MaxAmount {
		return problem.Invalid("bill_too_large", "A bill cannot exceed %s.", o.Currency.Format(money.MaxAmount))
	}
	off := o.Discount.Amount + subtotal - subtotal.Less(o.Discount.Percent)
	if off > subtotal {
		return problem.Invalid("discount_too_large", "The discount of %s is more than the bill of %s.",
			o.Currency.Format(off), o.Currency.Format(subtotal))
	}

	var rates []money.Percent
	for i, share := range off.Share(weights) {
		line := &o.Lines[i]
		line.Charge = Charge{Discount: share, Total: line.Amount - share}
		if line.TaxRate != 0 && !slices.Contains(rates, line.TaxRate) {
			rates = append(rates, line.TaxRate)
		}
	}
	for _, rate := range rates {
		o.levy(rate)
	}
	o.addUp()
	return nil
}

// levy charges tax on the lines that bear this rate.
func (o *Order) levy(rate money.Percent) {
	weights := make([]money.Amount, len(o.Lines))
	var base money.Amount
	for i := range o.Lines {
		if o.Lines[i].TaxRate == rate {
			weights[i] = o.Lines[i].Total
			base += weights[i]
		}
	}
	tax := base.TaxIncluded(rate)
	if o.TaxAdded {
		tax = base.TaxAdded(rate)
	}
	for i, share := range tax.Share(weights) {
		o.Lines[i].Tax += share
		if o.TaxAdded {
			o.Lines[i].Total += share
		}
	}
}
