package ticket

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Paper is what a layout needs to know of a printer.
type Paper struct {
	// Columns is how many narrow characters of Normal size fit across.
	Columns int
	// Width is how many columns a character of Normal size takes.
	Width func(rune) int
}

// Line is one line of print. It fits the paper, and holds no control character.
type Line struct {
	Text   string
	Size   Size
	Bold   bool
	Center bool
}

// Lay breaks a ticket into lines.
func (p Paper) Lay(t Ticket) (lines []Line) {
	for _, row := range t.Rows {
		for _, text := range p.layRow(row) {
			lines = append(lines, Line{Text: text, Size: row.Size, Bold: row.Bold, Center: row.Center})
		}
	}
	return lines
}

func (p Paper) layRow(row Row) (lines []string) {
	// The row's own characters are the unit from here on, and Large ones are two columns wide.
	across := p.Columns
	if row.Size == Large {
		across /= 2
	}
	if row.Rule {
		return []string{strings.Repeat("-", across)}
	}
	indent := row.Indent
	if row.Size == Large {
		indent = (indent + 1) / 2
	}
	indent = min(max(indent, 0), across/2)
	margin, room := spaces(indent), across-indent
	text, right := clean(row.Text), strings.TrimSpace(clean(row.Right))

	// Right keeps its column clear all the way down, unless that would squeeze the text into a sliver.
	beside := room - p.measure(right) - 1
	if right != "" && (beside >= room/3 || beside >= p.measure(text)) {
		for _, line := range p.wrap(text, beside) {
			lines = append(lines, margin+line)
		}
		lines[0] += spaces(across-p.measure(lines[0]+right)) + right
		return lines
	}

	if text != "" || right == "" {
		for _, line := range p.wrap(text, room) {
			lines = append(lines, margin+line)
		}
	}
	if right != "" {
		for _, line := range p.wrap(right, across) {
			lines = append(lines, spaces(across-p.measure(line))+line)
		}
	}
	return lines
}

// wrap returns at least one line.
func (p Paper) wrap(text string, room int) (lines []string) {
	for {
		end := p.lineEnd(text, room)
		lines = append(lines, strings.TrimRight(text[:end], " "))
		if text = strings.TrimLeft(text[end:], " "); text == "" {
			return lines
		}
	}
}

// lineEnd finds where to break text: at the last space that fits, or else after the last character that does.
// It takes at least one character, so that wrapping always ends.
func (p Paper) lineEnd(text string, room int) int {
	used, space := 0, 0
	for i, r := range text {
		if r == ' ' {
			space = i
		}
		if used += p.Width(r); used <= room || i == 0 {
			continue
		}
		// A word that must be broken anyway, as a Chinese sentence often must, may as well start on this line.
		if word, _, _ := strings.Cut(text[space+1:], " "); space > 0 && (r == ' ' || p.measure(word) <= room) {
			return space
		}
		return i
	}
	return len(text)
}

func (p Paper) measure(text string) (columns int) {
	for _, r := range text {
		columns += p.Width(r)
	}
	return columns
}

// clean leaves only what makes a mark or a gap. Accents are joined to their letters, as printers' fonts have them.
func clean(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
			return -1
		default:
			return r
		}
	}, text))
}

func spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }
