// Package charset knows which characters a printer has, and their bytes.
package charset

import (
	"encoding/binary"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// Mode is how a printer reads the bytes above ASCII.
type Mode int

// The modes.
const (
	// Any is for ASCII, which reads the same in all.
	Any Mode = iota
	Chinese
	Latin
)

// Set is the characters of a printer, which always include ASCII.
type Set struct {
	// Chinese adds the two-byte part of GB18030, and Latin adds code page 1252.
	Chinese, Latin bool
	// Shunned are ASCII bytes that mean something in the printer's language. It lacks whatever is spelled with one.
	Shunned string
}

// code is a character's bytes. Each takes one column.
type code struct {
	bytes [2]byte
	size  int
	mode  Mode
}

// twoByteCodes holds the two-byte part of GB18030, and zero for other characters.
// Many printers that claim GB18030 have no more than that, and print a four-byte code as stray digits.
var twoByteCodes = sync.OnceValue(func() *[1 << 16]uint16 {
	var codes [1 << 16]uint16
	var in, out [utf8.UTFMax]byte
	encoder := simplifiedchinese.GB18030.NewEncoder()
	for r := range rune(len(codes)) {
		n, _, err := encoder.Transform(out[:], utf8.AppendRune(in[:0], r), true)
		if err == nil && n == 2 && !unicode.Is(unicode.Co, r) { // Private codes print as blanks.
			codes[r] = binary.BigEndian.Uint16(out[:])
		}
	}
	codes['¥'] = codes['￥']
	return &codes
})

func (s Set) find(r rune) (c code, ok bool) {
	if ' ' <= r && r <= '~' {
		return code{bytes: [2]byte{byte(r)}, size: 1}, !s.shuns(byte(r))
	}
	if unicode.Is(unicode.Join_Control, r) {
		return code{}, true
	}
	if codes := twoByteCodes(); s.Chinese && int(r) < len(codes) && codes[r] != 0 {
		c = code{size: 2, mode: Chinese}
		binary.BigEndian.PutUint16(c.bytes[:], codes[r])
		ok = !s.shuns(c.bytes[1])
	}
	// Where both have a character, punctuation is best wide, as the Chinese around it is. A wide é would break its
	// word, and the euro sign came too late for many Chinese fonts.
	if s.Latin && (!ok || unicode.IsLetter(r) || r == '€') && unicode.IsGraphic(r) {
		if b, has := charmap.Windows1252.EncodeRune(r); has && b >= utf8.RuneSelf {
			return code{bytes: [2]byte{b}, size: 1, mode: Latin}, true
		}
	}
	return c, ok
}

func (s Set) shuns(b byte) bool { return strings.IndexByte(s.Shunned, b) >= 0 }

// encode gives a placeholder for what the printer lacks, so that a reader sees that something is missing.
func (s Set) encode(r rune) code {
	for _, candidate := range [...]rune{r, '□', '?'} {
		if c, ok := s.find(candidate); ok {
			return c
		}
	}
	return code{}
}

// Has is whether the printer has a character.
func (s Set) Has(r rune) bool {
	_, ok := s.find(r)
	return ok
}

// Width is the columns that text takes.
func (s Set) Width(text string) (columns int) {
	for _, r := range text {
		columns += s.encode(r).size
	}
	return columns
}

// Encoder encodes text for a printer, and follows its mode.
type Encoder struct {
	Set
	// Mode is the one that the printer is in, or Any if that is not known.
	Mode Mode
	// Enter holds the command for each mode that needs one.
	Enter map[Mode][]byte
}

// Append appends text. Whatever that holds, it yields no byte below a space, so text can never start a command.
func (e *Encoder) Append(b []byte, text string) []byte {
	for _, r := range text {
		c := e.encode(r)
		if c.mode != Any && c.mode != e.Mode {
			b, e.Mode = append(b, e.Enter[c.mode]...), c.mode
		}
		b = append(b, c.bytes[:c.size]...)
	}
	return b
}
