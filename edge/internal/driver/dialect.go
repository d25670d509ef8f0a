package driver

import (
	"math/rand/v2"

	"github.com/tillbox/tillbox/edge/internal/profile"
)

// dialect is how one family of printers is asked for its status and its proof, and how it replies.
type dialect interface {
	questions() []question
	// mark returns what follows a job to ask for proof of it, and the name by which that will come back, if it has one.
	mark() (request, name string)
	// scan reads the first reply of what was said, and returns its length, or 0 if it is not all there yet.
	scan(said []byte) (r reply, n int)
}

// reply is something that a printer said. The zero reply is of no interest.
type reply struct {
	status []byte
	// mark names a job that has printed, and printed counts such jobs where they have no names.
	mark    string
	printed int
	// cutShort means that the paper ran out within a job.
	cutShort bool
}

func dialectOf(p *profile.Profile) dialect {
	switch p.Language {
	case profile.StarLine, profile.StarPRNT:
		return &star{counts: p.Proof == profile.ProofETB}
	case profile.TSPL:
		return tspl{}
	default:
		// A mark that an earlier run left in the printer must not pass for one of this run's.
		return &escpos{proof: p.Proof, serial: uint16(rand.Uint32())}
	}
}

// symptom is a state, and the bits that show it in one byte of a status.
type symptom struct {
	at    int
	bits  byte
	state State
}

// diagnose returns a reader of a status, for which the first symptom that shows counts.
func diagnose(symptoms ...symptom) func([]byte) State {
	return func(status []byte) State {
		for _, s := range symptoms {
			if status[s.at]&s.bits != 0 {
				return s.state
			}
		}
		return Ready
	}
}
