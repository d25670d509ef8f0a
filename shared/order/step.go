package order

import (
	"slices"

	"github.com/tillbox/tillbox/shared/money"
)

// Step is one event in an order's life, with the order on either side of it.
type Step struct {
	Act Act
	*Event
	Before, After *Order
}

// Cash is what the step put into its drawer, tips included, or took out if it is negative.
func (s *Step) Cash() (cash money.Amount) {
	kept := func(payments []Payment) (sum money.Amount) {
		for i := range payments {
			if p := &payments[i]; p.Method == Cash {
				sum += p.Amount - p.Change
			}
		}
		return sum
	}
	if s.Refund != nil {
		for _, back := range s.Refund.Returns {
			if back.Method == Cash {
				cash -= back.Amount
			}
		}
	}
	return cash + kept(s.After.Payments) - kept(s.Before.Payments)
}

// Overstep reports whether a step leaves the staff's own discounts and write-offs above limit, as a share of the
// items, having raised that share. So an approved discount needs no second approval when a round is added, but
// voiding lines from under an amount off does.
func (s *Step) Overstep(limit money.Percent) bool {
	given := func(o *Order) money.Amount {
		return o.WrittenOff + o.sumOfFood(true, func(l *Line) money.Amount { return l.LineDiscount + l.BillDiscount })
	}
	now, subtotal := given(s.After), s.After.Subtotal
	// Each line may round its own way.
	slack := money.Amount(len(s.After.Lines))
	if now <= subtotal-subtotal.Less(limit)+slack {
		return false
	}
	samePercent := s.After.Discount.Percent > 0 && s.After.Discount == s.Before.Discount
	if samePercent && s.After.WrittenOff == s.Before.WrittenOff && s.Act != Discounted &&
		!slices.ContainsFunc(s.Added, func(l Line) bool { return l.Discount != Discount{} }) {
		return false
	}
	return s.Before.Subtotal == 0 || now > subtotal.Part(given(s.Before), s.Before.Subtotal)+slack
}
