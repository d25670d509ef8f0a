package driver

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tillbox/tillbox/edge/internal/profile"
)

// Job is a ticket's bytes, or a drawer pulse's.
type Job struct {
	Bytes []byte
	// Perishable means that late is worse than never. Such jobs must come first.
	Perishable bool
}

// Outcome is what became of a job.
type Outcome int

// The outcomes.
const (
	// Unsent: no byte of it left the box, so it is safe to send again.
	Unsent Outcome = iota
	// Unknown: any part of it may have printed, or may yet.
	Unknown
	// Sent: the printer took every byte and showed no fault, but offers no proof.
	Sent
	// Confirmed: the printer says that it has printed it.
	Confirmed
)

var (
	errStopped = errors.New("the printer stopped during the job")
	errNoProof = errors.New("the printer did not confirm the job")
)

// Print ends a visit whose Check found the printer able. It returns an outcome for each job, and the reason if any is
// neither Sent nor Confirmed. alarm is told how the printer is while a job is held up.
func (d *Driver) Print(ctx context.Context, jobs []Job, hurry func() bool, alarm func(Condition)) ([]Outcome, error) {
	l, starts, perishable := d.line, make([]int, len(jobs)), 0
	d.marks, d.cutShort = nil, false
	for i, job := range jobs {
		starts[i] = l.queued
		request, mark := d.dialect.mark()
		l.queue(slices.Concat(job.Bytes, []byte(request)))
		d.marks = append(d.marks, mark)
		if job.Perishable {
			perishable = l.queued
		}
	}
	// Saying "no more" with the last byte also spares the wait for a delayed acknowledgement.
	silent := len(d.questions) > 0 && !d.answers()
	l.last = silent

	err := l.deliver(ctx, func(delivered int, stalled time.Duration) error {
		if stalled <= d.timing.Answer {
			return nil
		}
		alarm(Condition{State: Stalled})
		return errorIf(stalled > d.timing.Hold || delivered < perishable || l.written <= starts[0], errStalled)
	})
	if err == nil && !silent {
		err = d.follow(ctx, hurry, alarm)
	}
	if err == nil {
		err = d.release(ctx, func(waited time.Duration) bool {
			return waited > d.timing.Answer || waited > d.timing.Glance && hurry()
		})
	}
	if err == nil && d.state().Stopped() {
		err = errStopped // The answer to Check came late.
	}

	outcomes := make([]Outcome, len(jobs))
	for i := range jobs {
		switch {
		case i < len(jobs)-len(d.marks):
			outcomes[i] = Confirmed
		case err == nil:
			outcomes[i] = Sent
		case l.written > starts[i]:
			outcomes[i] = Unknown
		}
	}
	if errors.Is(err, errStalled) && l.written <= starts[0] && !l.shared() {
		l.withdraw(starts[0])
	} else if err != nil {
		d.torn, d.shaky = slices.Contains(outcomes, Unknown), true
		d.Close()
	}
	return outcomes, errorIf(len(d.marks) > 0, err)
}

// follow watches a printer that has every byte, until it has printed them or has shown that it will not say so.
// One that runs out of paper usually keeps its job and goes on when it is refilled, so it is given time.
func (d *Driver) follow(ctx context.Context, hurry func() bool, alarm func(Condition)) error {
	began := time.Now()
	well, stopped := began, false
	// A proof that was given up may only have been slow, so it is still listened for while no work is waiting.
	hopeful := func() bool {
		return d.proves != absent || d.profile.Proof != profile.ProofNone && time.Since(began) <= d.timing.Answer && !hurry()
	}
	// A printer that tells no status cannot say that it is still at work.
	patience := d.timing.Answer
	if d.answers() {
		patience = d.timing.Proof
	}
	for {
		if hopeful() {
			err := d.line.await(ctx, func(waited time.Duration) bool {
				return len(d.marks) == 0 || d.line.hungUp || waited > d.timing.Glance || !hopeful()
			})
			if err != nil || len(d.marks) == 0 {
				return err
			}
		}
		// Some printers answer only between jobs.
		err := d.ask(ctx, func() bool { return true }, func(waited time.Duration) bool {
			if waited > d.timing.Answer {
				alarm(Condition{State: NoAnswer})
			}
			return waited > d.timing.Proof
		})
		if err != nil || len(d.marks) == 0 {
			return err
		}
		alarm(Condition{State: d.state()})
		if d.state().Stopped() {
			well, stopped = time.Now(), true
		}

		switch {
		case d.cutShort, stopped && d.proves == absent, d.state().Stopped() && time.Since(began) > d.timing.Hold:
			return errStopped
		case !hopeful():
			return nil
		case d.proves == untried && time.Since(well) > patience:
			d.proves = absent
			return errorIf(stopped, errStopped)
		case d.proves == present && time.Since(well) > d.timing.Proof:
			d.proves = untried // It may have been swapped for a model that cannot.
			return errNoProof
		}
	}
}

// prove takes the marks that a reply gives back.
func (d *Driver) prove(r reply) {
	n := r.printed
	if r.mark != "" {
		n = slices.Index(d.marks, r.mark) + 1
	}
	// More than was asked for is a counter that has been reset. And after a job was cut short, a count is of others.
	if d.cutShort = d.cutShort || r.cutShort; n > 0 && n <= len(d.marks) && !d.cutShort {
		d.marks, d.proves = d.marks[n:], present
	}
}
