package render

import (
	"fmt"
	"image"

	"github.com/tillbox/tillbox/edge/internal/charset"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/edge/internal/typeset"
)

// logoDots is the most that a logo is high: 25 mm, of every receipt.
const logoDots = 200

// strip is what goes across the paper at one place: a QR code, an image or else a line of the printer's own text.
type strip struct {
	code  *raster.QR
	image *raster.Bitmap
	// line also says whether the image is centred.
	line ticket.Line
}

func (s strip) writeTo(w writer) {
	switch {
	case s.code != nil:
		w.QR(s.code)
	case s.image != nil:
		w.Image(s.image, s.line.Center)
	default:
		w.Text(s.line)
	}
}

// compositor turns the rows of one ticket into strips, whatever the printer's language.
type compositor struct {
	*Renderer
	profile *profile.Profile
	native  charset.Set
	setter  *typeset.Setter
	logo    image.Image
	// roomDots is the most that a picture may be high.
	roomDots int
}

func (r *Renderer) compositor(p *profile.Profile, w writer, logo image.Image, roomDots int) compositor {
	return compositor{r, p, w.Characters(), r.fonts.Setter(p.Columns, p.CellDots()), logo, roomDots}
}

func (c compositor) compose(rows []ticket.Row) (strips []strip) {
	for _, row := range rows {
		switch {
		case row.QR != "":
			strips = c.appendQR(strips, row.QR)
		case !row.Logo:
			strips = c.appendText(strips, row)
		case c.logo != nil && !c.logo.Bounds().Empty():
			logo := raster.Picture(c.logo, c.profile.Dots, min(logoDots, c.roomDots))
			strips = append(strips, strip{image: logo, line: ticket.Line{Center: true}})
		}
	}
	return strips
}

func (c compositor) appendQR(strips []strip, text string) []strip {
	code, err := raster.NewQR(text, min(c.profile.Dots, c.roomDots))
	if err != nil {
		c.log.Warn("a QR code is printed as text", "profile", c.profile.Name, "bytes", len(text), "err", err)
		return c.appendText(strips, ticket.Row{Text: text})
	}
	return append(strips, strip{code: code})
}

func (c compositor) appendText(strips []strip, row ticket.Row) []strip {
	row = row.Clean()
	paper := ticket.Paper{Columns: c.profile.Columns, Width: c.native.Width}
	drawn := !row.Rule && c.betterDrawn(row.Text+row.Right)
	if drawn {
		paper.Width = c.setter.Width
	}
	for _, line := range paper.Lay(row) {
		s := strip{line: line}
		if drawn {
			s.image = c.setter.Draw(line)
		}
		strips = append(strips, s)
	}
	return strips
}

// betterDrawn is whether the system's fonts lack less of some text than the printer does.
func (c compositor) betterDrawn(text string) bool {
	lost := lacking(text, c.native.Has)
	if len(lost) == 0 {
		return false
	}
	undrawn := lacking(text, c.setter.Has)
	drawn := len(undrawn) < len(lost)
	if drawn {
		lost = undrawn
	}
	if len(lost) > 0 {
		c.missing.Do(func() {
			c.log.Warn("some characters print as placeholders; install a font that has them, and restart",
				"first", fmt.Sprintf("%#U", lost[0]), "try", "fonts-wqy-microhei fonts-noto-core")
		})
	}
	return drawn
}

func lacking(text string, has func(rune) bool) (lacked []rune) {
	for _, r := range text {
		if !has(r) {
			lacked = append(lacked, r)
		}
	}
	return lacked
}
