package driver

import (
	"bytes"
	"fmt"

	"github.com/tillbox/tillbox/edge/internal/profile"
)

// A serial printer may put these anywhere, even within a reply.
const xon, xoff = 0x11, 0x13

type escpos struct {
	proof  profile.Proof
	serial uint16
}

// questions are DLE EOT 4, the paper sensors, and DLE EOT 2, the reason for being offline.
func (*escpos) questions() []question {
	return []question{
		{bytes: "\x10\x04\x04", read: diagnose(symptom{0, 0x60, PaperOut}, symptom{0, 0x0c, PaperLow})},
		{bytes: "\x10\x04\x02", read: diagnose(symptom{0, 0x04, CoverOpen}, symptom{0, 0x20, PaperOut}, symptom{0, 0x40, Broken})},
	}
}

func (e *escpos) mark() (request, name string) {
	switch e.proof {
	case profile.ProofID:
		e.serial++
		name = fmt.Sprintf("%04X", e.serial)
		return "\x1d(H\x06\x0000" + name, name
	case profile.ProofBuffer:
		return "\x1dr\x01", ""
	default:
		return "", ""
	}
}

// scan tells the kinds of reply apart by the bits that each has fixed.
func (e *escpos) scan(said []byte) (reply, int) {
	switch first := said[0]; {
	case first&0x93 == 0x12:
		return reply{status: said[:1]}, 1
	case first&0x93 == 0x10:
		return reply{}, automaticStatusLength(said)
	case bytes.IndexByte([]byte("\x35\x37\x3b\x3d\x5f"), first) >= 0:
		return scanBlock(said)
	case first&0x90 == 0 && e.proof == profile.ProofBuffer:
		return reply{printed: 1, cutShort: first&0x0c != 0}, 1
	default:
		return reply{}, 1
	}
}

// automaticStatusLength measures the four bytes that a printer volunteers if another program has asked it to.
// Three of them look like replies to GS r.
func automaticStatusLength(said []byte) int {
	left := 3
	for n, b := range said[1:] {
		if b == xon || b == xoff {
			continue
		}
		if b&0x90 != 0 {
			return n + 1 // It was noise, and this is something else.
		}
		if left--; left == 0 {
			return n + 2
		}
	}
	return 0
}

// scanBlock reads a reply that ends in NUL, such as the one to GS ( H.
func scanBlock(said []byte) (r reply, n int) {
	var block []byte
	for i, b := range said {
		if b == 0 {
			if name, ok := bytes.CutPrefix(block, []byte("\x37\x22")); ok {
				r.mark = string(name)
			}
			return r, i + 1
		}
		if b != xon && b != xoff {
			block = append(block, b)
		}
	}
	return r, 0
}
