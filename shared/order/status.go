package order

import "github.com/tillbox/tillbox/shared/problem"

// Status is where a bill stands.
type Status string

// The statuses.
const (
	unopened  Status = ""
	Open      Status = "open"
	Paid      Status = "paid"
	Cancelled Status = "cancelled"
	Merged    Status = "merged"
)

type move string

const (
	open   move = "opened"
	amend  move = "changed"
	tender move = "paid"
	settle move = "settled"
	fire   move = "sent to the kitchen"
	refund move = "refunded"
	reopen move = "reopened"
	cancel move = "cancelled"
	merge  move = "merged"
)

// moves is every move that a status allows, and the status that it leads to. Nothing else sets a status.
var moves = map[Status]map[move]Status{
	unopened: {open: Open},
	Open:     {amend: Open, tender: Open, fire: Open, reopen: Open, settle: Paid, cancel: Cancelled, merge: Merged},
	Paid:     {fire: Paid, refund: Paid, reopen: Open},
}

func (o *Order) move(m move) error {
	next, ok := moves[o.Status][m]
	if !ok {
		return problem.Conflict("wrong_status", "The bill is %s, so it cannot be %s.", o.Status, m).With("status", o.Status)
	}
	o.Status = next
	return nil
}
