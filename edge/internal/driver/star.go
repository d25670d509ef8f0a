package driver

// star is Star's Line Mode and StarPRNT, which have one kind of reply: a status that begins with its own length.
type star struct {
	// counts is whether jobs end in ETB, which moves a counter in the status once all before it has printed.
	counts  bool
	counter byte
	seen    bool
}

const (
	starLeastBytes = 7
	starCounterAt  = 7
	starCounterMax = 31
)

// questions is ESC ACK SOH.
func (*star) questions() []question {
	return []question{{bytes: "\x1b\x06\x01", read: diagnose(
		symptom{2, 0x20, CoverOpen}, symptom{5, 0x08, PaperOut}, symptom{3, 0x6c, Broken}, symptom{5, 0x04, PaperLow},
	)}}
}

func (s *star) mark() (request, name string) {
	if s.counts {
		request = "\x17"
	}
	return request, ""
}

// scan skips all but a status, whose first byte alone is odd.
func (s *star) scan(said []byte) (reply, int) {
	n := int(starNumber(said[0]))
	if said[0]&0x91 != 0x01 || n < starLeastBytes {
		return reply{}, 1
	}
	if len(said) < n {
		return reply{}, 0
	}
	r := reply{status: said[:n]}
	if s.counts && n > starCounterAt {
		counter := starNumber(said[starCounterAt])
		if s.seen {
			r.printed = int((counter - s.counter) & starCounterMax)
		}
		s.counter, s.seen = counter, true
	}
	return r, n
}

// starNumber reads five bits from around the fixed ones, 0, 4 and 7.
func starNumber(b byte) byte { return b>>1&0x07 | b>>2&0x18 }
