// Package star writes Star Line Mode and StarPRNT, which differ here only in how they take an image.
package star

import (
	"bytes"
	"encoding/binary"

	"github.com/tillbox/tillbox/edge/internal/charset"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

// The commands, without their arguments.
const (
	initialize  = "\x1b@"
	setCodePage = "\x1b\x1dt"
	alignLeft   = "\x1b\x1da\x00"
	alignCenter = "\x1b\x1da\x01"
	boldOn      = "\x1bE"
	boldOff     = "\x1bF"
	setSize     = "\x1bi"
	feedAndCut  = "\x1bd3"
	// printRaster is StarPRNT's.
	printRaster = "\x1b\x1dS\x01"
	// imageLine is Line Mode's. It sets lineRows of an image as a line, and tight spacing joins them.
	imageLine     = "\x1bk"
	tightSpacing  = "\x1b0"
	normalSpacing = "\x1bz1"
)

const lineRows = 24

// Real-time commands, such as the request for status, start with ESC ACK.
const esc, realTime = "\x1b", "\x06"

// Pulse opens the drawer: it sets 50 ms on and 500 ms off, and then drives the first port.
const Pulse = "\x1b\x07\x05\x32\x07"

// Resync completes the longest command that a Writer writes with NULs, which are white in an image.
func Resync(p *profile.Profile) []byte {
	const header = 9
	return append(make([]byte, header+p.BandRows*p.Dots/8), initialize...)
}

// Writer writes one ticket. It assumes nothing about what the printer did before.
type Writer struct {
	profile *profile.Profile
	text    charset.Encoder
	size    ticket.Size
	center  bool
	bold    bool
	out     []byte
}

// NewWriter starts a ticket.
func NewWriter(p *profile.Profile) *Writer {
	return &Writer{profile: p, out: []byte(initialize), text: charset.Encoder{
		Set: charset.Set{Chinese: p.Chinese, Latin: p.CP1252 != 0},
		// A model for China is always in Chinese mode.
		Enter: map[charset.Mode][]byte{charset.Latin: append([]byte(setCodePage), byte(p.CP1252))},
	}}
}

// Characters are those that Text can print.
func (w *Writer) Characters() charset.Set { return w.text.Set }

// Text prints a line in the printer's own font.
func (w *Writer) Text(line ticket.Line) {
	w.setStyle(line)
	w.out = append(w.text.Append(w.out, line.String()), '\n')
}

// Image prints a bitmap, in bands.
func (w *Writer) Image(image *raster.Bitmap, center bool) {
	// A tall size left over would open gaps between the lines of an image.
	w.setStyle(ticket.Line{Center: center})
	if w.profile.Language == profile.StarLine {
		w.imageLines(image)
		return
	}
	for band := range image.Bands(w.profile.BandRows, w.profile.BadBandMultiple) {
		w.out = binary.LittleEndian.AppendUint16(append(w.out, printRaster...), uint16(band.Stride()))
		w.out = append(binary.LittleEndian.AppendUint16(w.out, uint16(band.Height)), 0)
		w.bits(band)
	}
}

func (w *Writer) imageLines(image *raster.Bitmap) {
	w.out = append(w.out, tightSpacing...)
	for band := range image.Bands(lineRows, 0) {
		w.out = binary.LittleEndian.AppendUint16(append(w.out, imageLine...), uint16(band.Stride()))
		w.bits(band)
		w.out = append(append(w.out, make([]byte, (lineRows-band.Height)*band.Stride())...), '\n')
	}
	w.out = append(w.out, normalSpacing...)
}

func (w *Writer) bits(band *raster.Bitmap) {
	w.out = append(w.out, band.Bits...)
	raster.Defuse(w.out[len(w.out)-len(band.Bits):], esc, realTime)
}

// QR prints a centred code, as an image.
func (w *Writer) QR(code *raster.QR) { w.Image(code.Bitmap(), true) }

// End cuts the paper, or feeds it past the tear bar, and returns the ticket.
func (w *Writer) End() []byte {
	if w.profile.Cutter {
		return append(w.out, feedAndCut...)
	}
	w.setStyle(ticket.Line{})
	return append(w.out, bytes.Repeat([]byte("\n"), w.profile.FeedLines)...)
}

func (w *Writer) setStyle(line ticket.Line) {
	w.toggle(&w.center, line.Center, alignCenter, alignLeft)
	w.toggle(&w.bold, line.Bold, boldOn, boldOff)
	if w.size != line.Size {
		wide, high := line.Size.Scale()
		w.out, w.size = append(append(w.out, setSize...), byte(high-1), byte(wide-1)), line.Size
	}
}

func (w *Writer) toggle(current *bool, to bool, on, off string) {
	switch {
	case to && !*current:
		w.out = append(w.out, on...)
	case !to && *current:
		w.out = append(w.out, off...)
	}
	*current = to
}
