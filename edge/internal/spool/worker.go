package spool

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/tillbox/tillbox/edge/internal/printer"
)

const (
	// maxTransfer is how many jobs share a connection and two commits. It is also how many one fault can leave unknown.
	maxTransfer = 16
	minBackoff  = 50 * time.Millisecond
	maxBackoff  = time.Second
)

// worker is the only goroutine that talks to its printer, or changes a job that is queued or sent for it.
type worker struct {
	spool    *Spool
	printer  printer.Printer
	stations []string
	wake     chan struct{}
	// unreachable is whether the last attempt failed before its first byte.
	unreachable atomic.Bool
}

func (w *worker) run(ctx context.Context) {
	var backoff time.Duration
	for {
		// After a fault, risk one job at a time until the printer has taken one.
		limit := maxTransfer
		if backoff > 0 {
			limit = 1
		}
		jobs, err := w.await(ctx, limit)
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			w.spool.cfg.Log.Error("cannot read the print queue", "printer", w.name(), "error", err)
		} else if w.attempt(ctx, jobs, len(jobs) == limit) {
			backoff = 0
			continue
		}
		backoff = min(max(2*backoff, minBackoff), maxBackoff)
		pause(ctx, backoff)
	}
}

// await returns the next jobs. It does not wait for any while the printer is unreachable, so that its return is noticed.
func (w *worker) await(ctx context.Context, limit int) ([]job, error) {
	for {
		select {
		case <-w.wake: // The query will see whatever this was for.
		default:
		}
		jobs, err := oldestQueued(ctx, w.spool.cfg.Journal.Readers, w.stations, limit)
		if err != nil || len(jobs) > 0 || w.unreachable.Load() {
			return jobs, err
		}
		select {
		case <-w.wake:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// attempt connects and sends, and reports whether all went well. more says that other jobs may be queued behind these.
func (w *worker) attempt(ctx context.Context, jobs []job, more bool) bool {
	link, err := w.printer.Transport.Open(ctx)
	if err != nil {
		if ctx.Err() == nil {
			w.lost(err)
		}
		return false
	}
	defer link.Close()
	if len(jobs) == 0 {
		w.reached()
		return true
	}
	return w.transfer(ctx, link, jobs, func() bool { return more || len(w.wake) > 0 || ctx.Err() != nil })
}

func (w *worker) reached() {
	if w.unreachable.Swap(false) {
		w.spool.cfg.Log.Info("the printer is back", "printer", w.name())
		w.spool.refresh()
	}
}

func (w *worker) lost(cause error) {
	if !w.unreachable.Swap(true) {
		w.spool.cfg.Log.Warn("cannot reach the printer; its tickets wait", "printer", w.name(), "error", cause)
	}
	w.spool.refresh() // Even if it was lost before, more may be waiting now.
}
