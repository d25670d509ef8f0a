package spool

import (
	"cmp"
	"maps"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/driver"
	"github.com/tillbox/tillbox/edge/internal/printer"
	"github.com/tillbox/tillbox/shared/menu"
)

// PrinterSetup is all that a manager needs for setting printers up.
type PrinterSetup struct {
	Printers []StationPrinter  `json:"printers"`
	Stations []string          `json:"stations" doc:"The stations to offer: those of the menu, and those that have a printer."`
	Found    []FoundDevice     `json:"found" doc:"The USB printers and serial ports of the box."`
	Profiles []PrinterProfile  `json:"profiles"`
	Tills    map[string]string `json:"tills" doc:"The receipt station of each device that has its own."`
	Problems []string          `json:"problems" doc:"Bad profile files and --printer flags."`
}

// StationPrinter is one of a station's printers.
type StationPrinter struct {
	Station string `json:"station"`
	Backup  bool   `json:"backup"`
	URL     string `json:"url"`
	Profile string `json:"profile" doc:"Empty unless the printer is in use and its URL is sound."`
	Source  string `json:"source" enum:"stored,flag,unused" doc:"A flag is --printer, and lasts for this run. Unused is stored, but overridden by one."`
	// State is empty until the printer has been checked, which only a daemon does.
	State  driver.State `json:"state,omitzero" required:"false" enum:"ready,paper_low,paper_out,cover_open,error,stalled,no_answer,unreachable,misconfigured"`
	Detail string       `json:"detail"`
}

// FoundDevice is a device of the box that may be a printer.
type FoundDevice struct {
	URL      string   `json:"url"`
	Name     string   `json:"name"`
	Profile  string   `json:"profile" doc:"A guess, to be confirmed with a test page."`
	Stations []string `json:"stations" doc:"Those that use it already."`
}

// PrinterProfile is a model of printer.
type PrinterProfile struct {
	Name    string `json:"name"`
	Vendor  string `json:"vendor"`
	Model   string `json:"model"`
	Columns int    `json:"columns"`
	Chinese bool   `json:"chinese"`
	Cutter  bool   `json:"cutter"`
	Tried   bool   `json:"tried" doc:"Whether anyone has seen it work on the real printer."`
}

func (s *Spool) overview() PrinterSetup {
	p := s.plan()
	o := PrinterSetup{Tills: p.setup.Tills, Problems: p.problems()}
	for _, a := range p.flags {
		o.Printers = append(o.Printers, p.routes[a.Station].primary.listing(a, "flag"))
	}
	for _, a := range p.setup.Printers {
		if w := p.worker(PrinterSlot{a.Station, a.Backup}); w != nil && (a.Backup || !p.flagged(a.Station)) {
			o.Printers = append(o.Printers, w.listing(a, "stored"))
		} else {
			o.Printers = append(o.Printers, StationPrinter{Station: a.Station, Backup: a.Backup, URL: a.URL, Source: "unused"})
		}
	}
	// Backups go after their stations' own printers.
	place := map[bool]int{true: 1}
	slices.SortStableFunc(o.Printers, func(a, b StationPrinter) int {
		return cmp.Or(cmp.Compare(a.Station, b.Station), place[a.Backup]-place[b.Backup])
	})

	for _, station := range slices.Concat([]string{Receipt, menu.Kitchen}, s.cfg.Stations(), slices.Sorted(maps.Keys(p.routes))) {
		if !slices.Contains(o.Stations, station) {
			o.Stations = append(o.Stations, station)
		}
	}
	for _, found := range printer.Discover() {
		o.Found = append(o.Found, p.suggest(found))
	}
	for _, m := range p.profiles.All() {
		o.Profiles = append(o.Profiles, PrinterProfile{m.Name, m.Vendor, m.Model, m.Columns, m.Chinese, m.Cutter, m.Tried})
	}
	return o
}

// worker returns the worker of a slot, if it has one.
func (p *plan) worker(slot PrinterSlot) *worker {
	r := p.routes[menu.StationName(slot.Station)]
	if slot.Backup {
		return r.backup
	}
	return r.primary
}

func (w *worker) listing(a PrinterAssignment, source string) StationPrinter {
	listed := StationPrinter{Station: a.Station, Backup: a.Backup, URL: w.url, Source: source}
	if w.profile != nil {
		listed.Profile = w.profile.Name
	}
	if c := w.checked.Load(); c != nil {
		listed.State, listed.Detail = c.State, c.Detail
	}
	return listed
}

func (p *plan) suggest(found printer.Found) FoundDevice {
	d := FoundDevice{
		URL: found.Address.String(), Name: found.Name, Profile: p.profiles.Suggest(found.Vendor, found.Product, found.IEEE1284ID).Name,
	}
	for _, w := range p.workers {
		if w.name == found.Address.Device {
			primary, backup := p.stationsOf(w)
			d.Stations = slices.Concat(primary, backup)
		}
	}
	return d
}
