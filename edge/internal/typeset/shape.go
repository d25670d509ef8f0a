package typeset

import (
	"slices"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

// placeholder stands for a character that no font has.
const placeholder = '□'

// Setter sets the lines of one ticket, and keeps the fonts that they use. It is not safe for concurrent use.
type Setter struct {
	fonts             *Fonts
	columns, cellDots int

	faces map[*source]*font.Face
	// chosen is nil for a character that no font has.
	chosen map[rune]*font.Face
	latest *font.Face

	paragraph bidi.Paragraph
	segmenter shaping.Segmenter
	shaper    shaping.HarfbuzzShaper
}

// Setter returns a Setter whose text is as large as the printer's own, on paper of so many columns.
func (f *Fonts) Setter(columns, cellDots int) *Setter {
	return &Setter{
		fonts: f, columns: columns, cellDots: cellDots,
		faces: map[*source]*font.Face{}, chosen: map[rune]*font.Face{},
	}
}

// emDots is the size of the font: a Chinese character is two columns square.
func (s *Setter) emDots() int { return 2 * s.cellDots }

// Has is whether some font has a character.
func (s *Setter) Has(r rune) bool { return unicode.Is(unicode.Join_Control, r) || s.choose(r) != nil }

func (s *Setter) choose(r rune) *font.Face {
	face, known := s.chosen[r]
	if known {
		return face
	}
	for _, source := range s.fonts.sources() {
		if !source.has(r) {
			continue
		}
		if face = s.face(source); face != nil {
			s.latest = face
			break
		}
	}
	s.chosen[r] = face
	return face
}

func (s *Setter) face(from *source) *font.Face {
	if s.faces[from] == nil {
		if loaded := from.load(); loaded != nil {
			s.faces[from] = font.NewFace(loaded)
		}
	}
	return s.faces[from]
}

// fontmap gives the shaper a font for every character, if need be one that draws its sign for a missing one.
type fontmap struct{ *Setter }

func (m fontmap) ResolveFace(r rune) *font.Face {
	if face := m.choose(r); face != nil {
		return face
	}
	return m.latest
}

// Width is the columns that text takes, rounded up.
func (s *Setter) Width(text string) int {
	return (advance(s.shape(text)) + s.cellDots - 1) / s.cellDots
}

// run is glyphs of one font, script and direction, from left to right.
type run struct {
	shaping.Output
	level bidi.Level
}

func advance(runs []run) (dots int) {
	var sum fixed.Int26_6
	for _, r := range runs {
		sum += r.Advance
	}
	return sum.Ceil()
}

// shape returns runs from left to right. The first letter of the text decides which way it reads.
func (s *Setter) shape(text string) (runs []run) {
	runes := []rune(text)
	for i, r := range runes {
		if !s.Has(r) {
			runes[i] = placeholder
		}
	}
	if len(runes) == 0 || s.latest == nil {
		return nil
	}
	// The segmenter keeps only directions, and it takes levels to place a number within Arabic within English.
	levels := s.paragraph.Segment(runes, bidi.Neutral)
	for i := range levels.NumRuns() {
		span := levels.Run(i)
		input := shaping.Input{Text: runes, RunStart: span.Start, RunEnd: span.End, Size: fixed.I(s.emDots())}
		if !span.IsLeftToRight() {
			input.Direction = di.DirectionRTL
		}
		for _, piece := range s.segmenter.Split(input, fontmap{s}) {
			piece.Direction = input.Direction
			runs = append(runs, run{s.shaper.Shape(piece), span.Level})
		}
	}
	reorder(runs, 1)
	return runs
}

// reorder is rule L2 of Unicode's bidirectional algorithm: each stretch of a level or deeper is reversed, deepest first.
func reorder(runs []run, level bidi.Level) {
	for start := 0; start < len(runs); start++ {
		end := start
		for end < len(runs) && runs[end].level >= level {
			end++
		}
		if end > start {
			reorder(runs[start:end], level+1)
			slices.Reverse(runs[start:end])
			start = end
		}
	}
}
