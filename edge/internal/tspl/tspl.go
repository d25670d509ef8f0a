// Package tspl writes TSPL, the language of label printers.
package tspl

import (
	"bytes"
	"fmt"

	"github.com/tillbox/tillbox/edge/internal/charset"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

const (
	// marginDots is kept clear at a label's head and foot, since labels never feed quite evenly.
	marginDots = 8
	// A line of text is the font's height, and some leading.
	fontDots, leadingDots = 24, 4

	chineseFont, latinFont = "TSS24.BF2", "2"
	quote                  = `\["]`

	// Commands that act at once start with ESC ! or ~!, and a backslash starts an escape in a string.
	immediateFirst, immediateSecond = "\x1b~", "!"
	shunned                         = `\~`
)

// Resync completes the longest command that a Writer writes with empty lines, and then drops the half-made label.
func Resync(p *profile.Profile) []byte {
	return append(bytes.Repeat([]byte("\r\n"), p.BandRows*p.Dots/8/2+1), "CLS\r\n"...)
}

// Room is how many dots high the print on a label may be.
func Room(p *profile.Profile) int { return p.Label.HeightMM*profile.DotsPerMM - 2*marginDots }

// LineDots is how high a line of text is.
func LineDots(size ticket.Size) int {
	_, high := size.Scale()
	return high*fontDots + leadingDots
}

// Writer writes labels, each from the top down. It assumes nothing about what the printer did before.
type Writer struct {
	profile *profile.Profile
	text    charset.Encoder
	font    string
	// y is where the next thing goes, or zero between labels.
	y   int
	out []byte
}

// NewWriter starts a run of labels.
func NewWriter(p *profile.Profile) *Writer {
	w := &Writer{profile: p, font: latinFont, text: charset.Encoder{Set: charset.Set{Chinese: p.Chinese, Shunned: shunned}}}
	if p.Chinese {
		w.font = chineseFont
	}
	w.command("SIZE %d mm,%d mm", p.Label.WidthMM, p.Label.HeightMM)
	w.command("GAP %d mm,0 mm", p.Label.GapMM)
	w.command("DIRECTION 1")
	return w
}

// Characters are those that Text can print.
func (w *Writer) Characters() charset.Set { return w.text.Set }

// Text prints a line in the printer's own font.
func (w *Writer) Text(line ticket.Line) {
	text := line.String()
	wide, high := line.Size.Scale()
	x, y := w.place(w.text.Width(text)*wide*w.profile.CellDots(), LineDots(line.Size), line.Center)
	if text == "" {
		return
	}
	// No half of a Chinese character is as low as a quote.
	content := bytes.ReplaceAll(w.text.Append(nil, text), []byte(`"`), []byte(quote))
	strike := func(x int) { w.command(`TEXT %d,%d,"%s",0,%d,%d,"%s"`, x, y, w.font, wide, high, content) }
	strike(x)
	if line.Bold {
		strike(x + 1) // The language has no bold.
	}
}

// Image prints a bitmap, in bands.
func (w *Writer) Image(image *raster.Bitmap, center bool) {
	x, y := w.place(image.Width, image.Height, center)
	for band := range image.Bands(w.profile.BandRows, w.profile.BadBandMultiple) {
		// A set bit is white here.
		bits := make([]byte, len(band.Bits))
		for i, b := range band.Bits {
			bits[i] = ^b
		}
		raster.Defuse(bits, immediateFirst, immediateSecond)
		w.command("BITMAP %d,%d,%d,%d,0,%s", x, y, band.Stride(), band.Height, bits)
		y += band.Height
	}
}

// QR prints a centred code, as an image, so that its text needs no quoting.
func (w *Writer) QR(code *raster.QR) { w.Image(code.Bitmap(), true) }

// Print puts a line at the foot of the label, and prints the label.
func (w *Writer) Print(foot ticket.Line) {
	w.begin()
	w.y = marginDots + Room(w.profile) - LineDots(foot.Size)
	w.Text(foot)
	w.command("PRINT 1,1")
	w.y = 0
}

// End returns the labels.
func (w *Writer) End() []byte { return w.out }

func (w *Writer) begin() {
	if w.y == 0 {
		w.command("CLS")
		w.y = marginDots
	}
}

// place takes the next space on the label, and returns its corner.
func (w *Writer) place(width, height int, center bool) (x, y int) {
	w.begin()
	if !center {
		width = w.profile.Dots
	}
	x, y = max(w.profile.Label.WidthMM*profile.DotsPerMM-width, 0)/2, w.y
	w.y += height
	return x, y
}

func (w *Writer) command(format string, args ...any) {
	w.out = append(fmt.Appendf(w.out, format, args...), "\r\n"...)
}
