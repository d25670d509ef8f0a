package escpos

import (
	"errors"
	"fmt"

	"golang.org/x/text/encoding/simplifiedchinese"
)

// Output is what a printer does with some bytes.
type Output struct {
	Lines  []PrintedLine
	Cuts   int
	Pulses int
}

// PrintedLine is a line as it looks on paper.
type PrintedLine struct {
	Text   string `json:"text"`
	Width  int    `json:"width" minimum:"1" maximum:"2" doc:"How many times wider than normal."`
	Height int    `json:"height" minimum:"1" maximum:"2" doc:"How many times higher than normal."`
	Bold   bool   `json:"bold"`
	Align  string `json:"align" enum:"left,center,right"`
	Image  []byte `json:"image,omitzero" doc:"A PNG, a pixel to a dot, that is printed instead of text."`
}

var alignments = [...]string{"left", "center", "right"}

// commands are those that this package writes.
var commands = []struct {
	prefix    string
	arguments int
	obey      func(d *decoder, arguments []byte)
}{
	{initialize, 0, func(d *decoder, _ []byte) { d.style, d.chinese = style{}, false }},
	{chineseOn, 0, func(d *decoder, _ []byte) { d.chinese = true }},
	{setAlign, 1, func(d *decoder, a []byte) { d.style.align = a[0] }},
	{setBold, 1, func(d *decoder, a []byte) { d.style.bold = a[0] }},
	{setSize, 1, func(d *decoder, a []byte) { d.style.size = a[0] }},
	{feedAndCut, 1, func(d *decoder, _ []byte) { d.Cuts++ }},
	{pulse, 3, func(d *decoder, _ []byte) { d.Pulses++ }},
}

type decoder struct {
	Output
	style   style
	chinese bool
}

// Decode acts as a strict printer would. It refuses what a real one might print as junk, or not print at all.
func Decode(data []byte) (Output, error) {
	var d decoder
	for at := 0; at < len(data); {
		read := d.line
		if data[at] < ' ' && data[at] != '\n' {
			read = d.command
		}
		n, err := read(data[at:])
		if err != nil {
			return Output{}, fmt.Errorf("ESC/POS at byte %d: %w", at, err)
		}
		at += n
	}
	return d.Output, nil
}

func (d *decoder) command(data []byte) (n int, err error) {
	for _, c := range commands {
		if n = len(c.prefix) + c.arguments; n <= len(data) && string(data[:len(c.prefix)]) == c.prefix {
			c.obey(d, data[len(c.prefix):n])
			return n, nil
		}
	}
	return 0, fmt.Errorf("command % X is unknown or cut short", data[:min(len(data), 2)])
}

func (d *decoder) line(data []byte) (n int, err error) {
	for ; n < len(data) && data[n] >= ' '; n++ {
		if data[n] <= '~' {
			continue
		}
		if n++; !d.chinese || n == len(data) || data[n] < '@' {
			return 0, errors.New("a character is neither ASCII nor two bytes in Chinese mode")
		}
	}
	if n == len(data) || data[n] != '\n' {
		return 0, errors.New("text is not followed by a line feed")
	}
	if int(d.style.align) >= len(alignments) || d.style.size&^0x11 != 0 {
		return 0, errors.New("the alignment or size is out of range")
	}
	text, err := simplifiedchinese.GB18030.NewDecoder().Bytes(data[:n])
	d.Lines = append(d.Lines, PrintedLine{
		Text: string(text), Width: int(d.style.size>>4) + 1, Height: int(d.style.size&0x0f) + 1,
		Bold: d.style.bold&1 == 1, Align: alignments[d.style.align],
	})
	return n + 1, err
}
