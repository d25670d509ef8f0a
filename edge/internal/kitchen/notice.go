package kitchen

import (
	"slices"
	"strconv"
	"time"

	"github.com/tillbox/tillbox/shared/order"
)

// lateRefund is how long after paying first a refund still means "do not make it".
const lateRefund = 30 * time.Minute

// notice is what one step of an order means for the kitchen. It comes from the journal alone, never from the board.
type notice struct {
	at time.Time
	// from and to differ if the guests have moved, their bill has been merged, or its details have changed.
	from, to Recipient
	reason   string

	fired []*Ticket
	// sent is all that the kitchen has had for from. It is filled only if that differs from to.
	sent           []Dish
	voided, rushed []Dish
}

// reader turns steps into notices. It must be shown every step, in order.
type reader struct {
	// merging is the bill that is taking another in. That one's step comes next, and names it only by number.
	merging *order.Order
}

func (r *reader) read(step *order.Step, at time.Time) *notice {
	before, o := step.Before, step.After
	n := &notice{at: at, from: recipientOf(before), to: recipientOf(o), reason: step.Reason}
	switch {
	case step.Opened != nil:
		n.from = n.to
	case step.Ended == order.Merged && r.merging != nil:
		n.to = recipientOf(r.merging)
	case step.Act == order.Joined:
		r.merging = o
	}

	for i := range before.Lines {
		if line := &before.Lines[i]; n.from != n.to && line.Fired && !line.Void {
			n.sent = appendDishes(n.sent, before, line)
		}
	}
	for _, id := range step.Voided {
		if line := o.Line(id); line.Fired {
			n.voided = appendDishes(n.voided, o, line)
		}
	}
	// Some orders are paid before they are made, and then a refund is the only way to call them off.
	if step.Refund != nil && (o.Table == "" || o.PaidAt.Equal(o.OpenedAt)) && at.Sub(o.PaidAt) < lateRefund {
		n.reason = step.Refund.Reason
		for _, back := range step.Refund.Lines {
			if line := *o.Line(back.ID); line.Fired {
				line.Quantity = back.Quantity
				n.voided = appendDishes(n.voided, o, &line)
			}
		}
	}
	n.rushed = dishesOf(o, step.Rushed)

	for i, dishes := range byStation(dishesOf(o, step.Fired)) {
		n.fired = append(n.fired, &Ticket{
			ID:        o.ID + "-" + strconv.Itoa(o.Version) + "-" + strconv.Itoa(i+1),
			Recipient: n.to, Station: dishes[0].station, FiredAt: at, Dishes: dishes,
			Further: slices.ContainsFunc(before.Lines, func(l order.Line) bool { return l.Fired }),
			Called:  slices.ContainsFunc(before.Lines, func(l order.Line) bool { return l.Held && slices.Contains(step.Fired, l.ID) }),
		})
	}
	return n
}

func dishesOf(o *order.Order, lines []string) []Dish {
	dishes := make([]Dish, 0, len(lines))
	for _, id := range lines {
		dishes = appendDishes(dishes, o, o.Line(id))
	}
	return dishes
}
