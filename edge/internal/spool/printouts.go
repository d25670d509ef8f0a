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

// keptPrintouts is how many printouts there are at most, of all on-screen printers together.
const keptPrintouts = 100

var printoutTopic = live.Topic{Name: "printout", Right: Watch}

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

// decode fills in what follows from the bytes.
func (p *Printout) decode() error {
	out, err := escpos.Decode(p.Bytes)
	p.Lines, p.Drawer = out.Lines, out.Pulses > 0
	return err
}

// sheet is a printout, and the job that a reprint of it would copy.
type sheet struct {
	Printout
	job *job
}

// draw divides what an on-screen printer was sent into sheets. A pulse goes with the ticket that follows it.
func (w *worker) draw(parts []part) (sheets []sheet, err error) {
	now := w.spool.cfg.Journal.Now().Truncate(time.Millisecond).UTC()
	for _, p := range parts {
		if p.bytes == nil {
			continue
		}
		if last := len(sheets) - 1; last >= 0 && sheets[last].job.isPulse() && !p.isPulse() {
			p.bytes, sheets = slices.Concat(sheets[last].Bytes, p.bytes), sheets[:last]
		}
		printout := Printout{
			ID: strconv.FormatInt(p.id, 10), Station: p.station, PrintedAt: now, Columns: w.printer.Profile.Columns, Bytes: p.bytes,
		}
		if err := printout.decode(); err != nil {
			return nil, err
		}
		sheets = append(sheets, sheet{printout, &p.job})
	}
	return sheets, nil
}

// show stores sheets, drops the oldest, and tells the screens.
func (s *Spool) show(tx *journal.Tx, sheets []sheet) error {
	if len(sheets) == 0 {
		return nil
	}
	for _, sh := range sheets {
		err := tx.Exec(`INSERT INTO printouts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)`,
			sh.job.id, sh.Station, sh.PrintedAt.UnixMilli(), sh.Columns, sh.job.title, sh.job.ticket, sh.Bytes)
		if err != nil {
			return err
		}
		tx.OnCommit(func() { s.cfg.Hub.Publish(printoutTopic, sh.Printout) })
	}
	return tx.Exec(`DELETE FROM printouts WHERE pos <= (SELECT max(pos) FROM printouts) - ?`, keptPrintouts)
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
			err := r.decode()
			all.Printouts = append(all.Printouts, r.Printout)
			return err
		}, `SELECT job, station, printed_ms, columns, bytes FROM printouts ORDER BY pos DESC`)
	return all, err
}

// printedJob finds the job of a printout, if that has a ticket. Its state is empty.
func printedJob(tx *journal.Tx, id int64) (job, bool, error) {
	return rows.One(tx.Context(), tx, func(j *job) []any { return []any{&j.id, &j.station, &j.createdMillis, &j.title, &j.ticket} },
		`SELECT job, station, printed_ms, title, ticket FROM printouts WHERE job = ? AND ticket IS NOT NULL`, id)
}
