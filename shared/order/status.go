package order

import "github.com/tillbox/tillbox/shared/problem"

// Status is where a bill stands.
type Status string

// The statuses.
const (
	unopened Status = ""
	Open     Status = "open"
	Paid     Status = "paid"
)

type move string

const (
	open     move = "opened"
	add      move = "added to"
	discount move = "discounted"
	tender   move = "paid"
	settle   move = "settled"
	fire     move = "sent to the kitchen"
)

// moves is every move that a status allows, and the status that it leads to. Nothing else sets a status.
var moves = map[Status]map[move]Status{
	unopened: {open: Open},
	Open:     {add: Open, discount: Open, tender: Open, fire: Open, settle: Paid},
	Paid:     {fire: Paid},
}

func (o *Order) move(m move) error {
	next, ok := moves[o.Status][m]
	if !ok {
		return problem.Conflict("wrong_status", "The bill is %q, so it cannot be %s.", o.Status, m).With("status", o.Status)
	}
	o.Status = next
	return nil
}
