package driver

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tillbox/tillbox/edge/internal/printer"
)

// State is how a printer is.
type State string

// The states.
const (
	Ready    State = "ready"
	PaperLow State = "paper_low"
	// Broken is any other error that the printer reports, such as a jammed cutter or a hot head.
	Broken    State = "error"
	PaperOut  State = "paper_out"
	CoverOpen State = "cover_open"
	// Stalled is a printer that takes no data, as when it is out of paper and its buffer is full.
	Stalled State = "stalled"
	// NoAnswer is a printer that has told its status before, and now does not.
	NoAnswer    State = "no_answer"
	Unreachable State = "unreachable"
	// Misconfigured is a printer whose URL or profile is wrong.
	Misconfigured State = "misconfigured"
)

// Stopped reports whether a printer in this state cannot print.
func (s State) Stopped() bool { return s != Ready && s != PaperLow }

// Condition is a state and its cause.
type Condition struct {
	State State
	// Detail is in English, and empty if the state says it all.
	Detail string
}

// question asks for a part of a printer's status.
type question struct {
	bytes string
	read  func(status []byte) State

	habit habit
	// glanced is whether a wait for its answer has been cut short. Waiting work pays for only one such wait.
	glanced bool
	finding State
}

// state is the most telling of the findings: a cover that is open also lifts the paper from its sensor.
// A printer that has said nothing is taken to be ready.
func (d *Driver) state() State {
	for _, s := range []State{CoverOpen, PaperOut, Broken, PaperLow} {
		if slices.ContainsFunc(d.questions, func(q question) bool { return q.finding == s }) {
			return s
		}
	}
	return Ready
}

// Check begins a visit, and finds out whether the printer could print now.
func (d *Driver) Check(ctx context.Context, hurry func() bool) Condition {
	err := d.check(ctx, hurry)
	if err != nil && !errors.Is(err, errStalled) && !errors.Is(err, errNoAnswer) {
		d.Close()
	}
	d.shaky = err != nil
	return d.condition(err)
}

func (d *Driver) check(ctx context.Context, hurry func() bool) error {
	if err := d.open(ctx); err != nil {
		return err
	}
	if err := d.line.deliver(ctx, func(_ int, stalled time.Duration) error {
		return errorIf(stalled > d.timing.Answer, errStalled)
	}); err != nil {
		return err
	}
	for i := range d.questions {
		d.questions[i].finding = Ready
	}
	err := d.ask(ctx, hurry, func(waited time.Duration) bool { return waited > d.timing.Answer })
	d.torn = d.torn && err != nil
	return err
}

// ask puts the questions one at a time, until one goes unanswered. overdue says when to give up on an expected answer.
func (d *Driver) ask(ctx context.Context, hurry func() bool, overdue func(waited time.Duration) bool) error {
	for i := range d.questions {
		q := &d.questions[i]
		d.asked = q
		d.line.queue([]byte(q.bytes))
		var took time.Duration
		err := d.line.await(ctx, func(waited time.Duration) bool {
			switch took = waited; {
			case d.asked == nil || d.line.hungUp:
				return true
			case q.habit == present:
				return overdue(waited)
			default:
				// It may only be slow, so it has the full wait unless there is work to do, or a fault to tell of.
				return waited > d.timing.Answer || d.paid(q, waited) && (hurry() || d.state().Stopped())
			}
		})
		switch {
		case err != nil:
			return err
		case d.asked == nil:
		case d.line.hungUp && !d.answers() && took > d.timing.Glance:
			// A silent printer that drops an idle connection is not at fault.
			q.habit = absent
			d.Close()
			return d.open(ctx)
		case d.line.hungUp:
			return errHungUp
		case q.habit == present:
			return errNoAnswer
		case took > d.timing.Answer:
			q.habit = absent
			return nil
		default:
			q.glanced = true
			return nil
		}
	}
	return nil
}

// paid reports whether an answer that is not expected has had as long as it is owed even while work is waiting.
func (d *Driver) paid(q *question, waited time.Duration) bool {
	switch {
	case q.habit == untried && (d.shaky || d.answers()):
		// Tickets that have waited for the printer can wait to learn if it has paper. And one that has answered
		// the first question is likely to answer the next.
		return false
	case q.habit == untried && !q.glanced, d.shaky:
		// Otherwise one that accepts every connection and then drops it would spoil each ticket.
		return waited > d.timing.Glance
	default:
		return true
	}
}

// condition is how the printer is, given how the last exchange with it ended.
func (d *Driver) condition(err error) Condition {
	_, misconfigured := errors.AsType[*printer.FieldError](err)
	switch {
	case err == nil:
		return Condition{State: d.state()}
	case errors.Is(err, errStalled):
		return Condition{State: Stalled}
	case errors.Is(err, errNoAnswer):
		return Condition{State: NoAnswer}
	case misconfigured:
		return Condition{Misconfigured, err.Error()}
	default:
		return Condition{Unreachable, err.Error()}
	}
}

func errorIf(condition bool, err error) error {
	if condition {
		return err
	}
	return nil
}
