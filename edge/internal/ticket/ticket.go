// Package ticket describes what goes on paper, whatever the printer and however wide its roll.
package ticket

// Ticket is one piece of paper. It is stored with its print job, as JSON.
type Ticket struct {
	// Title names the ticket to staff, in a list of jobs or an alarm. It is not printed.
	Title string `json:"title"`
	Rows  []Row  `json:"rows"`
	// Labels are what a label printer prints instead of Rows.
	Labels []Label `json:"labels,omitzero"`
	// Marks head every piece of paper that the ticket takes. They belong to one printing of it, so are not stored.
	Marks []Row `json:"-"`
	// Buzz sounds the printer's buzzer, if it has one.
	Buzz bool `json:"buzz,omitzero"`
}

// Label goes on each cup or box of one line of an order.
type Label struct {
	Rows     []Row `json:"rows"`
	Portions int   `json:"portions"`
}

// Row is a line of text, wrapped if it is too long, or a rule. The zero Row is a blank line.
// Text is only ever text: nothing in it can act as a printer command.
type Row struct {
	Text string `json:"text,omitzero"`
	// Right is set against the right edge of the row's first line, such as a price.
	Right  string `json:"right,omitzero"`
	Size   Size   `json:"size,omitzero"`
	Bold   bool   `json:"bold,omitzero"`
	Center bool   `json:"center,omitzero"`
	// Indent moves every line of Text right by this many columns.
	Indent int  `json:"indent,omitzero"`
	Rule   bool `json:"rule,omitzero"`
	// QR makes the row a centred QR code of this text.
	QR string `json:"qr,omitzero"`
	// Logo makes the row the store's logo, or nothing if it has none.
	Logo bool `json:"logo,omitzero"`
}

// Size is how large a row's characters are.
type Size string

// The sizes.
const (
	Normal Size = ""
	// Tall is twice as high.
	Tall Size = "tall"
	// Large is twice as high and twice as wide.
	Large Size = "large"
)

// Scale is how many times wider and higher than Normal the size is.
func (s Size) Scale() (wide, high int) {
	switch s {
	case Tall:
		return 1, 2
	case Large:
		return 2, 2
	default:
		return 1, 1
	}
}

// Rule is a line across the paper.
var Rule = Row{Rule: true}

// Add appends rows.
func (t *Ticket) Add(rows ...Row) { t.Rows = append(t.Rows, rows...) }

// Marked returns a copy with row as its first mark.
func (t Ticket) Marked(row Row) Ticket {
	t.Marks = append([]Row{row}, t.Marks...)
	return t
}
