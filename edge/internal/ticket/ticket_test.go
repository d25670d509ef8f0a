package ticket_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tillbox/tillbox/edge/internal/ticket"
)

func TestMarkedMarksEveryLabelAndLeavesTheOriginal(t *testing.T) {
	build := func(head ...ticket.Row) ticket.Ticket {
		rows := func(text string) []ticket.Row { return append(head, ticket.Row{Text: text}) }
		return ticket.Ticket{
			Title: "A1", Buzz: true, Rows: rows("slip"),
			Labels: []ticket.Label{{Rows: rows("tea"), Portions: 2}, {Rows: rows("coffee"), Portions: 1}},
		}
	}
	original, mark := build(), ticket.Row{Text: "补打"}
	if diff := cmp.Diff(build(mark), original.Marked(mark)) + cmp.Diff(build(), original); diff != "" {
		t.Error(diff)
	}
}
