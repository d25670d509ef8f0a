package render

import (
	"bytes"
	"encoding/hex"
	"image"
	"image/png"
	"log/slog"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/makiuchi-d/gozxing"
	"github.com/makiuchi-d/gozxing/qrcode"

	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/edge/internal/typeset"
)

type (
	row  = ticket.Row
	rows = []ticket.Row
)

var (
	library, _ = profile.Load("")
	quiet      = slog.New(slog.DiscardHandler)
	system     = New(quiet)
	fontless   = &Renderer{log: quiet, fonts: typeset.FontsIn()}
)

func withFonts(t testing.TB) *Renderer {
	t.Helper()
	if lacked := lacking("Añ荣ตف", system.fonts.Setter(48, 12).Has); len(lacked) > 0 {
		t.Fatalf("no font has %q: install fonts-wqy-microhei and fonts-noto-core", string(lacked))
	}
	return system
}

func model(t testing.TB, name string) *profile.Profile {
	t.Helper()
	p, err := library.Find(name)
	must(t, err)
	return p
}

func (r *Renderer) print(t *testing.T, name string, rows ...row) []byte {
	t.Helper()
	return r.Ticket(model(t, name), ticket.Ticket{Title: "not printed", Rows: rows}, nil)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func unhex(t *testing.T, text string) []byte {
	t.Helper()
	data, err := hex.DecodeString(strings.ReplaceAll(text, " ", ""))
	must(t, err)
	return data
}

func holds(t *testing.T, data []byte, hexText string, times int) {
	t.Helper()
	if got := bytes.Count(data, unhex(t, hexText)); got != times {
		t.Errorf("%s comes %d times, want %d, in % X", hexText, got, times, data[:min(len(data), 200)])
	}
}

func decode(t *testing.T, data []byte) escpos.Output {
	t.Helper()
	out, err := escpos.Decode(data)
	must(t, err)
	return out
}

func texts(t *testing.T, data []byte) (texts []string) {
	t.Helper()
	for _, line := range decode(t, data).Lines {
		if line.Image == nil {
			texts = append(texts, line.Text)
		}
	}
	return texts
}

func pictures(t *testing.T, data []byte) (pictures []*raster.Bitmap) {
	t.Helper()
	for _, line := range decode(t, data).Lines {
		if line.Image != nil {
			file, err := png.Decode(bytes.NewReader(line.Image))
			must(t, err)
			pictures = append(pictures, raster.New(file.Bounds().Dx(), file.Bounds().Dy(), func(x, y int) bool {
				red, _, _, _ := file.At(x, y).RGBA()
				return red == 0
			}))
		}
	}
	return pictures
}

func onlyPicture(t *testing.T, data []byte) *raster.Bitmap {
	t.Helper()
	all := pictures(t, data)
	if len(all) != 1 {
		t.Fatalf("there are %d images", len(all))
	}
	return all[0]
}

// stripes is a picture in which nearby rows differ, and no byte is the start of a command.
func stripes(width, height int) *raster.Bitmap {
	return raster.New(width, height, func(x, y int) bool { return (x/2+y)%7 < 4 })
}

// blots cuts a picture at its white columns, and each piece down to its ink.
func blots(b *raster.Bitmap) (found []image.Rectangle) {
	var blot image.Rectangle
	for x := range b.Width + 1 {
		var column image.Rectangle
		for y := range b.Height {
			if b.ColorIndexAt(x, y) == 1 {
				column = column.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if blot = blot.Union(column); column.Empty() && !blot.Empty() {
			found, blot = append(found, blot), image.Rectangle{}
		}
	}
	return found
}

func scan(t *testing.T, picture image.Image) string {
	t.Helper()
	bits, err := gozxing.NewBinaryBitmapFromImage(picture)
	must(t, err)
	result, err := qrcode.NewQRCodeReader().Decode(bits, map[gozxing.DecodeHintType]any{
		gozxing.DecodeHintType_CHARACTER_SET: "UTF-8", gozxing.DecodeHintType_PURE_BARCODE: true,
	})
	must(t, err)
	return result.GetText()
}

const link = "https://example.com/r/20270102001"

var (
	logo = stripes(160, 60)

	receipt = ticket.Ticket{Rows: rows{
		{Logo: true},
		{Text: "荣记 Rong's", Size: ticket.Tall, Bold: true, Center: true},
		{Text: "Order", Right: "20270102001"},
		ticket.Rule,
		{Text: "宫保鸡丁 x2", Right: "¥76.00"},
		{Text: "Jalapeño", Right: "8.00"},
		{Text: "ต้มยำกุ้ง", Right: "45.00"},
		{Text: "Total", Right: "129.00", Size: ticket.Tall, Bold: true},
		{QR: link},
	}}

	slip = ticket.Ticket{Buzz: true, Rows: rows{
		{Text: "A1", Size: ticket.Large, Bold: true},
		ticket.Rule,
		{Text: "宫保鸡丁", Right: "x2", Size: ticket.Large},
		{Text: "* no nuts", Size: ticket.Tall, Bold: true, Indent: 2},
	}}
)
