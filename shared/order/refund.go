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
	for _, earlier := range d.o.Refunds {
		for _, line := range earlier.Lines {
			value += line.Total
		}
	}
	for _, w := range wanted {
		share, err := d.o.refundable(w, r.Lines)
		if err != nil {
			return err
		}
		r.Lines, value = append(r.Lines, share), value+share.Total
	}
	// A write-off or rounding was on the whole bill, whichever payment carried it.
	owed := d.o.charged().Part(value, max(1, d.o.Total)) - d.o.Refunded
	for i := len(d.o.Payments) - 1; i >= 0 && owed > 0; i-- {
		p, had := &d.o.Payments[i], d.o.returnedBy(i)
		left := p.charged() - had.Amount
		back := Return{Payment: i, Method: p.Method, Amount: min(owed, left)}
		owed -= back.Amount
		if p.Method == Cash && back.Amount < left {
			back.Amount = min(back.Amount.RoundTo(d.in.Rules.CashStep), left)
		}
		if back.Amount > 0 {
			back.Received = p.Received.Part(had.Amount+back.Amount, p.charged()) - had.Received
			r.Returns, r.Amount = append(r.Returns, back), r.Amount+back.Amount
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

// returnedBy adds up what has gone back by the payment at an index.
func (o *Order) returnedBy(payment int) (sum Return) {
	for _, r := range o.Refunds {
		for _, back := range r.Returns {
			if back.Payment == payment {
				sum.Amount, sum.Received = sum.Amount+back.Amount, sum.Received+back.Received
			}
		}
	}
	return sum
}
