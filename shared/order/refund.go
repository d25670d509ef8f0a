package order

import (
	"slices"
	"time"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// Refund is money given back for some lines. It counts on the day that it is made.
type Refund struct {
	Date    calendar.Date  `json:"date"`
	At      time.Time      `json:"at"`
	Reason  string         `json:"reason"`
	Lines   []RefundedLine `json:"lines"`
	Returns []Return       `json:"returns"`
	Amount  money.Amount   `json:"amount" doc:"What the guest got back: the lines' totals, as rounding and write-offs left them."`
}

// RefundedLine is a share of a line's stored total and tax.
type RefundedLine struct {
	ID       string         `json:"id"`
	Quantity money.Quantity `json:"quantity"`
	Total    money.Amount   `json:"total"`
	Tax      money.Amount   `json:"tax"`
}

// Return is the part of a refund that goes back by one of the bill's payments.
type Return struct {
	Payment  int          `json:"payment" doc:"Its index among the bill's payments."`
	Method   string       `json:"method"`
	Settles  money.Amount `json:"settles" doc:"How much of the lines' totals it stands for."`
	Amount   money.Amount `json:"amount" doc:"What the guest gets."`
	Received money.Amount `json:"received" doc:"What the store gives up."`
}

// Refund gives money back for lines, or for all that is left if none is named.
//
// Each figure is the difference between two running shares of a stored amount. So however a bill is refunded,
// piece by piece, the pieces come to exactly what was paid.
func (d *Draft) Refund(wanted []Some, reason string) error {
	if err := d.o.move(refund); err != nil {
		return err
	}
	if err := d.because(reason); err != nil {
		return err
	}
	if d.o.Currency != d.in.Currency {
		return problem.Conflict("currency_changed", "The bill was paid in %s, which the store no longer takes.", d.o.Currency)
	}
	if len(wanted) == 0 {
		for i := range d.o.Lines {
			if line := &d.o.Lines[i]; !line.Void && line.Refunded < line.Quantity {
				wanted = append(wanted, Some{ID: line.ID})
			}
		}
	}
	if len(wanted) == 0 {
		return problem.Conflict("nothing_to_refund", "The whole bill has been refunded already.")
	}

	r := &Refund{Date: d.in.Date, At: d.in.Now.UTC(), Reason: d.event.Reason}
	var value money.Amount
	for _, w := range wanted {
		share, err := d.o.refundable(w, r.Lines)
		if err != nil {
			return err
		}
		r.Lines, value = append(r.Lines, share), value+share.Total
	}
	for i := range slices.Backward(d.o.Payments) {
		if back := d.giveBack(i, value); back.Settles > 0 {
			r.Returns, r.Amount, value = append(r.Returns, back), r.Amount+back.Amount, value-back.Settles
		}
	}
	d.event.Refund = r
	return nil
}

func (o *Order) refundable(w Some, listed []RefundedLine) (RefundedLine, error) {
	line, err := o.find(w.ID)
	if err != nil {
		return RefundedLine{}, err
	}
	left := line.Quantity - line.Refunded
	if slices.ContainsFunc(listed, func(r RefundedLine) bool { return r.ID == w.ID }) {
		left = 0
	}
	if w.Quantity == 0 {
		w.Quantity = left
	}
	if w.Quantity <= 0 || w.Quantity > left || line.Unit == "" && w.Quantity%money.One != 0 {
		return RefundedLine{}, problem.Conflict("refund_too_large", "Only %s of %s can be refunded, in whole units.", left, line.Name).
			With("name", line.Name).With("quantity", left)
	}
	share := func(a money.Amount) money.Amount {
		whole := money.Amount(line.Quantity)
		return a.Part(money.Amount(line.Refunded+w.Quantity), whole) - a.Part(money.Amount(line.Refunded), whole)
	}
	return RefundedLine{line.ID, w.Quantity, share(line.Total), share(line.Tax)}, nil
}

// giveBack returns as much of value as the payment at index i has left to give.
func (d *Draft) giveBack(i int, value money.Amount) Return {
	p := &d.o.Payments[i]
	var had Return
	for _, r := range d.o.Refunds {
		for _, earlier := range r.Returns {
			if earlier.Payment == i {
				had.Settles, had.Amount, had.Received = had.Settles+earlier.Settles, had.Amount+earlier.Amount, had.Received+earlier.Received
			}
		}
	}
	back := Return{Payment: i, Method: p.Method, Settles: min(value, p.Settles-had.Settles)}
	if back.Settles == 0 {
		return back
	}
	soFar := had.Settles + back.Settles
	back.Amount, back.Received = p.charged().Part(soFar, p.Settles)-had.Amount, p.Received.Part(soFar, p.Settles)-had.Received
	if p.Method == Cash {
		if soFar < p.Settles {
			back.Amount = min(max(0, back.Amount).RoundTo(d.in.Rules.CashStep), p.charged()-had.Amount)
		}
		back.Received = back.Amount
	}
	return back
}
