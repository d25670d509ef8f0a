package order

import (
	"slices"

	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// price works out every line's charge, step by step. What belongs to the whole bill is rounded once,
// and then shared among the lines by largest remainder.
func (o *Order) price() error {
	for i := range o.Lines {
		line := &o.Lines[i]
		kept := line.Charge
		switch line.Charge = (Charge{}); {
		case line.net() == 0:
		case line.Locked:
			line.Promotion, line.Rebate = kept.Promotion, kept.Rebate
		case line.Offer.Off > 0:
			line.Promotion = max(0, line.Amount-(line.Price-line.Offer.Off).Times(line.Quantity))
		}
	}
	if err := o.checkSize(); err != nil {
		return err
	}

	o.pairUp()
	for i := range o.Lines {
		if line := &o.Lines[i]; line.Discount != (Discount{}) {
			line.LineDiscount = min(line.net(), line.Discount.off(line.net()+line.Rebate))
		}
	}
	o.earnRebate()
	if o.Discount != (Discount{}) {
		o.spread((*Line).food, o.Discount.off, func(l *Line) *money.Amount { return &l.BillDiscount })
	}
	o.chargeFees()
	o.levyTax()
	return o.checkSize()
}

func (o *Order) checkSize() error {
	if o.addUp(); max(o.Subtotal, o.Total) > money.MaxAmount {
		return problem.Invalid("bill_too_large", "A bill cannot exceed %s.", o.Currency.Format(money.MaxAmount))
	}
	return nil
}

// spread works an amount out from the net of the chosen lines, and shares it among them by their nets.
func (o *Order) spread(chosen func(*Line) bool, amount func(net money.Amount) money.Amount, field func(*Line) *money.Amount) {
	weights := make([]money.Amount, len(o.Lines))
	var net money.Amount
	for i := range o.Lines {
		if line := &o.Lines[i]; chosen(line) {
			weights[i] = line.net()
			net += weights[i]
		}
	}
	for i, share := range amount(net).Share(weights) {
		*field(&o.Lines[i]) += share
	}
}

// pairUp applies "the second one at half price" to equal items, across rounds. They share the saving,
// so that it does not matter which of them is later refunded.
func (o *Order) pairUp() {
	pairs := func(l *Line) bool { return l.Offer.Second > 0 && !l.Locked && l.net() > 0 }
	for i := range o.Lines {
		first := &o.Lines[i]
		alike := func(l *Line) bool {
			return l.Item == first.Item && l.Price == first.Price && l.Offer == first.Offer && !l.Locked
		}
		if !pairs(first) || slices.ContainsFunc(o.Lines[:i], func(l Line) bool { return alike(&l) && !l.Void && !l.Comp }) {
			continue
		}
		o.spread(alike, func(net money.Amount) money.Amount {
			return net / first.Price / 2 * (first.Price - first.Price.Less(first.Offer.Second))
		}, func(l *Line) *money.Amount { return &l.Promotion })
	}
}

// earnRebate gives the bill the best of the threshold promotions that it reaches.
// What locked lines have kept counts towards that, and the other lines get the rest.
func (o *Order) earnRebate() {
	if len(o.Rebates) == 0 {
		return
	}
	kept := o.sumOfFood(true, func(l *Line) money.Amount { return l.Rebate })
	reached, best := kept+o.sumOfFood(true, (*Line).net), kept
	if kept == 0 {
		o.Rebate = ""
	}
	for _, r := range o.Rebates {
		if reached >= r.Over && r.Off > best {
			best, o.Rebate = r.Off, r.Name
		}
	}
	o.spread(func(l *Line) bool { return l.food() && !l.Locked },
		func(net money.Amount) money.Amount { return min(net, best-kept) }, func(l *Line) *money.Amount { return &l.Rebate })
}

// levyTax rounds the tax once for each rate.
func (o *Order) levyTax() {
	var rates []money.Percent
	for i := range o.Lines {
		if rate := o.Lines[i].TaxRate; rate != 0 && !slices.Contains(rates, rate) {
			rates = append(rates, rate)
		}
	}
	for _, rate := range rates {
		o.spread(func(l *Line) bool { return l.TaxRate == rate }, func(net money.Amount) money.Amount {
			if o.TaxAdded {
				return net.TaxAdded(rate)
			}
			return net.TaxIncluded(rate)
		}, func(l *Line) *money.Amount { return &l.Tax })
	}
	for i := range o.Lines {
		line := &o.Lines[i]
		if line.Total = line.net(); o.TaxAdded {
			line.Total += line.Tax
		}
	}
}
