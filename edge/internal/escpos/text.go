package escpos

import (
	"encoding/binary"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// placeholder stands for a character that the printer lacks, so that a reader sees that something is missing.
const placeholder = '□'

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

// width is a character's columns, which is also its bytes.
func width(r rune) int {
	if ' ' <= r && r <= '~' {
		return 1
	}
	return 2
}

// appendText appends no byte below a space, whatever text holds, so text can never start a command.
func appendText(b []byte, text string) []byte {
	codes := twoByteCodes()
	for _, r := range text {
		switch {
		case width(r) == 1:
			b = append(b, byte(r))
		case int(r) < len(codes) && codes[r] != 0:
			b = binary.BigEndian.AppendUint16(b, codes[r])
		default:
			b = binary.BigEndian.AppendUint16(b, codes[placeholder])
		}
	}
	return b
}
