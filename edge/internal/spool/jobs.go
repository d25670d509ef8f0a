package spool

import (
	"cmp"
	"context"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/rows"
)

// state is where a job stands.
type state string

const (
	// queued: no byte of it has left the box.
	queued state = "queued"
	// sent: its bytes may be on their way.
	sent state = "sent"
	// unknown: it may or may not have printed, and waits for a person.
	unknown state = "unknown"
)

// outcome is how an attempt at a job ended. Only doubtful leaves the job in the table.
type outcome string

const (
	// delivered: the printer took every byte, which is all that can be known without asking it.
	delivered outcome = "sent"
	// confirmed: it is known to have printed, as it is on an on-screen printer.
	confirmed outcome = "confirmed"
	// doubtful: it became unknown.
	doubtful outcome = "unknown"
	// failed: it was a drawer pulse, and was given up.
	failed outcome = "failed"
)

// job is a ticket to print, or a drawer pulse.
type job struct {
	id            int64
	state         state
	station       string
	epoch         event.Epoch
	createdMillis int64
	reprint       bool
	title         string
	// ticket is JSON, which only the worker has the time to read.
	ticket []byte
}

func (j *job) isPulse() bool { return j.ticket == nil }

const selectJobs = `SELECT id, state, station, epoch, created_ms, reprint, title, ticket FROM print_jobs`

func jobFields(j *job) []any {
	return []any{&j.id, &j.state, &j.station, &j.epoch, &j.createdMillis, &j.reprint, &j.title, &j.ticket}
}

const selectLastJob = `SELECT coalesce(max(id), 0) FROM print_jobs`

func lastJob(ctx context.Context, q rows.Querier) (int64, error) {
	id, _, err := rows.One(ctx, q, rows.Value[int64], selectLastJob)
	return id, err
}

// enqueue adds a job behind all others, even if the clock, which ids follow, has been set back.
func (w *worker) enqueue(tx *journal.Tx, j job) error {
	tx.OnCommit(func() { journal.Signal(w.wake) })
	return tx.Exec(`INSERT INTO print_jobs VALUES (max(CAST(? AS INTEGER), (`+selectLastJob+`) + 1), ?, ?, ?, ?, ?, ?, ?)`,
		tx.NewID(), string(queued), j.station, int64(tx.Epoch()), tx.Now().UnixMilli(), j.reprint, j.title, j.ticket)
}

// oldestQueued asks for each station apart, so that the index gives the order and a long backlog is never sorted.
func oldestQueued(ctx context.Context, q rows.Querier, stations []string, limit int) (jobs []job, err error) {
	for _, station := range stations {
		some, err := rows.All(ctx, q, jobFields, selectJobs+` WHERE state = ? AND station = ? ORDER BY id LIMIT ?`, queued, station, limit)
		if err != nil {
			return nil, err
		}
		jobs = append(jobs, some...)
	}
	slices.SortFunc(jobs, func(a, b job) int { return cmp.Compare(a.id, b.id) })
	return jobs[:min(len(jobs), limit)], nil
}

func (j *job) move(tx *journal.Tx, to state) error {
	return tx.Exec(`UPDATE print_jobs SET state = ? WHERE id = ?`, string(to), j.id)
}

func (j *job) remove(tx *journal.Tx) error {
	return tx.Exec(`DELETE FROM print_jobs WHERE id = ?`, j.id)
}

// finish removes a job that needs nothing more.
func (s *Spool) finish(tx *journal.Tx, j *job, how outcome) error {
	tx.OnCommit(s.outcomes.WithLabelValues(string(how)).Inc)
	return j.remove(tx)
}

// giveUp hands a ticket to the staff. A pulse is dropped: the cashier has seen that the drawer stayed shut.
func (s *Spool) giveUp(tx *journal.Tx, j *job) error {
	if j.isPulse() {
		return s.finish(tx, j, failed)
	}
	tx.OnCommit(s.outcomes.WithLabelValues(string(doubtful)).Inc)
	tx.OnCommit(s.refresh)
	return j.move(tx, unknown)
}

// takeOver gives up what an earlier run left that is not safe to send: jobs that were in flight, pulses, and the jobs
// of an earlier epoch, which may have printed in the part of the database's life that was lost.
func (s *Spool) takeOver(tx *journal.Tx) error {
	jobs, err := rows.All(tx.Context(), tx, jobFields,
		selectJobs+` WHERE id <= ? AND (state = ? OR state = ? AND (ticket IS NULL OR epoch != ?))`, s.inherited, sent, queued, tx.Epoch())
	if err != nil {
		return err
	}
	for i := range jobs {
		if err := s.giveUp(tx, &jobs[i]); err != nil {
			return err
		}
	}
	return nil
}
