package spool

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/shared/rows"
)

// maxListed is how many unknown jobs are listed. Older ones appear as those are dealt with.
const maxListed = 100

var printersTopic = live.Topic{Name: "printers", Right: Watch}

// Printers is what staff need to know about printing.
type Printers struct {
	Printers []Printer  `json:"printers"`
	Unknown  []PrintJob `json:"unknown" doc:"Tickets for a person to reprint or dismiss, newest first: those that may not have printed, and those of a missing printer."`
}

// Printer is a printer and its queue.
type Printer struct {
	Name     string   `json:"name"`
	Stations []string `json:"stations"`
	URL      string   `json:"url"`
	Screen   bool     `json:"screen"`
	State    string   `json:"state" enum:"ready,unreachable,missing" doc:"Missing stands for a station that has tickets queued, but no printer any more."`
	Waiting  int      `json:"waiting" doc:"Tickets queued."`
}

// PrintJob names a ticket to staff.
type PrintJob struct {
	ID        string    `json:"id"`
	Station   string    `json:"station"`
	Title     string    `json:"title"`
	CreatedAt time.Time `json:"created_at"`
}

func (j *job) summary() PrintJob {
	return PrintJob{ID: strconv.FormatInt(j.id, 10), Station: j.station, Title: j.title, CreatedAt: time.UnixMilli(j.createdMillis).UTC()}
}

func (s *Spool) status(ctx context.Context) (status Printers, err error) {
	if status.Printers, err = s.printers(ctx); err != nil {
		return Printers{}, err
	}
	jobs, err := s.newest(ctx, `state = ?`, unknown)
	if err != nil {
		return Printers{}, err
	}
	// Without their ids, staff could never clear the alarm of a printer that is gone for good.
	for _, p := range status.Printers[len(s.workers):] {
		stranded, err := s.newest(ctx, `state = ? AND station = ?`, queued, p.Name)
		if err != nil {
			return Printers{}, err
		}
		jobs = append(jobs, stranded...)
	}
	slices.SortFunc(jobs, func(a, b job) int { return cmp.Compare(b.id, a.id) })
	for _, j := range jobs[:min(len(jobs), maxListed)] {
		status.Unknown = append(status.Unknown, j.summary())
	}
	return status, nil
}

func (s *Spool) newest(ctx context.Context, where string, args ...any) ([]job, error) {
	return rows.All(ctx, s.cfg.Journal.Readers, jobFields,
		selectJobs+` WHERE ticket IS NOT NULL AND `+where+` ORDER BY id DESC LIMIT ?`, append(args, maxListed)...)
}

// printers lists each worker's printer, and then the missing ones.
func (s *Spool) printers(ctx context.Context) (printers []Printer, err error) {
	for _, w := range s.workers {
		p := Printer{Name: w.name(), Stations: w.stations, URL: w.printer.URL, Screen: w.printer.OnScreen(), State: "ready"}
		if w.unreachable.Load() {
			p.State = "unreachable"
		}
		printers = append(printers, p)
	}
	err = rows.Each(ctx, s.cfg.Journal.Readers, func(p *Printer) []any { return []any{&p.Name, &p.Waiting} }, func(station *Printer) error {
		if i := slices.Index(s.workers, s.stations[station.Name]); i >= 0 {
			printers[i].Waiting += station.Waiting
		} else {
			station.Stations, station.State = []string{station.Name}, "missing"
			printers = append(printers, *station)
		}
		return nil
	}, `SELECT station, count(*) FROM print_jobs WHERE state = ? AND ticket IS NOT NULL GROUP BY station`, queued)
	return printers, err
}

// refresh has the screens told of the status, if it has changed. It never blocks.
func (s *Spool) refresh() { journal.Signal(s.changed) }

// announce is the one publisher of the status, so that an older one never follows a newer.
func (s *Spool) announce(ctx context.Context) {
	var last Printers
	for {
		status, err := s.status(ctx)
		if err == nil && !reflect.DeepEqual(status, last) {
			s.cfg.Hub.Publish(printersTopic, status)
			last = status
		} else if err != nil && ctx.Err() == nil {
			s.cfg.Log.Error("cannot read the printers' status", "error", err)
		}
		// A count that has been told is followed down to zero, which a printer that is well does not signal.
		var again <-chan time.Time
		if err != nil || slices.ContainsFunc(last.Printers, func(p Printer) bool { return p.State == "ready" && p.Waiting > 0 }) {
			again = time.After(maxBackoff)
		}
		select {
		case <-s.changed:
		case <-again:
		case <-ctx.Done():
			return
		}
	}
}
