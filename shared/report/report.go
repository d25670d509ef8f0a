// Package report adds a journal up into statements, shifts and Z reports. The box and HQ both count with it.
//
// There is no I/O here, no clock and no setting: the same entries always give the same figures.
package report

import (
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

// Figures are the sums of some sales, all in one currency.
type Figures struct {
	Orders   int64        `json:"orders" doc:"Bills paid."`
	Total    money.Amount `json:"total" doc:"Before refunds."`
	Tax      money.Amount `json:"tax"`
	Refunded money.Amount `json:"refunded"`
}

// Of returns what a step adds to the figures of its Date. A reopening takes its sale back out.
func Of(step *order.Step) Figures {
	switch before, after := step.Before, step.After; {
	case step.Settled != nil:
		return Figures{Orders: 1, Total: after.Total, Tax: after.Tax}
	case step.Reversed && before.Status == order.Paid:
		return Figures{Orders: -1, Total: -before.Total, Tax: -before.Tax}
	default:
		return Figures{Refunded: after.Refunded - before.Refunded}
	}
}

// Plus returns the sum of f and g.
func (f Figures) Plus(g Figures) Figures {
	return Figures{f.Orders + g.Orders, f.Total + g.Total, f.Tax + g.Tax, f.Refunded + g.Refunded}
}
