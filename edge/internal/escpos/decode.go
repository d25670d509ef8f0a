package escpos

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image/png"
	"math"
	"strings"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/tillbox/tillbox/edge/internal/raster"
)

// Output is what a printer does with some bytes.
type Output struct {
	Lines  []PrintedLine
	Cuts   int
	Pulses int
	Buzzes int
}

// PrintedLine is a line as it looks on paper: text, or else an image.
type PrintedLine struct {
	Text   string `json:"text"`
	Width  int    `json:"width" minimum:"1" maximum:"2" doc:"How many times wider than normal."`
	Height int    `json:"height" minimum:"1" maximum:"2" doc:"How many times higher than normal."`
	Bold   bool   `json:"bold"`
	Align  string `json:"align" enum:"left,center,right"`
	Image  []byte `json:"image,omitzero" doc:"A PNG that is printed instead of text. A column is 12 of its pixels wide."`
}

var alignments = [...]string{"left", "center", "right"}

// A command is a prefix, some arguments, and as much data as the arguments say.
type command struct {
	prefix    string
	arguments int
	data      func(arguments []byte) int
	// midLine is whether it works after text that has not been fed yet.
	midLine bool
	obey    func(d *decoder, arguments []byte)
}

// commands are those that this package writes, and the two kinds of buzzer that profiles name.
var commands = []command{
	{prefix: "\x00", midLine: true, obey: func(*decoder, []byte) {}},
	{prefix: "\n", midLine: true, obey: (*decoder).feed},
	{prefix: initialize, obey: func(d *decoder, _ []byte) { d.settings = settings{} }},
	{prefix: chineseOn, midLine: true, obey: func(d *decoder, _ []byte) { d.chinese = true }},
	{prefix: chineseOff, midLine: true, obey: func(d *decoder, _ []byte) { d.chinese = false }},
	// Makers number their pages differently, but 1252 is the only one that a Writer asks for.
	{prefix: setCodePage, arguments: 1, midLine: true, obey: func(d *decoder, a []byte) { d.latin = a[0] != 0 }},
	{prefix: setAlign, arguments: 1, obey: func(d *decoder, a []byte) { d.align = a[0] }},
	{prefix: setBold, arguments: 1, obey: func(d *decoder, a []byte) { d.bold = a[0] }},
	{prefix: setSize, arguments: 1, obey: func(d *decoder, a []byte) { d.size = a[0] }},
	{prefix: feedLines, arguments: 1, obey: func(*decoder, []byte) {}},
	{prefix: feedAndCut, arguments: 1, obey: func(d *decoder, _ []byte) { d.Cuts++ }},
	{prefix: pulse, arguments: 3, obey: func(d *decoder, _ []byte) { d.Pulses++ }},
	{prefix: "\x1bB", arguments: 2, obey: (*decoder).buzz},
	{prefix: "\x1b(A", arguments: 2, data: number, obey: (*decoder).buzz},
	{prefix: printRaster, arguments: 4, data: func(a []byte) int { return number(a) * number(a[2:]) }, obey: (*decoder).band},
	{prefix: symbol, arguments: 2, data: number, obey: (*decoder).symbol},
}

func number(b []byte) int { return int(binary.LittleEndian.Uint16(b)) }

// settings are what initialize clears.
type settings struct {
	style
	chinese, latin bool
	qrText         string
	qrModuleDots   int
}

type decoder struct {
	Output
	settings
	// text waits for its line feed, and bands for whatever is not another band of the same image.
	text  strings.Builder
	bands *raster.Bitmap
	err   error
}

// Decode acts as a strict printer would. It refuses what a real one might print as junk, or not print at all.
func Decode(data []byte) (Output, error) {
	var d decoder
	at := 0
	for at < len(data) {
		if !bytes.HasPrefix(data[at:], []byte(printRaster)) {
			d.endBands()
		}
		read := d.character
		if data[at] < ' ' {
			read = d.command
		}
		n := read(data[at:])
		if d.err != nil {
			break
		}
		at += n
	}
	d.endBands()
	d.require(d.text.Len() == 0, "text is not followed by a line feed")
	if d.err != nil {
		return Output{}, fmt.Errorf("ESC/POS at byte %d: %w", at, d.err)
	}
	return d.Output, nil
}

