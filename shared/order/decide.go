package order

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// Limits on a bill.
const (
	MaxLines    = 1000
	MaxPayments = 100
	MaxQuantity = 9999 * money.One
)

// The ways to pay.
const (
	Cash   = "cash"
	WeChat = "wechat"
	Alipay = "alipay"
)

// Pick asks for a quantity of an item. It names no price: the menu does.
type Pick struct {
	Item     string         `json:"item" maxLength:"64"`
	Quantity money.Quantity `json:"quantity" exclusiveMinimum:"0" maximum:"9999"`
	Note     string         `json:"note,omitzero" maxLength:"200"`
}

// Tender offers money.
type Tender struct {
	Method string       `json:"method" maxLength:"64" example:"cash"`
	Amount money.Amount `json:"amount" minimum:"0" maximum:"1000000000000" doc:"For cash, what the guest handed over."`
	Code   string       `json:"code,omitzero" maxLength:"128" doc:"A wallet's payment code."`
}

// Command is what the staff ask of a bill. Its parts are carried out in the order of the fields, all or none.
type Command struct {
	// Open is the heading to give the bill if it has none yet.
	Open Heading
	// Version, unless it is 0, is the version of the bill that the staff were looking at.
	Version  int
	Picks    []Pick
	Discount *Discount
	Tenders  []Tender
}

// Decide works out what c does to o, or refuses it. Numbers must have no gaps, so none is spent on a command that
// may yet be refused: the caller fills in those of Opened, and all of Settled.
func Decide(o Order, m menu.Menu, c Command) (*Event, error) {
	if c.Version != 0 && c.Version != o.Version && o.Status == Open {
		return nil, problem.Conflict("stale_version", "The bill has changed since version %d. Look at it again.", c.Version)
	}
	d := draft{Order: o, event: &Event{Version: o.Version + 1}}
	d.Lines = append(make([]Line, 0, len(o.Lines)+len(c.Picks)), o.Lines...)
	d.Payments = slices.Clip(o.Payments)

	if d.move(open) == nil {
		d.Heading, d.event.Opened = c.Open, &c.Open
	}
	for _, pick := range c.Picks {
		if err := d.add(m, pick); err != nil {
			return nil, err
		}
	}
	if c.Discount != nil {
		if err := d.discount(*c.Discount); err != nil {
			return nil, err
		}
	}
	if len(c.Picks) > 0 || c.Discount != nil {
		if err := d.reprice(o.Lines); err != nil {
			return nil, err
		}
	}
	for _, t := range c.Tenders {
		if err := d.tender(t); err != nil {
			return nil, err
		}
	}
	// A table's food is cooked before it is paid for; a counter's only after.
	if d.Table != "" || d.Status == Paid {
		d.fire()
	}
	return d.event, nil
}

// draft is a scratch copy of an order, and the event that will make the real one match it.
type draft struct {
	Order
	event *Event
}

func (d *draft) add(m menu.Menu, pick Pick) error {
	if err := d.move(add); err != nil {
		return err
	}
	item, ok := m.Item(pick.Item)
	switch {
	case !ok:
		return problem.Invalid("unknown_item", "The menu has no item %q.", pick.Item).With("item", pick.Item)
	case pick.Quantity <= 0 || pick.Quantity > MaxQuantity || pick.Quantity%money.One != 0:
		return problem.Invalid("bad_quantity", "The quantity of %s must be a whole number from 1 to %s, not %s.",
			item.Name, MaxQuantity, pick.Quantity).With("name", item.Name).With("limit", MaxQuantity)
	case len(d.Lines) == MaxLines:
		return problem.Invalid("too_many_lines", "A bill holds at most %d lines. Pay it and open another.", MaxLines).
			With("limit", MaxLines)
	}
	d.Lines = append(d.Lines, Line{
		ID:       strconv.Itoa(len(d.Lines) + 1),
		Item:     item.Code,
		Name:     item.Name,
		NameEn:   item.NameEn,
		Station:  item.Station,
		Note:     strings.TrimSpace(pick.Note),
		Quantity: pick.Quantity,
		Price:    item.Price,
		TaxRate:  item.Tax,
		Amount:   item.Price.Times(pick.Quantity),
	})
	return nil
}

func (d *draft) discount(off Discount) error {
	if err := d.move(discount); err != nil {
		return err
	}
	if off.Amount < 0 || off.Percent < 0 || off.Percent > money.Whole || off.Amount > 0 && off.Percent > 0 {
		return problem.Invalid("bad_discount", "A discount is either an amount, or a percentage from 0 to 100.")
	}
	d.Discount, d.event.Discount = off, &off
	return nil
}

// reprice prices the bill afresh, and notes how that differs from the lines that it had before.
func (d *draft) reprice(before []Line) error {
	if err := d.price(); err != nil {
		return err
	}
	if d.Due < 0 {
		return problem.Conflict("below_paid", "That would make the bill less than the %s already paid.", d.Currency.Format(d.Paid))
	}
	for i := range before {
		if line := &d.Lines[i]; line.Charge != before[i].Charge {
			d.event.Charges = append(d.event.Charges, Recharge{line.ID, line.Charge})
		}
	}
	if added := d.Lines[len(before):]; len(added) > 0 {
		d.event.Added = added
	}
	return nil
}

func (d *draft) tender(t Tender) error {
	if err := d.move(tender); err != nil {
		return err
	}
	switch {
	case t.Method == WeChat || t.Method == Alipay:
		return problem.Conflict("wallet_not_configured", "This store has not set up %s. Take another tender.", t.Method).
			With("method", t.Method)
	case t.Method != Cash:
		return problem.Invalid("unknown_method", "%q is not a way to pay here. Use %q.", t.Method, Cash)
	case t.Amount < 0 || t.Amount > money.MaxAmount || t.Amount == 0 && d.Due > 0:
		return problem.Invalid("bad_amount", "The amount tendered must be above 0 and at most %s.", d.Currency.Format(money.MaxAmount))
	case len(d.Payments) >= MaxPayments-1 && t.Amount < d.Due:
		return problem.Invalid("too_many_payments", "A bill takes at most %d payments. Pay the rest in one.", MaxPayments)
	}
	payment := Payment{Method: t.Method, Amount: t.Amount, Change: max(0, t.Amount-d.Due)}
	d.Payments, d.event.Payments = append(d.Payments, payment), append(d.event.Payments, payment)
	if d.addUp(); d.Due > 0 {
		return nil
	}
	d.event.Settled = &Settlement{}
	return d.move(settle)
}

func (d *draft) fire() {
	for i := range d.Lines {
		if !d.Lines[i].Fired {
			d.event.Fired = append(d.event.Fired, d.Lines[i].ID)
		}
	}
}
