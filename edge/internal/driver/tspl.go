package driver

// tspl is the language of label printers, which have a status of one byte, and no proof.
type tspl struct{}

// questions is ESC ! ?. A jam, the end of the ribbon and the pause button all stop it.
func (tspl) questions() []question {
	return []question{{bytes: "\x1b!?", read: diagnose(symptom{0, 0x01, CoverOpen}, symptom{0, 0x04, PaperOut}, symptom{0, 0x1a, Broken})}}
}

func (tspl) mark() (request, name string) { return "", "" }

func (tspl) scan(said []byte) (reply, int) { return reply{status: said[:1]}, 1 }
