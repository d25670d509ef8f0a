package order

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/shared/event"
)

// The kinds of journal entry that carry an Event. The type names what the staff did; the payload is the same.
var (
	Placed   = event.Kind{Type: "order.placed", Version: 1}
	Added    = event.Kind{Type: "order.added", Version: 1}
	Tendered = event.Kind{Type: "order.tendered", Version: 1}
)

// Event is everything that one command did to one order. Its parts apply in the order of the fields.
type Event struct {
	// Version is the order's version afterwards.
	Version  int         `json:"version"`
	Opened   *Heading    `json:"opened,omitzero"`
	Added    []Line      `json:"added,omitzero"`
	Discount *Discount   `json:"discount,omitzero"`
	Charges  []Recharge  `json:"charges,omitzero"`
	Payments []Payment   `json:"payments,omitzero"`
	Settled  *Settlement `json:"settled,omitzero"`
	// Fired names the lines that went to the kitchen.
	Fired []string `json:"fired,omitzero"`
}

// Recharge is an earlier line's new share of the bill's discount and tax.
type Recharge struct {
	Line string `json:"line"`
	Charge
}

// Concerns reports whether entries of this kind belong to an order, whether or not this program can read them.
func Concerns(kind event.Kind) bool { return strings.HasPrefix(kind.Type, "order.") }

// Fold applies a journal entry to its order. It refuses anything that it does not wholly understand,
// so that an older program sets a newer event aside instead of counting part of it.
func Fold(o Order, entry *event.Entry) (Order, error) {
	if !slices.Contains([]event.Kind{Placed, Added, Tendered}, entry.Kind) {
		return Order{}, fmt.Errorf("%s version %d is unknown to this program", entry.Type, entry.Version)
	}
	var e Event
	if err := json.Unmarshal(entry.Payload, &e, json.RejectUnknownMembers(true)); err != nil {
		return Order{}, fmt.Errorf("read %s: %w", entry.Type, err)
	}
	return Apply(o, entry.Subject, &e)
}

// Apply returns the order with this id as it is after e. It leaves o as it was.
func Apply(o Order, id string, e *Event) (Order, error) {
	if e.Version != o.Version+1 {
		return Order{}, fmt.Errorf("version %d does not follow version %d", e.Version, o.Version)
	}
	o.ID, o.Version = id, e.Version
	o.Lines, o.Payments = slices.Concat(o.Lines, e.Added), slices.Concat(o.Payments, e.Payments)

	for _, step := range [...]struct {
		taken bool
		move  move
	}{
		{e.Opened != nil, open},
		{len(e.Added) > 0, add},
		{e.Discount != nil, discount},
		{len(e.Payments) > 0, tender},
		{e.Settled != nil, settle},
		{len(e.Fired) > 0, fire},
	} {
		if !step.taken {
			continue
		}
		if err := o.move(step.move); err != nil {
			return Order{}, err
		}
	}

	if e.Opened != nil {
		o.Heading = *e.Opened
	}
	if e.Discount != nil {
		o.Discount = *e.Discount
	}
	for _, c := range e.Charges {
		line := o.Line(c.Line)
		if line == nil {
			return Order{}, fmt.Errorf("there is no line %q to charge", c.Line)
		}
		line.Charge = c.Charge
	}
	if e.Settled != nil {
		o.Settlement = *e.Settled
	}
	for _, id := range e.Fired {
		line := o.Line(id)
		if line == nil {
			return Order{}, fmt.Errorf("there is no line %q to fire", id)
		}
		line.Fired = true
	}

	o.addUp()
	if o.Due < 0 || o.Status == Paid && o.Due != 0 {
		return Order{}, errors.New("the payments do not match the total")
	}
	return o, nil
}

// Line finds a line by its id, or returns nil.
func (o *Order) Line(id string) *Line {
	for i := range o.Lines {
		if o.Lines[i].ID == id {
			return &o.Lines[i]
		}
	}
	return nil
}
