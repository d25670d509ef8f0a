package spool

import (
	"cmp"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/rows"
)

var (
	reprinted    = event.Kind{Type: "ticket.reprinted", Version: 1}
	dismissed    = event.Kind{Type: "ticket.dismissed", Version: 1}
	queueCleared = event.Kind{Type: "print_queue.cleared", Version: 1}
)

var (
	errNoSuchJob = problem.NotFound("no_such_print_job", "There is no such print job. Someone else may have dealt with it.")
	errPending   = problem.Conflict("print_job_pending", "This ticket is still on its way to the printer. Check the printer, and wait.")
)

// reprint queues a marked copy of a job that waits for a person, or that has printed lately.
func (s *Spool) reprint(tx *journal.Tx, id int64) (PrintJob, error) {
	j, unfinished, err := findTicket(tx, selectJobs, id)
	found := unfinished
	if err == nil && !found {
		j, found, err = findTicket(tx, selectPrinted, id)
	}
	if err != nil || !found {
		return PrintJob{}, cmp.Or[error](err, errNoSuchJob)
	}
	r, ok := s.planIn(tx).ticketRoute(j.station)
	if !ok {
		return PrintJob{}, errNoPrinter(j.station)
	}
	if unfinished && (j.state == Queued || j.state == Sent) {
		return PrintJob{}, errPending
	}
	again := j
	again.reprint = true
	if err := r.enqueue(tx, again); err != nil {
		return PrintJob{}, err
	}
	return s.resolve(tx, &j, reprinted)
}

// dismiss ends a job without printing it, unless a printer has it now.
func (s *Spool) dismiss(tx *journal.Tx, id int64) (PrintJob, error) {
	j, found, err := findTicket(tx, selectJobs, id)
	if err != nil || !found {
		return PrintJob{}, cmp.Or[error](err, errNoSuchJob)
	}
	if j.state == Sent {
		return PrintJob{}, errPending
	}
	return s.resolve(tx, &j, dismissed)
}

func findTicket(tx *journal.Tx, from string, id int64) (job, bool, error) {
	return rows.One(tx.Context(), tx, jobFields, from+` WHERE id = ? AND ticket IS NOT NULL`, id)
}

// resolve records what a person decided about a job, which ends it.
func (s *Spool) resolve(tx *journal.Tx, j *job, decision event.Kind) (PrintJob, error) {
	summary := j.summary()
	if err := j.remove(tx); err != nil {
		return PrintJob{}, err
	}
	tx.OnCommit(s.refresh)
	return summary, tx.Append(decision, summary.ID, summary)
}

// ClearedQueue is how many waiting tickets of a station were dropped.
type ClearedQueue struct {
	Station string `json:"station"`
	Tickets int    `json:"tickets"`
}

// clearQueue drops a station's queued tickets. After a long outage they are for dishes that have been served from the
// kitchen screen, and would be cooked again.
func (s *Spool) clearQueue(tx *journal.Tx, station string) (c ClearedQueue, err error) {
	const waiting = ` FROM print_jobs WHERE state = 'queued' AND station = ? AND ticket IS NOT NULL`
	c.Station = menu.StationName(station)
	if c.Tickets, _, err = rows.One(tx.Context(), tx, rows.Value[int], `SELECT count(*)`+waiting, c.Station); err != nil {
		return c, err
	}
	if err := tx.Exec(`DELETE`+waiting, c.Station); err != nil {
		return c, err
	}
	tx.OnCommit(s.refresh)
	return c, tx.Append(queueCleared, c.Station, c)
}
