package spool

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/shared/rows"
)

// keptJobs is how many printed jobs are kept, of all printers together.
const keptJobs = 100

var printoutTopic = live.Topic{Name: "printout", Right: Watch}

// selectPrinted reads printed jobs as if they were made when they printed.
const selectPrinted = `SELECT id, state, station, 0, printed_ms, reprint, title, ticket FROM printed_jobs`

// Printout is a piece of an on-screen printer's paper.
type Printout struct {
	ID        string               `json:"id" doc:"The job's, by which it can be reprinted."`
	Station   string               `json:"station"`
	PrintedAt time.Time            `json:"printed_at"`
	Columns   int                  `json:"columns"`
	Drawer    bool                 `json:"drawer" doc:"Whether these bytes open the drawer."`
	Bytes     []byte               `json:"bytes" doc:"The ESC/POS that a real printer would get."`
	Lines     []escpos.PrintedLine `json:"lines" doc:"Decoded from the bytes."`
}

// Printouts are the latest printouts, newest first.
type Printouts struct {
	Printouts []Printout `json:"printouts"`
}

// PrintJobs are the latest tickets, newest first.
type PrintJobs struct {
	Jobs []PrintJob `json:"jobs"`
}

// decode fills in what follows from the bytes. Those of a store's own profile may be beyond the decoder, and then
// the printout has only its bytes.
func (p *Printout) decode() {
	out, _ := escpos.Decode(p.Bytes)
	p.Lines, p.Drawer = out.Lines, out.Pulses > 0
}

// show tells the screens of what an on-screen printer printed at some time.
func (w *worker) show(printed []part, at time.Time) {
	for _, p := range sheets(printed) {
		out := Printout{ID: strconv.FormatInt(p.id, 10), Station: p.station, PrintedAt: at, Columns: w.profile.Columns, Bytes: p.bytes}
		out.decode()
		w.spool.cfg.Hub.Publish(printoutTopic, out)
	}
}

// record keeps the jobs that have printed, and drops the oldest.
func (w *worker) record(tx *journal.Tx, printed []part) error {
	if w.address.OnScreen() {
		printed = sheets(printed)
	}
	for _, p := range printed {
		var paper []byte
		if w.address.OnScreen() {
			paper = p.bytes
		} else if p.isPulse() {
			continue
		}
		err := tx.Exec(`INSERT INTO printed_jobs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			p.id, string(p.state), p.station, tx.Now().UnixMilli(), p.reprint, p.title, p.ticket, w.profile.Columns, paper)
		if err != nil {
			return err
		}
	}
	return tx.Exec(`DELETE FROM printed_jobs WHERE pos <= (SELECT max(pos) FROM printed_jobs) - ?`, keptJobs)
}

// sheets divides what an on-screen printer was sent into pieces of paper. A pulse goes with the ticket that follows it.
func sheets(parts []part) (all []part) {
	for _, p := range slices.SortedFunc(slices.Values(parts), func(a, b part) int { return byID(a.job, b.job) }) {
		if last := len(all) - 1; last >= 0 && all[last].isPulse() && !p.isPulse() {
			p.bytes, all = slices.Concat(all[last].bytes, p.bytes), all[:last]
		}
		all = append(all, p)
	}
	return all
}

func (s *Spool) printouts(ctx context.Context) (all Printouts, err error) {
	type row struct {
		Printout
		printedMillis int64
	}
	err = rows.Each(ctx, s.cfg.Journal.Readers,
		func(r *row) []any { return []any{&r.ID, &r.Station, &r.printedMillis, &r.Columns, &r.Bytes} },
		func(r *row) error {
			r.PrintedAt = time.UnixMilli(r.printedMillis).UTC()
			r.decode()
			all.Printouts = append(all.Printouts, r.Printout)
			return nil
		}, `SELECT id, station, printed_ms, columns, bytes FROM printed_jobs WHERE bytes IS NOT NULL ORDER BY pos DESC`)
	return all, err
}

func (s *Spool) latestJobs(ctx context.Context) (PrintJobs, error) {
	jobs, err := rows.All(ctx, s.cfg.Journal.Readers, jobFields,
		selectJobs+` WHERE ticket IS NOT NULL UNION ALL `+selectPrinted+` WHERE ticket IS NOT NULL ORDER BY id DESC LIMIT ?`, keptJobs)
	return PrintJobs{summaries(jobs)}, err
}
