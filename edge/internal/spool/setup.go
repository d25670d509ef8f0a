package spool

import (
	"errors"
	"maps"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/printer"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/problem"
)

// maxEntries bounds each part of the set-up.
const maxEntries = 200

var setupChanged = event.Kind{Type: "printers.changed", Version: 1}

// setup is what people have decided about printing.
type setup struct {
	Printers []PrinterAssignment `json:"printers"`
	// Redirects gives, for a station, the one whose printers take its tickets for now.
	Redirects map[string]string `json:"redirects"`
	// Tills gives, for a device, its own receipt station.
	Tills map[string]string `json:"tills"`
}

// PrinterAssignment gives a station a printer.
type PrinterAssignment struct {
	Station string `json:"station" maxLength:"60"`
	URL     string `json:"url" maxLength:"500" doc:"tcp://HOST:PORT, serial:///dev/ttyS0?baud=9600, usb://VID:PID or screen:, with an optional profile=."`
	Backup  bool   `json:"backup,omitzero" required:"false" doc:"Use it only while the station's own printer cannot print."`
}

// PrinterSlot names one of a station's two printers.
type PrinterSlot struct {
	Station string `json:"station" query:"station" required:"true" maxLength:"60"`
	Backup  bool   `json:"backup,omitzero" query:"backup" required:"false"`
}

// PrintRedirect sends a station's tickets to the printer of another.
type PrintRedirect struct {
	Station string `json:"station" maxLength:"60"`
	To      string `json:"to" maxLength:"60" doc:"Empty to end the redirect."`
}

// TillBinding gives a till its own receipt printer and drawer.
type TillBinding struct {
	Device  string `json:"device" minLength:"1" maxLength:"30"`
	Station string `json:"station" maxLength:"60" doc:"Empty for the station receipt."`
}

func errNoPrinter(station string) error {
	return problem.Conflict("no_printer", "The station %q has no printer. Give it one first.", station).With("station", station)
}

// refuse turns an error that names a field into a refusal.
func refuse(err error) error {
	if bad, ok := errors.AsType[*printer.FieldError](err); ok {
		return problem.Invalid("bad_printer", "%v", bad).With("field", bad.Field).With("problem", bad.Problem)
	}
	return err
}

// edit returns a copy of the set-up that can be changed.
func (p *plan) edit() setup {
	next := setup{slices.Clone(p.setup.Printers), map[string]string{}, map[string]string{}}
	maps.Copy(next.Redirects, p.setup.Redirects)
	maps.Copy(next.Tills, p.setup.Tills)
	return next
}

// change stores a set-up and puts it in force.
func (s *Spool) change(tx *journal.Tx, next setup) error {
	if max(len(next.Printers), len(next.Redirects), len(next.Tills)) > maxEntries {
		return problem.Conflict("too_many_printers", "A store has at most %d printers, and as many tills bound to them.", maxEntries)
	}
	old := s.planIn(tx)
	s.adopt(tx, s.newPlan(next, old.profiles, old.workers))
	if err := s.setup.Save(tx, next); err != nil {
		return err
	}
	return tx.Append(setupChanged, "printers", next)
}

// add gives a station a printer, in place of the one that it has.
func (s *Spool) add(tx *journal.Tx, a PrinterAssignment) (PrinterAssignment, error) {
	p := s.planIn(tx)
	a.Station = menu.StationName(a.Station)
	d, err := p.admit(a)
	if err != nil {
		return PrinterAssignment{}, refuse(err)
	}
	a.URL = d.url

	next := p.edit()
	next.Printers = slices.DeleteFunc(next.Printers, func(b PrinterAssignment) bool { return b.Station == a.Station && b.Backup == a.Backup })
	for i, b := range next.Printers {
		// A printer has one profile, however many stations share it.
		if address, _ := printer.Parse(b.URL); address.Device == d.name {
			next.Printers[i].URL = d.url
		}
	}
	next.Printers = append(next.Printers, a)
	return a, s.change(tx, next)
}

