package kitchen

import (
	"slices"
	"sync"
	"time"

	"github.com/tillbox/tillbox/shared/money"
)

// A kitchen that works from paper never bumps, so the board forgets. These bound its memory and the time to rebuild it.
const (
	ticketLife = 12 * time.Hour
	// ticketSteps is how many steps, of whatever orders, a ticket outlives.
	ticketSteps = 3000
)

// board is a fold of the journal. What it holds of a ticket depends only on the entries from that ticket's firing on,
// which is why folding just the journal's end gives the same board.
type board struct {
	mu    sync.Mutex
	steps int
	// tickets are in the order that they were fired.
	tickets []*Ticket
}

// current returns the tickets that have not yet been forgotten.
func (b *board) current(now time.Time) []*Ticket {
	b.mu.Lock()
	tickets := slices.Clone(b.tickets)
	b.mu.Unlock()
	return slices.DeleteFunc(tickets, func(t *Ticket) bool { return now.Sub(t.FiredAt) > ticketLife })
}

// find returns nil for a ticket that is not on the board.
func (b *board) find(id string) *Ticket {
	b.mu.Lock()
	defer b.mu.Unlock()
	if i := b.index(id); i >= 0 {
		return b.tickets[i]
	}
	return nil
}

func (b *board) index(id string) int {
	for i, t := range slices.Backward(b.tickets) {
		if t.ID == id {
			return i
		}
	}
	return -1
}

// hear applies a notice, and returns the earlier tickets that it changed.
func (b *board) hear(n *notice) (changed []*Ticket) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.steps++
	for len(b.tickets) > 0 && b.steps-b.tickets[0].step >= ticketSteps {
		b.tickets[0], b.tickets = nil, b.tickets[1:]
	}

	switch {
	case n.from.place() != n.to.place():
		changed = b.take(n.sent, &n.from, func(t *Ticket, i int, quantity money.Quantity) {
			t.divide(i, quantity).For = &n.to
			t.follow(&n.to)
		})
	case n.from != n.to:
		changed = b.rename(&n.from, &n.to)
	}
	changed = append(changed, b.take(n.voided, &n.to, func(t *Ticket, i int, quantity money.Quantity) {
		d := t.divide(i, quantity)
		d.Void, d.Reason = true, n.reason
	})...)
	changed = append(changed, b.take(n.rushed, &n.to, func(t *Ticket, i int, _ money.Quantity) {
		t.Rushed, t.Dishes[i].Rushed = true, true
	})...)

	for _, t := range n.fired {
		t.step = b.steps
	}
	b.tickets = append(b.tickets, n.fired...)
	return changed
}

// take finds these dishes among those that are on their way to someone, and has change act on so much of each.
// A line that was fired in parts is on several tickets. The newest gives first: it is the least likely to have been
// started, and no ticket then depends on an older one.
func (b *board) take(dishes []Dish, of *Recipient, change func(t *Ticket, dish int, quantity money.Quantity)) (changed []*Ticket) {
	if len(dishes) == 0 {
		return nil
	}
	sought, place := quantities(dishes), of.place()
	for at := len(b.tickets) - 1; at >= 0 && len(sought) > 0; at-- {
		old := b.tickets[at]
		for i := range old.Dishes {
			d := &old.Dishes[i]
			quantity := min(sought[d.key], d.Quantity)
			if quantity == 0 || d.Void || old.placeOf(d) != place {
				continue
			}
			if b.tickets[at] == old {
				b.tickets[at] = old.clone()
				changed = append(changed, b.tickets[at])
			}
			change(b.tickets[at], i, quantity)
			if sought[d.key] -= quantity; sought[d.key] == 0 {
				delete(sought, d.key)
			}
		}
	}
	return changed
}

func quantities(dishes []Dish) map[dishKey]money.Quantity {
	sums := make(map[dishKey]money.Quantity, len(dishes))
	for i := range dishes {
		sums[dishes[i].key] += dishes[i].Quantity
	}
	return sums
}

// rename relabels the tickets of a bill whose food still goes to the same place.
func (b *board) rename(from, to *Recipient) (changed []*Ticket) {
	for i, t := range b.tickets {
		if t.Order == from.Order && t.place() == from.place() {
			b.tickets[i] = t.clone()
			b.tickets[i].Recipient = *to
			changed = append(changed, b.tickets[i])
		}
	}
	return changed
}

// owed leaves out the dishes that are known to have been made. One that the board has forgotten is still owed.
func (b *board) owed(dishes []Dish, now time.Time) []Dish {
	unseen, unmade := quantities(dishes), map[dishKey]bool{}
	for _, t := range b.current(now) {
		for i := range t.Dishes {
			d := &t.Dishes[i]
			if _, ours := unseen[d.key]; ours && !d.Void {
				unseen[d.key] -= d.Quantity
				unmade[d.key] = unmade[d.key] || !d.Made
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(dishes), func(d Dish) bool { return unseen[d.key] <= 0 && !unmade[d.key] })
}

// mark applies what a cook did, and returns the ticket, or nil if it has been forgotten.
func (b *board) mark(id string, m *mark, at time.Time) *Ticket {
	b.mu.Lock()
	defer b.mu.Unlock()
	i := b.index(id)
	if i < 0 {
		return nil
	}
	b.tickets[i] = b.tickets[i].clone()
	m.apply(b.tickets[i], at)
	return b.tickets[i]
}
