package escpos

import (
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

// AppendPulse appends what opens the drawer.
func AppendPulse(b []byte) []byte { return append(b, Pulse...) }

// AppendTicket appends a ticket of text alone, for a Chinese printer with a cutter.
func AppendTicket(b []byte, t ticket.Ticket, columns int) []byte {
	w := NewWriter(&profile.Profile{Chinese: true, Cutter: true})
	for _, row := range t.Rows {
		for _, line := range (ticket.Paper{Columns: columns, Width: w.text.Width}).Lay(row.Clean()) {
			w.Text(line)
		}
	}
	return append(b, w.End()...)
}
