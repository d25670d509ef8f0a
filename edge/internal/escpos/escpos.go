// Package escpos turns tickets into ESC/POS, the language of most receipt printers, and reads it back.
package escpos

import "github.com/tillbox/tillbox/edge/internal/ticket"

// The commands, without their arguments.
const (
	initialize = "\x1b@"
	chineseOn  = "\x1c&"
	setAlign   = "\x1ba"
	setBold    = "\x1bE"
	// setSize is GS !, because ESC ! leaves Chinese unchanged on many printers.
	setSize = "\x1d!"
	// feedAndCut first feeds to the blade. The plain cut would go through the last lines.
	feedAndCut = "\x1dVB"
	pulse      = "\x1bp"
)

// AppendPulse appends what opens the drawer: pin 2, on for 50 ms and then off for 500 ms, to spare the coil.
func AppendPulse(b []byte) []byte { return append(b, pulse+"\x00\x19\xfa"...) }

// AppendTicket appends a whole ticket, cut included, for paper of so many columns.
// It assumes nothing about what the printer did before.
func AppendTicket(b []byte, t ticket.Ticket, columns int) []byte {
	b = append(b, initialize+chineseOn...)
	var current style
	for _, line := range (ticket.Paper{Columns: columns, Width: width}).Lay(t) {
		next := styleOf(line)
		b = appendChange(b, setAlign, current.align, next.align)
		b = appendChange(b, setSize, current.size, next.size)
		b = appendChange(b, setBold, current.bold, next.bold)
		b = append(appendText(b, line.Text), '\n')
		current = next
	}
	return append(b, feedAndCut+"\x00"...)
}

// style is the arguments of the commands that set it. The zero style is what initialize leaves.
type style struct {
	align byte
	// size has the width less one in its high half, and the height less one in its low.
	size byte
	bold byte
}

func styleOf(line ticket.Line) (s style) {
	switch line.Size {
	case ticket.Tall:
		s.size = 0x01
	case ticket.Large:
		s.size = 0x11
	case ticket.Normal:
	}
	if line.Center {
		s.align = 1
	}
	if line.Bold {
		s.bold = 1
	}
	return s
}

func appendChange(b []byte, command string, from, to byte) []byte {
	if from == to {
		return b
	}
	return append(append(b, command...), to)
}
