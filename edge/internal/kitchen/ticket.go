package kitchen

import (
	"slices"
	"time"

	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

// Ticket is what one station has to make for one round of an order.
// One that is on the board is shared with the screens' streams, so a change is made to a copy.
type Ticket struct {
	ID string `json:"id"`
	Recipient
	Station   string    `json:"station"`
	FiredAt   time.Time `json:"fired_at"`
	Further   bool      `json:"further,omitzero" doc:"The order has had an earlier round."`
	Called    bool      `json:"called,omitzero" doc:"It was held, and has now been called for."`
	Rushed    bool      `json:"rushed,omitzero"`
	MovedFrom string    `json:"moved_from,omitzero" doc:"The table that the guests were at before."`
	MadeAt    time.Time `json:"made_at,omitzero"`
	Served    bool      `json:"served,omitzero" doc:"It has left the pass."`
	Dishes    []Dish    `json:"lines" doc:"A line keeps its place. A part that is divided from it goes at the end."`

	// step is the board's count of steps when the ticket was fired.
	step int
}

// Recipient is whom food is for.
type Recipient struct {
	Order  string `json:"order"`
	Number string `json:"number"`
	Call   string `json:"call"`
	order.Details
}

func recipientOf(o *order.Order) Recipient { return Recipient{o.ID, o.Number, o.Call, o.Details} }

// place is where the food goes. The bills of a split have the same one.
func (r *Recipient) place() order.Details {
	return order.Details{Mode: r.Mode, Table: r.Table, Platform: r.Platform, PlatformNumber: r.PlatformNumber}
}

// Dish is a line of an order, or one of its parts, as a cook needs it.
type Dish struct {
	Name     string         `json:"name"`
	NameEn   string         `json:"name_en,omitzero"`
	Quantity money.Quantity `json:"quantity"`
	Unit     string         `json:"unit,omitzero" doc:"With one, the quantity is a weight."`
	Choices  []order.Choice `json:"choices,omitzero" doc:"The size, and then the modifiers."`
	Note     string         `json:"note,omitzero"`
	Course   int            `json:"course,omitzero"`
	PartOf   order.Choice   `json:"part_of,omitzero" doc:"The combo or item that it comes with."`

	Made   bool       `json:"made,omitzero"`
	Rushed bool       `json:"rushed,omitzero"`
	Void   bool       `json:"void,omitzero"`
	Reason string     `json:"reason,omitzero" doc:"Why it is void."`
	For    *Recipient `json:"for,omitzero" doc:"Whom it is for, if they have moved away from the rest of the ticket."`

	station string
	key     dishKey
}

// dishKey stays the same through every division, split and merge of a line.
type dishKey struct {
	origin string
	// part counts the line's parts from 1. The line's own item is 0.
	part int
}

// appendDishes adds what has to be made for one of o's lines.
func appendDishes(dishes []Dish, o *order.Order, l *order.Line) []Dish {
	origin := o.OriginOf(l)
	var choices []order.Choice
	if l.Combo {
		// "Large" and "no chilli" may be meant for any part. The choice of a part is told by that part's own dish.
		choices = slices.DeleteFunc(slices.Clone(l.Choices), func(c order.Choice) bool {
			return slices.ContainsFunc(l.Parts, func(part order.Component) bool { return part.Name == c.Name })
		})
	} else {
		dishes = append(dishes, Dish{
			Name: l.Name, NameEn: l.NameEn, Quantity: l.Quantity, Unit: l.Unit, Choices: l.Choices, Note: l.Note, Course: l.Course,
			station: l.Station, key: dishKey{origin, 0},
		})
	}
	for i, part := range l.Parts {
		dishes = append(dishes, Dish{
			Name: part.Name, NameEn: part.NameEn, Quantity: l.QuantityOf(part), Choices: choices, Note: l.Note, Course: l.Course,
			PartOf: order.Choice{Name: l.Name, NameEn: l.NameEn}, station: part.Station, key: dishKey{origin, i + 1},
		})
	}
	return dishes
}

// byStation groups dishes, and keeps their order.
func byStation(dishes []Dish) (groups [][]Dish) {
	if len(dishes) > 0 && !slices.ContainsFunc(dishes, func(d Dish) bool { return d.station != dishes[0].station }) {
		return [][]Dish{dishes}
	}
	for _, d := range dishes {
		if i := slices.IndexFunc(groups, func(group []Dish) bool { return group[0].station == d.station }); i >= 0 {
			groups[i] = append(groups[i], d)
		} else {
			groups = append(groups, []Dish{d})
		}
	}
	return groups
}

func (t *Ticket) clone() *Ticket {
	c := *t
	c.Dishes = slices.Clone(t.Dishes)
	return &c
}

func (t *Ticket) made() bool { return !t.MadeAt.IsZero() }

// wanted reports whether anything on the ticket has not been voided.
func (t *Ticket) wanted() bool {
	return slices.ContainsFunc(t.Dishes, func(d Dish) bool { return !d.Void })
}

func (t *Ticket) placeOf(d *Dish) order.Details {
	if d.For != nil {
		return d.For.place()
	}
	return t.place()
}

// divide returns a dish that is so much of dish i: that one itself, or a new one that has been taken from it.
func (t *Ticket) divide(i int, quantity money.Quantity) *Dish {
	if quantity >= t.Dishes[i].Quantity {
		return &t.Dishes[i]
	}
	part := t.Dishes[i]
	part.Quantity = quantity
	t.Dishes[i].Quantity -= quantity
	t.Dishes = append(t.Dishes, part)
	return &t.Dishes[len(t.Dishes)-1]
}

// follow relabels the ticket once all that is wanted of it goes to the same place.
func (t *Ticket) follow(to *Recipient) {
	if !slices.ContainsFunc(t.Dishes, func(d Dish) bool { return !d.Void && t.placeOf(&d) != to.place() }) {
		t.MovedFrom, t.Recipient = t.Table, *to
		if t.MovedFrom == t.Table {
			t.MovedFrom = ""
		}
	}
	for i := range t.Dishes {
		if d := &t.Dishes[i]; t.placeOf(d) == t.place() {
			d.For = nil
		}
	}
}
