package spool

import (
	"context"
	"slices"
	"time"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/printer"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

const (
	// pulseLife is how long a cashier can be expected to stand at the drawer. Later, it would open for a stranger.
	pulseLife = 3 * time.Second
	// shutdownGrace is how long a transfer may go on once the box is stopping.
	shutdownGrace = 2 * time.Second
)

var reprintMark = ticket.Row{Text: "补打 / REPRINT", Size: ticket.Large, Bold: true, Center: true}

// part is a job's share of a transfer. It has no bytes if the job must not be sent after all.
type part struct {
	job
	bytes []byte
}

// transfer sends jobs between two commits, and reports whether all went well.
func (w *worker) transfer(ctx context.Context, link printer.Link, jobs []job, hurry func() bool) bool {
	var claimed []job
	if !w.spool.persist(ctx, func(tx *journal.Tx) (err error) { claimed, err = w.claim(tx, jobs); return err }) {
		return false
	}
	var parts []part
	var data []byte
	for _, j := range claimed {
		p := part{j, w.render(&j)}
		parts, data = append(parts, p), append(data, p.bytes...)
	}

	sending, cancel := withGrace(ctx, shutdownGrace)
	defer cancel()
	n, broke := link.Send(sending, data, hurry)
	if broke != nil && n == 0 {
		w.lost(broke) // Its jobs will be queued again, so nothing else would tell anyone.
	} else {
		w.reached()
	}
	var sheets []sheet
	if broke == nil && w.printer.OnScreen() {
		sheets, broke = w.draw(parts)
	}
	if broke != nil && n > 0 {
		w.spool.cfg.Log.Warn("a transfer to the printer broke", "printer", w.name(), "error", broke)
	}

	return w.spool.persist(ctx, func(tx *journal.Tx) error {
		if err := w.spool.show(tx, sheets); err != nil {
			return err
		}
		return w.settle(tx, parts, n, broke == nil)
	}) && broke == nil
}

// claim marks jobs as sent and returns them, but for those whose epoch has ended since they were queued.
func (w *worker) claim(tx *journal.Tx, jobs []job) (claimed []job, err error) {
	for _, j := range jobs {
		if j.epoch == tx.Epoch() {
			claimed, err = append(claimed, j), j.move(tx, sent)
		} else {
			err = w.spool.giveUp(tx, &j)
		}
		if err != nil {
			return nil, err
		}
	}
	return claimed, nil
}

// render returns nil for a pulse that is late, and for a ticket that cannot be read.
func (w *worker) render(j *job) []byte {
	if j.isPulse() {
		if w.spool.cfg.Journal.Now().Sub(time.UnixMilli(j.createdMillis)).Abs() > pulseLife {
			return nil
		}
		return w.printer.Profile.Pulse()
	}
	var t ticket.Ticket
	if err := json.Unmarshal(j.ticket, &t); err != nil {
		w.spool.cfg.Log.Error("cannot read a queued ticket", "job", j.id, "error", err)
		return nil
	}
	if j.reprint {
		t.Rows = slices.Insert(t.Rows, 0, reprintMark)
	}
	return w.printer.Profile.Render(t)
}

// settle records what became of each part, given that n bytes left the box and whether the printer took them all.
func (w *worker) settle(tx *journal.Tx, parts []part, n int, whole bool) (err error) {
	success := delivered
	if w.printer.OnScreen() {
		success = confirmed
	}
	for _, p := range parts {
		switch {
		case p.bytes != nil && whole:
			err = w.spool.finish(tx, &p.job, success)
		case p.bytes != nil && n <= 0:
			err = p.move(tx, queued)
		default:
			err = w.spool.giveUp(tx, &p.job)
		}
		if err != nil {
			return err
		}
		n -= len(p.bytes)
	}
	return nil
}

// withGrace returns a context that ends some time after its parent does.
func withGrace(parent context.Context, grace time.Duration) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(parent))
	stop := context.AfterFunc(parent, func() {
		pause(ctx, grace)
		cancel()
	})
	return ctx, func() {
		stop()
		cancel()
	}
}
