// Package render turns a ticket into the bytes that one model of printer needs.
package render

import (
	"image"
	"log/slog"

	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

// Renderer renders tickets. It is safe for concurrent use.
type Renderer struct{ log *slog.Logger }

// New returns a Renderer.
func New(log *slog.Logger) *Renderer { return &Renderer{log} }

// Ticket returns a whole ticket, cut included.
func (r *Renderer) Ticket(p *profile.Profile, t ticket.Ticket, _ image.Image) []byte {
	return escpos.AppendTicket(nil, t, p.Columns)
}

// Pulse returns what opens the drawer, or nil if the model has no port for one.
func Pulse(p *profile.Profile) []byte {
	if !p.Drawer {
		return nil
	}
	return escpos.AppendPulse(nil)
}

// Resync returns harmless bytes that complete whatever command a broken transfer left half sent.
func Resync(p *profile.Profile) []byte { return make([]byte, p.BandRows*p.Dots/8) }
