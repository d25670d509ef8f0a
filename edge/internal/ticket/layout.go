package ticket

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-text/typesetting/segmenter"
	"golang.org/x/text/unicode/norm"
)

// Paper is what a layout needs to know of a printer.
type Paper struct {
	// Columns is how many narrow characters of Normal size fit across.
	Columns int
	// Width is how many columns some text of Normal size takes.
	Width func(string) int
}

// Line is one line of print, which fits the paper. Its columns are of its own Size.
type Line struct {
	Indent int
	Text   string
	// Gap is the columns between Text and Right, which ends at the paper's edge.
	Gap   int
	Right string

	Size   Size
	Bold   bool
	Center bool
}

// String spaces the line out for a font of fixed width.
func (l Line) String() string {
	return strings.Repeat(" ", l.Indent) + l.Text + strings.Repeat(" ", l.Gap) + l.Right
}

// Clean leaves only what makes a mark or a gap. Accents are joined to their letters, as printers' fonts have them.
func (r Row) Clean() Row {
	r.Text, r.Right = clean(r.Text), strings.TrimSpace(clean(r.Right))
	return r
}

// Lay breaks a clean row into lines.
func (p Paper) Lay(row Row) (lines []Line) {
	add := func(indent int, text string) {
		lines = append(lines, Line{Indent: indent, Text: text, Size: row.Size, Bold: row.Bold, Center: row.Center})
	}
	// The row's own characters are the unit from here on.
	wide, _ := row.Size.Scale()
	across := p.Columns / wide
	endWith := func(line *Line, right string) {
		line.Gap, line.Right = max(across-line.Indent-p.Width(line.Text)-p.Width(right), 0), right
	}
	if row.Rule {
		add(0, strings.Repeat("-", across))
		return lines
	}
	indent := min(max((row.Indent+wide-1)/wide, 0), across/2)
	room := across - indent

	// Right keeps its column clear all the way down, unless that would squeeze the text into a sliver.
	beside := room - p.Width(row.Right) - 1
	if row.Right != "" && (beside >= room/3 || beside >= p.Width(row.Text)) {
		for _, text := range p.wrap(row.Text, beside) {
			add(indent, text)
		}
		endWith(&lines[0], row.Right)
		return lines
	}

	if row.Text != "" || row.Right == "" {
		for _, text := range p.wrap(row.Text, room) {
			add(indent, text)
		}
	}
	if row.Right != "" {
		for _, right := range p.wrap(row.Right, across) {
			add(0, "")
			endWith(&lines[len(lines)-1], right)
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

// lineEnd finds where to break text: at the last space that fits, or else after the last letter that does, with its
// marks. It takes at least one character, so that wrapping always ends.
func (p Paper) lineEnd(text string, room int) int {
	if p.Width(text) <= room {
		return len(text)
	}
	var letters segmenter.Segmenter
	letters.Init([]rune(text))
	end, space := 0, 0
	for each := letters.GraphemeIterator(); each.Next(); {
		letter := string(each.Grapheme().Text)
		if letter == " " {
			space = end
		}
		// Joined letters change shape, so a line is not as wide as the sum of them.
		if p.Width(text[:end+len(letter)]) <= room {
			end += len(letter)
			continue
		}
		if end == 0 {
			return p.letterEnd(letter, room)
		}
		// A word that must be broken anyway, as a Chinese sentence often must, may as well start on this line.
		if word, _, _ := strings.Cut(text[space+1:], " "); space > 0 && (letter == " " || p.Width(word) <= room) {
			return space
		}
		break
	}
	return end
}

// letterEnd breaks a letter that is too wide by itself, as when each of its many marks prints as a placeholder.
func (p Paper) letterEnd(letter string, room int) int {
	for i, r := range letter {
		if i > 0 && p.Width(letter[:i+utf8.RuneLen(r)]) > room {
			return i
		}
	}
	return len(letter)
}

func clean(text string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Join_Control, r): // Persian and Indic spelling needs them.
			return r
		case unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector):
			return -1
		default:
			return r
		}
	}, text))
}
