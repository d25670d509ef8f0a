// Package escpos writes ESC/POS, the language of most receipt printers, and reads it back.
package escpos

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode"

	"github.com/tillbox/tillbox/edge/internal/charset"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

// The commands, without their arguments.
const (
	initialize  = "\x1b@"
	chineseOn   = "\x1c&"
	chineseOff  = "\x1c."
	setCodePage = "\x1bt"
	setAlign    = "\x1ba"
	setBold     = "\x1bE"
	// setSize is GS !, because ESC ! leaves Chinese unchanged on many printers.
	setSize   = "\x1d!"
	feedLines = "\x1bd"
	// feedAndCut first feeds to the blade. The plain cut would go through the last lines.
	feedAndCut = "\x1dVB"
	pulse      = "\x1bp"
	// printRaster is GS v 0, because many clones print the newer GS ( L as junk.
	printRaster = "\x1dv0\x00"
	// symbol is followed by a length, and one of the functions below.
	symbol       = "\x1d(k"
	qrModel2     = "1A2\x00"
	qrModuleDots = "1C"
	qrLevelM     = "1E1"
	qrStore      = "1P0"
	qrPrint      = "1Q0"
)

// A real-time command is DLE and one of these: EOT asks for status, ENQ recovers, and DC4 pulses or powers off.
const dle, realTime = "\x10", "\x04\x05\x14"

// Pulse opens the drawer: pin 2, on for 50 ms and then off for 500 ms, to spare the coil.
const Pulse = pulse + "\x00\x19\xfa"

// Resync completes the longest command that a Writer writes with NULs, which are white in an image and ignored
// elsewhere, and then drops any half line.
func Resync(p *profile.Profile) []byte {
	const header = 8
	return append(make([]byte, header+max(p.BandRows*p.Dots/8, p.QRBytes)), initialize...)
}

// Writer writes one ticket. It assumes nothing about what the printer did before.
type Writer struct {
	profile *profile.Profile
	text    charset.Encoder
	style   style
	out     []byte
}

// style is the arguments of the commands that set it. The zero style is what initialize leaves.
type style struct {
	align byte
	// size has the width less one in its high half, and the height less one in its low.
	size byte
	bold byte
}

// NewWriter starts a ticket.
func NewWriter(p *profile.Profile) *Writer {
	w := &Writer{profile: p, out: []byte(initialize), text: charset.Encoder{
		Set: charset.Set{Chinese: p.Chinese, Latin: p.CP1252 != 0},
		Enter: map[charset.Mode][]byte{
			charset.Chinese: []byte(chineseOn),
			// Firmware for China starts in Chinese mode, where it would pair each such byte with the next.
			charset.Latin: append([]byte(chineseOff+setCodePage), byte(p.CP1252)),
		},
	}}
	if p.Chinese {
		w.out, w.text.Mode = append(w.out, chineseOn...), charset.Chinese
	}
	return w
}

// Characters are those that Text can print.
func (w *Writer) Characters() charset.Set { return w.text.Set }

// Text prints a line in the printer's own font.
func (w *Writer) Text(line ticket.Line) {
	wide, high := line.Size.Scale()
	w.set(setAlign, &w.style.align, flag(line.Center))
	w.set(setSize, &w.style.size, byte((wide-1)<<4|(high-1)))
	w.set(setBold, &w.style.bold, flag(line.Bold))
	w.out = append(w.text.Append(w.out, line.String()), '\n')
}

// Image prints a bitmap, in bands.
func (w *Writer) Image(image *raster.Bitmap, center bool) {
	w.set(setAlign, &w.style.align, flag(center))
	for band := range image.Bands(w.profile.BandRows, w.profile.BadBandMultiple) {
		w.out = append(w.out, printRaster...)
		w.out = binary.LittleEndian.AppendUint16(w.out, uint16(band.Stride()))
		w.out = binary.LittleEndian.AppendUint16(w.out, uint16(band.Height))
		w.out = append(w.out, band.Bits...)
		raster.Defuse(w.out[len(w.out)-len(band.Bits):], dle, realTime)
	}
}

// QR prints a centred code. The printer makes it if it safely can, since that takes far fewer bytes than an image.
func (w *Writer) QR(code *raster.QR) {
	store := appendSymbol(nil, qrStore+code.Text)
	// Even the length can spell a real-time command: 1040 is DLE EOT.
	if len(code.Text) > w.profile.QRBytes || strings.ContainsFunc(code.Text, unicode.IsControl) || holdsRealTime(store) {
		w.Image(code.Bitmap(), true)
		return
	}
	// The printer leaves no border of its own.
	border := ticket.Line{Center: true}
	w.Text(border)
	for _, function := range []string{qrModel2, qrModuleDots + string(rune(code.ModuleDots)), qrLevelM} {
		w.out = appendSymbol(w.out, function)
	}
	w.out = appendSymbol(append(w.out, store...), qrPrint)
	w.Text(border)
}

// End cuts the paper, or feeds it past the tear bar, and returns the ticket.
func (w *Writer) End() []byte {
	if w.profile.Cutter {
		return append(w.out, feedAndCut+"\x00"...)
	}
	w.set(setSize, &w.style.size, 0)
	return append(append(w.out, feedLines...), byte(w.profile.FeedLines))
}

func (w *Writer) set(command string, current *byte, to byte) {
	if *current != to {
		w.out, *current = append(append(w.out, command...), to), to
	}
}

func flag(on bool) byte {
	if on {
		return 1
	}
	return 0
}

func appendSymbol(b []byte, function string) []byte {
	b = binary.LittleEndian.AppendUint16(append(b, symbol...), uint16(len(function)))
	return append(b, function...)
}

func holdsRealTime(data []byte) bool {
	defused := slices.Clone(data)
	raster.Defuse(defused, dle, realTime)
	return !slices.Equal(data, defused)
}
