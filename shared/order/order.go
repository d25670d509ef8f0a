// Package order holds the rules of a bill: what it costs, and what may happen to it next.
//
// Deciding and applying are apart. Decide runs once, on the box, and yields an Event that carries every amount
// it computed. Apply folds such events and computes nothing but sums, so the box and HQ cannot disagree.
// There is no I/O here and no clock: times, ids and numbers are inputs.
package order

import (
	"time"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/money"
)

// Order is a bill. The zero Order is one that has not been opened.
type Order struct {
	ID string `json:"id"`
	Heading
	Status  Status `json:"status" enum:"open,paid"`
	Version int    `json:"version" doc:"Counts the changes. A payment must name the current one."`

	Lines    []Line    `json:"lines"`
	Discount Discount  `json:"discount,omitzero"`
	Payments []Payment `json:"payments"`
	Settlement

	Sums
}

// Heading is what is fixed when a bill opens.
type Heading struct {
	Number       string         `json:"number" doc:"The business date and the day's count: 20270102001."`
	Call         string         `json:"call" doc:"The end of the number, by which the guest is called: 001."`
	BusinessDate calendar.Date  `json:"business_date" doc:"The day that it was opened."`
	OpenedAt     time.Time      `json:"opened_at"`
	Table        string         `json:"table,omitzero"`
	Currency     money.Currency `json:"currency"`
	TaxAdded     bool           `json:"tax_added,omitzero" doc:"Tax goes on top of prices, instead of being within them."`
}

// Line is a quantity of one item. It keeps the name, price and rate that the item had when it was ordered.
type Line struct {
	ID       string         `json:"id"`
	Item     string         `json:"item"`
	Name     string         `json:"name"`
	NameEn   string         `json:"name_en,omitzero"`
	Station  string         `json:"station"`
	Note     string         `json:"note,omitzero"`
	Quantity money.Quantity `json:"quantity"`
	Price    money.Amount   `json:"price" doc:"For one unit."`
	TaxRate  money.Percent  `json:"tax_rate,omitzero"`
	Amount   money.Amount   `json:"amount" doc:"Price times quantity."`
	Charge
	Fired bool `json:"fired,omitzero" doc:"The kitchen has been told."`
}

// Charge is a line's stored share of what was worked out on the whole bill.
type Charge struct {
	Discount money.Amount `json:"discount,omitzero"`
	Tax      money.Amount `json:"tax"`
	Total    money.Amount `json:"total" doc:"After discount and with tax. The lines' totals add up to the bill's."`
}

// Discount is taken off the whole bill: an amount or a percentage, never both.
type Discount struct {
	Amount  money.Amount  `json:"amount,omitzero" minimum:"0" maximum:"1000000000000"`
	Percent money.Percent `json:"percent,omitzero" minimum:"0" maximum:"100"`
}

// Payment is one tender.
type Payment struct {
	Method string       `json:"method"`
	Amount money.Amount `json:"amount" doc:"What was tendered."`
	Change money.Amount `json:"change,omitzero"`
}

// Settlement is what is fixed when a bill is paid in full.
type Settlement struct {
	Receipt  string        `json:"receipt,omitzero" doc:"Receipts are numbered with no gaps."`
	PaidDate calendar.Date `json:"paid_date,omitzero" doc:"The business day that the sale counts on."`
	PaidAt   time.Time     `json:"paid_at,omitzero"`
}

// Sums are added up from the lines and the payments.
type Sums struct {
	Subtotal   money.Amount `json:"subtotal" doc:"Before discount and added tax."`
	Discounted money.Amount `json:"discounted"`
	Tax        money.Amount `json:"tax"`
	Total      money.Amount `json:"total"`
	Paid       money.Amount `json:"paid" doc:"Tendered, less change."`
	Due        money.Amount `json:"due"`
	Change     money.Amount `json:"change"`
	Refunded   money.Amount `json:"refunded"`
}

func (o *Order) addUp() {
	var s Sums
	for i := range o.Lines {
		line := &o.Lines[i]
		s.Subtotal += line.Amount
		s.Discounted += line.Discount
		s.Tax += line.Tax
		s.Total += line.Total
	}
	for _, p := range o.Payments {
		s.Paid += p.Amount - p.Change
		s.Change += p.Change
	}
	s.Due = s.Total - s.Paid
	o.Sums = s
}
