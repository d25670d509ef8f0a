package spool

import (
	"cmp"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/rows"
)

var (
	reprinted = event.Kind{Type: "ticket.reprinted", Version: 1}
	dismissed = event.Kind{Type: "ticket.dismissed", Version: 1}
)

var errNoSuchJob = problem.NotFound("no_such_print_job", "There is no such print job. Someone else may have dealt with it.")

// reprint queues a marked copy of an unknown job, or of a printout.
func (s *Spool) reprint(tx *journal.Tx, id int64) (PrintJob, error) {
	j, found, err := s.stuckJob(tx, id)
	if err == nil && !found {
		j, found, err = printedJob(tx, id)
	}
	if err != nil || !found {
		return PrintJob{}, cmp.Or[error](err, errNoSuchJob)
	}
	w := s.stations[j.station]
	if w == nil {
		return PrintJob{}, problem.Conflict("no_printer", "The station %q has no printer. Give it one, or dismiss the ticket.", j.station).
			With("station", j.station)
	}
	j.reprint = true
	if err := w.enqueue(tx, j); err != nil {
		return PrintJob{}, err
	}
	return s.resolve(tx, &j, reprinted)
}

// dismiss takes a job off the staff's list without printing it.
func (s *Spool) dismiss(tx *journal.Tx, id int64) (PrintJob, error) {
	j, found, err := s.stuckJob(tx, id)
	if err != nil || !found {
		return PrintJob{}, cmp.Or[error](err, errNoSuchJob)
	}
	return s.resolve(tx, &j, dismissed)
}

// stuckJob finds a ticket that waits for a person, and refuses one that a worker is still seeing to.
func (s *Spool) stuckJob(tx *journal.Tx, id int64) (job, bool, error) {
	j, found, err := rows.One(tx.Context(), tx, jobFields, selectJobs+` WHERE id = ? AND ticket IS NOT NULL`, id)
	if found && j.state != unknown && s.stations[j.station] != nil {
		return job{}, false, problem.Conflict("print_job_pending", "This ticket is still on its way to the printer. Check the printer, and wait.")
	}
	return j, found, err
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