// require keeps the first refusal.
func (d *decoder) require(ok bool, refusal string) bool {
	if !ok && d.err == nil {
		d.err = errors.New(refusal)
	}
	return ok
}

func (d *decoder) command(data []byte) (n int) {
	for _, c := range commands {
		if !bytes.HasPrefix(data, []byte(c.prefix)) {
			continue
		}
		if n = len(c.prefix) + c.arguments; n <= len(data) && c.data != nil {
			n += c.data(data[len(c.prefix):])
		}
		if d.require(n >= len(c.prefix) && n <= len(data), "a command is cut short") &&
			d.require(c.midLine || d.text.Len() == 0, "a command comes within a line") &&
			d.require(!holdsRealTime(data[:n]), "a command holds a real-time command") {
			c.obey(d, data[len(c.prefix):n])
		}
		return n
	}
	d.require(false, fmt.Sprintf("command % X is unknown", data[:min(len(data), 2)]))
	return 0
}

func (d *decoder) character(data []byte) (n int) {
	switch {
	case data[0] <= '~':
		d.text.WriteByte(data[0])
	case !d.chinese:
		d.require(d.latin, "a character is not ASCII, and no code page is set")
		d.text.WriteRune(charmap.Windows1252.DecodeByte(data[0]))
	case d.require(len(data) > 1 && data[1] >= '@', "a character is neither ASCII nor two bytes in Chinese mode"):
		text, err := simplifiedchinese.GB18030.NewDecoder().Bytes(data[:2])
		d.err = cmp.Or(d.err, err)
		d.text.Write(text)
		return 2
	}
	return 1
}

func (d *decoder) feed([]byte) {
	d.require(d.size&^0x11 == 0, "the size is out of range")
	d.add(PrintedLine{Text: d.text.String(), Width: int(d.size>>4) + 1, Height: int(d.size&0x0f) + 1, Bold: d.bold&1 == 1})
	d.text.Reset()
}

func (d *decoder) buzz([]byte) { d.Buzzes++ }

func (d *decoder) band(arguments []byte) {
	width, height := 8*number(arguments), number(arguments[2:])
	if d.bands != nil && d.bands.Width != width {
		d.endBands()
	}
	d.bands = cmp.Or(d.bands, &raster.Bitmap{Width: width})
	d.bands.Height += height
	d.bands.Bits = append(d.bands.Bits, arguments[4:]...)
}

func (d *decoder) endBands() {
	if d.bands != nil && len(d.bands.Bits) > 0 {
		d.addImage(d.bands)
	}
	d.bands = nil
}

func (d *decoder) symbol(arguments []byte) {
	switch function := string(arguments[2:]); {
	case function == qrModel2, function == qrLevelM:
	case len(function) == len(qrModuleDots)+1 && strings.HasPrefix(function, qrModuleDots):
		d.qrModuleDots = int(function[len(qrModuleDots)])
	case strings.HasPrefix(function, qrStore):
		d.qrText = function[len(qrStore):]
	case d.require(function == qrPrint, "a symbol's function is unknown") &&
		d.require(d.qrText != "" && d.qrModuleDots >= 1 && d.qrModuleDots <= 16, "a QR code has no data or no size"):
		code, err := raster.NewQR(d.qrText, math.MaxInt)
		if d.err = cmp.Or(d.err, err); err == nil {
			code.ModuleDots = d.qrModuleDots
			d.addImage(code.Bitmap())
		}
	}
}

func (d *decoder) addImage(image *raster.Bitmap) {
	var file bytes.Buffer
	d.err = cmp.Or(d.err, png.Encode(&file, image))
	d.add(PrintedLine{Image: file.Bytes(), Width: 1, Height: 1})
}

func (d *decoder) add(line PrintedLine) {
	if d.require(int(d.align) < len(alignments), "the alignment is out of range") {
		line.Align = alignments[d.align]
		d.Lines = append(d.Lines, line)
	}
}
