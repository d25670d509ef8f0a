package ticket_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tillbox/tillbox/edge/internal/ticket"
)

func TestTheLatestMarkComesFirstAndTheOriginalIsLeft(t *testing.T) {
	stray, reprint := ticket.Row{Text: "转交"}, ticket.Row{Text: "补打"}
	once := ticket.Ticket{}.Marked(stray)
	twice := once.Marked(reprint)
	if diff := cmp.Diff([][]ticket.Row{{stray}, {reprint, stray}}, [][]ticket.Row{once.Marks, twice.Marks}); diff != "" {
		t.Error(diff)
	}
}
