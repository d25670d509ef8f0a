// Package render turns a ticket into the bytes that one model of printer needs.
package render

import (
	"image"
	"log/slog"
	"slices"
	"sync"

	"github.com/tillbox/tillbox/edge/internal/charset"
	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/raster"
	"github.com/tillbox/tillbox/edge/internal/star"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/edge/internal/tspl"
	"github.com/tillbox/tillbox/edge/internal/typeset"
)

// Renderer renders tickets. It is safe for concurrent use.
type Renderer struct {
	log     *slog.Logger
	fonts   *typeset.Fonts
	missing sync.Once
}

// New returns a Renderer. It looks for the system's fonts only when a line first needs one.
func New(log *slog.Logger) *Renderer { return &Renderer{log: log, fonts: typeset.SystemFonts(log)} }

// writer is a printer's language.
type writer interface {
	Characters() charset.Set
	Text(ticket.Line)
	Image(image *raster.Bitmap, center bool)
	QR(*raster.QR)
	End() []byte
}

// Ticket returns a whole ticket, cut included. It cannot fail, because a flawed ticket is better than none: a
// character that nothing can draw becomes a placeholder, and a QR code that cannot fit becomes its text.
// The logo may be nil.
func (r *Renderer) Ticket(p *profile.Profile, t ticket.Ticket, logo image.Image) (data []byte) {
	switch p.Language {
	case profile.TSPL:
		data = r.labels(p, t, logo)
	case profile.StarLine, profile.StarPRNT:
		data = r.roll(p, star.NewWriter(p), t, logo)
	default:
		data = r.roll(p, escpos.NewWriter(p), t, logo)
	}
	if t.Buzz {
		data = append(data, p.Buzzer...)
	}
	return data
}

func (r *Renderer) roll(p *profile.Profile, w writer, t ticket.Ticket, logo image.Image) []byte {
	for _, s := range r.compositor(p, w, logo, p.Dots).compose(slices.Concat(t.Marks, t.Rows)) {
		s.writeTo(w)
	}
	return w.End()
}

// Pulse returns what opens the drawer, or nil if the model has no port for one.
func Pulse(p *profile.Profile) []byte {
	switch {
	case !p.Drawer:
		return nil
	case p.Language == profile.ESCPOS:
		return []byte(escpos.Pulse)
	default:
		return []byte(star.Pulse)
	}
}

// Resync returns harmless bytes that complete whatever command a broken transfer left half sent.
func Resync(p *profile.Profile) []byte {
	switch p.Language {
	case profile.TSPL:
		return tspl.Resync(p)
	case profile.StarLine, profile.StarPRNT:
		return star.Resync(p)
	default:
		return escpos.Resync(p)
	}
}