// admit judges a new assignment. One that names no profile keeps the profile that other stations use for its printer.
func (p *plan) admit(a PrinterAssignment) (device, error) {
	if a.Station == "" {
		return device{}, printer.Invalid("station", "give it a name, such as kitchen or receipt")
	}
	address, err := printer.Parse(a.URL)
	if err != nil {
		return device{}, err
	}
	for station, r := range p.routes {
		for _, w := range []*worker{r.primary, r.backup} {
			if w != nil && w.name == address.Device && station != a.Station && address.Profile == "" {
				address.Profile = w.address.Profile
			}
		}
	}
	a.URL = address.String()
	d, err := describe(a, p.profiles)
	r, routed := p.routes[a.Station]
	switch {
	case err != nil:
		return device{}, err
	case p.contradictsFlag(d):
		return device{}, printer.Invalid("profile", "a --printer flag has this printer with another profile, or other options")
	case a.Backup && !routed:
		return device{}, errNoPrinter(a.Station)
	case a.Backup && r.primary.name == d.name:
		return device{}, printer.Invalid("backup", "it is the station's own printer; choose another")
	}
	return d, nil
}

func (p *plan) contradictsFlag(d device) bool {
	return slices.ContainsFunc(p.flags, func(a PrinterAssignment) bool {
		w := p.routes[a.Station].primary
		return w.name == d.name && w.url != d.url && !w.address.OnScreen()
	})
}

// remove takes away a station's backup, or else both its printers. Tickets that wait for them stay, as an alarm.
func (s *Spool) remove(tx *journal.Tx, slot PrinterSlot) error {
	p, station := s.planIn(tx), menu.StationName(slot.Station)
	next := p.edit()
	next.Printers = slices.DeleteFunc(next.Printers, func(a PrinterAssignment) bool { return a.Station == station && (a.Backup || !slot.Backup) })
	if len(next.Printers) == len(p.setup.Printers) {
		if !slot.Backup && p.flagged(station) {
			return problem.Conflict("printer_from_flag", "The printer of %q comes from --printer. Start the box without that flag.", station).
				With("station", station)
		}
		return errNoSuchPrinter(slot)
	}
	if !slot.Backup && !p.flagged(station) {
		maps.DeleteFunc(next.Redirects, func(from, to string) bool { return from == station || to == station })
		maps.DeleteFunc(next.Tills, func(_, bound string) bool { return bound == station })
	}
	if err := s.change(tx, next); err != nil {
		return err
	}
	return s.forgetRemoved(tx, p)
}

func errNoSuchPrinter(slot PrinterSlot) error {
	kind := "printer"
	if slot.Backup {
		kind = "backup printer"
	}
	return problem.NotFound("no_such_printer", "The station %q has no %s.", slot.Station, kind).With("station", slot.Station)
}

// redirect lasts until someone ends it, since a printer that cannot answer looks well even with no paper.
func (s *Spool) redirect(tx *journal.Tx, r PrintRedirect) error {
	next, station := s.planIn(tx).edit(), menu.StationName(r.Station)
	if station == menu.StationName(r.To) {
		r.To = ""
	}
	return s.point(tx, next, next.Redirects, station, r.To)
}

func (s *Spool) bind(tx *journal.Tx, b TillBinding) error {
	next := s.planIn(tx).edit()
	return s.point(tx, next, next.Tills, b.Device, b.Station)
}

// point sets key, in a part of next, to a station that has a printer, or else clears it.
func (s *Spool) point(tx *journal.Tx, next setup, part map[string]string, key, station string) error {
	p := s.planIn(tx)
	if station = menu.StationName(station); station == "" {
		delete(part, key)
	} else if _, ok := p.routes[station]; ok {
		part[key] = station
	} else {
		return errNoPrinter(station)
	}
	return s.change(tx, next)
}
