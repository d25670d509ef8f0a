package spool

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tillbox/tillbox/edge/internal/printer"
)

// attach gives a station its printer. Stations that name one device share its worker, and so its one connection.
func (s *Spool) attach(flag string) error {
	station, url, found := strings.Cut(flag, "=")
	station = strings.TrimSpace(station)
	// A colon means a bare URL, which was cut at the = of an option.
	if !found || station == "" || strings.Contains(station, ":") {
		return errors.New("station: there is none; write STATION=URL, such as kitchen=tcp://192.168.1.50:9100")
	}
	if s.stations[station] != nil {
		return fmt.Errorf("station: %q has a printer already", station)
	}
	p, err := printer.Parse(strings.TrimSpace(url))
	if err != nil {
		return err
	}

	i := slices.IndexFunc(s.workers, func(w *worker) bool { return w.printer.URL == p.URL })
	if i < 0 || p.OnScreen() {
		i = len(s.workers)
		s.workers = append(s.workers, &worker{spool: s, printer: p, wake: make(chan struct{}, 1)})
	}
	w := s.workers[i]
	if w.printer.Profile.Name != p.Profile.Name {
		return fmt.Errorf("profile: station %q has the same printer as %s", w.stations[0], w.printer.Profile.Name)
	}
	w.stations = append(w.stations, station)
	s.stations[station] = w
	return nil
}

// name is what staff know a printer by: the stations that it serves.
func (w *worker) name() string { return strings.Join(w.stations, "+") }
