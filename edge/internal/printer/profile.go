package printer

import (
	"fmt"
	"strings"

	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

// Profile is what differs between models of printer.
type Profile struct {
	Name    string
	Columns int
}

const defaultProfile = "generic-80"

var profiles = []Profile{
	{Name: defaultProfile, Columns: 48},
	{Name: "generic-58", Columns: 32},
}

func findProfile(name string) (Profile, error) {
	var names []string
	for _, p := range profiles {
		if p.Name == name {
			return p, nil
		}
		names = append(names, p.Name)
	}
	return Profile{}, fmt.Errorf("profile: %q is not known; use one of %s", name, strings.Join(names, ", "))
}

// Render returns the bytes that make this model print and cut a ticket.
func (p Profile) Render(t ticket.Ticket) []byte { return escpos.AppendTicket(nil, t, p.Columns) }

// Pulse returns the bytes that make this model open its drawer.
func (Profile) Pulse() []byte { return escpos.AppendPulse(nil) }
