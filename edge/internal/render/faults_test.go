package render

// Faults that users of other drivers have reported. Those of transports are tested with the printers and the spool.

import (
	"bytes"
	"image"
	"strings"
	"testing"

	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

// The yuan sign printed as digits: lsongdev/node-escpos#332.
func TestFault01YuanSign(t *testing.T) {
	data := fontless.print(t, "xprinter-xp-n160ii", row{Text: "¥192.00"})
	holds(t, data, "1C26 A3A4 313932", 1)
	holds(t, data, "81308436", 0)
}

// A Chinese character became a question mark: python-escpos/python-escpos#190.
func TestFault02ChineseCharacter(t *testing.T) {
	holds(t, fontless.print(t, "generic-80", row{Text: "荣"}), "1C26 C8D9 0A", 1)
}

// Spanish letters failed in Chinese mode: mike42/escpos-php#995.
func TestFault03LatinAfterChineseMode(t *testing.T) {
	data := fontless.print(t, "xprinter-xp-n160ii", row{Text: "Jalapeño 荣", Right: "8"})
	holds(t, data, "1C2E 1B7410 F1 6F 20 1C26 C8D9", 1)
	equal(t, texts(t, data), []string{"Jalapeño 荣" + strings.Repeat(" ", 36) + "8"})
	holds(t, fontless.print(t, "zjiang-pos-5890", row{Text: "ñ"}), "1C2E 1B7447 F1", 1)
}

// printImage returns a ticket of an image and then text, and the height of each band, as its header gives it.
func printImage(p *profile.Profile, picture *raster.Bitmap) (data []byte, heights []int) {
	w := escpos.NewWriter(p)
	w.Image(picture, false)
	w.Text(ticket.Line{Text: "after"})
	data = w.End()
	for _, band := range bytes.Split(data, []byte("\x1dv0\x00"))[1:] {
		heights = append(heights, int(band[2])+256*int(band[3]))
	}
	return data, heights
}

// A tall image became junk: lukevp/ESC-POS-.NET#156.
func TestFault04TallImage(t *testing.T) {
	data, heights := printImage(model(t, "generic-80"), stripes(576, 3027))
	equal(t, len(heights), 24)
	for _, height := range heights {
		equal(t, height <= 128, true)
	}
	equal(t, bytes.Equal(onlyPicture(t, data).Bits, stripes(576, 3027).Bits), true)
}

// Some heights of image jam the POS-5890K: python-escpos/python-escpos#424.
func TestFault05BandHeight(t *testing.T) {
	for height, want := range map[int][]int{96: {95, 1}, 176: {128, 47, 1}, 100: {100}} {
		data, heights := printImage(model(t, "zjiang-pos-5890"), stripes(384, height))
		equal(t, heights, want)
		equal(t, onlyPicture(t, data), stripes(384, height))
		equal(t, texts(t, data), []string{"after"})
	}
}

// The header promised more rows than were sent: hennedo/escpos#9.
func TestFault06ImageHeader(t *testing.T) {
	data, _ := printImage(model(t, "generic-80"), stripes(220, 220))
	holds(t, data, "1D763000 1C00 8000", 1)
	holds(t, data, "1D763000 1C00 5C00", 1)
	equal(t, len(onlyPicture(t, data).Bits), 6160)
	equal(t, texts(t, data), []string{"after"})
}

// A QR code of 340 characters did not print: NielsLeenheer/EscPosEncoder#6.
func TestFault07LongQR(t *testing.T) {
	text := strings.Repeat("ab", 170)
	holds(t, fontless.print(t, "epson-tm-t20ii", row{QR: text}), "1D286B 5701 315030 6162", 1)

	capped := fontless.print(t, "xprinter-xp-n160ii", row{QR: text})
	holds(t, capped, "1D286B", 0)
	equal(t, scan(t, onlyPicture(t, capped)), text)
}

// The tail of a QR code printed as text, since a length over 127 was re-encoded: qzind/tray#484.
func TestFault08QRLengthByte(t *testing.T) {
	text := strings.Repeat("a", 150)
	data := fontless.print(t, "xprinter-xp-n160ii", row{QR: text})
	holds(t, data, "1D286B 9900 315030"+strings.Repeat("61", 150)+"1D286B 0300 315130", 1)
	equal(t, texts(t, data), []string{"", ""})
	equal(t, scan(t, onlyPicture(t, data)), text)
}

// The cut came before the last lines: NielsLeenheer/EscPosEncoder#90.
func TestFault09FeedBeforeCut(t *testing.T) {
	for name, end := range map[string]string{"generic-80": "1D564200", "star-tsp650ii": "1B6433", "generic-58": "1B6404"} {
		_, after, _ := bytes.Cut(fontless.print(t, name, row{Text: "last"}), []byte("last\n"))
		equal(t, after, unhex(t, end))
	}
}

// Wrapping repeated a letter: Klemen1337/node-thermal-printer#61.
func TestFault14WrapRepeatsNothing(t *testing.T) {
	p := *model(t, "generic-58")
	p.Columns = 25
	data := fontless.Ticket(&p, ticket.Ticket{Rows: rows{{Text: "Chicken Fried Rice With Curry"}}}, nil)
	equal(t, texts(t, data), []string{"Chicken Fried Rice With", "Curry"})
}

// Double width overflowed a row: lsongdev/node-escpos#268.
func TestFault15DoubleWidthRow(t *testing.T) {
	data := fontless.print(t, "epson-tm-t88v", row{Text: "Check:13", Right: "Table:A1", Size: ticket.Large})
	equal(t, decode(t, data).Lines, []escpos.PrintedLine{{Text: "Check:13     Table:A1", Width: 2, Height: 2, Align: "left"}})
}

// Arabic came out reversed: lsongdev/node-escpos#63.
func TestFault22Arabic(t *testing.T) {
	sizes := func(text string) (found []image.Point) {
		for _, blot := range blots(onlyPicture(t, withFonts(t).print(t, "generic-80", row{Text: text, Size: ticket.Large}))) {
			found = append(found, blot.Size())
		}
		return found
	}
	// The word's first two letters join into one shape, which must be the rightmost.
	got, start := sizes("فاتورة 12"), sizes("فا")
	if len(start) != 1 || len(got) < 4 {
		t.Fatalf("the shapes are %v, and those of the first two letters %v", got, start)
	}
	if off := got[len(got)-1].Sub(start[0]); !off.In(image.Rect(-1, -1, 2, 2)) {
		t.Errorf("the shapes are %v, and should end in %v", got, start)
	}
	// Leftmost are a narrow 1, and then a 2 of the same height.
	if one, two := got[0], got[1]; 3*one.X > 2*two.X || max(one.Y-two.Y, two.Y-one.Y) > 2 {
		t.Errorf("the digits are %v and %v", one, two)
	}
}

// Thai marks were counted as columns: januslo/react-native-bluetooth-escpos-printer#35.
func TestFault23ThaiColumns(t *testing.T) {
	for name, edge := range map[string]int{"generic-80": 48 * 12, "epson-tm-t88v": 42 * 12} {
		line := onlyPicture(t, withFonts(t).print(t, name, row{Text: "ต้มยำกุ้ง", Right: "45.00"}))
		found := blots(line)
		if end := found[len(found)-1].Max.X; end > edge || end < edge-3 {
			t.Errorf("%s: the price ends at dot %d, and the printer's own prices at %d", name, end, edge)
		}
		// The nine characters take the room of six, since the marks stand above and below.
		if end := found[len(found)-6].Max.X; end > 7*12 || line.Height > 48 {
			t.Errorf("%s: the name ends at dot %d, and is %d high", name, end, line.Height)
		}
	}
}
