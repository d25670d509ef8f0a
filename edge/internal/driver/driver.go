// Package driver holds the conversation with one printer: is it well, did it take the job, and did it print it.
//
// A profile says what a model should answer, but a cheap unit, a one-way cable or a print server may answer nothing.
// So the driver learns what this printer answers, and insists only on that.
package driver

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/tillbox/tillbox/edge/internal/printer"
	"github.com/tillbox/tillbox/edge/internal/profile"
	"github.com/tillbox/tillbox/edge/internal/render"
)

// Timing is how long a printer is given. A zero field takes its default.
type Timing struct {
	// Answer is for a connection, for an answer, and for taking in more data. After it, staff are told.
	Answer time.Duration
	// Glance is for an answer that is not expected.
	Glance time.Duration
	// Proof is for printing a job, while the printer says that it is well.
	Proof time.Duration
	// Hold is for someone to see to a printer that has stopped in the middle of a job.
	Hold time.Duration
}

func (t Timing) orDefault() Timing {
	return Timing{
		Answer: cmp.Or(t.Answer, 2*time.Second),
		Glance: cmp.Or(t.Glance, 100*time.Millisecond),
		Proof:  cmp.Or(t.Proof, 10*time.Second),
		Hold:   cmp.Or(t.Hold, time.Minute),
	}
}

// Memory is what is worth knowing about a printer after a restart.
type Memory struct {
	// Answers is whether it has told its status. If so, its silence is a fault.
	Answers bool
	// Proof is the proof that it has given, or ProofNone if it was asked in vain. It is empty if neither is known.
	Proof profile.Proof
	// Torn is whether a transfer may have broken off, so that it still waits for the rest of a command.
	Torn bool
}

// habit is whether a printer gives one kind of reply.
type habit int

const (
	untried habit = iota
	absent
	present
)

// Driver drives one printer, from one goroutine. A visit is a Check, and then a Print or a Release.
//
// Those take hurry, which reports whether other work is waiting. It cuts short the waits that are only hopeful.
type Driver struct {
	transport printer.Transport
	profile   *profile.Profile
	timing    Timing
	dialect   dialect

	// line is nil while the link is closed.
	line *line
	torn bool
	// shaky is whether the last exchange failed.
	shaky     bool
	questions []question
	// asked is the question that is still open, if any. An answer does not say which question it is for.
	asked *question

	proves habit
	// marks are the marks of the last transfer that have not come back, in order.
	marks    []string
	cutShort bool
}

// New does no I/O.
func New(transport printer.Transport, p *profile.Profile, timing Timing, known Memory) *Driver {
	d := &Driver{transport: transport, profile: p, timing: timing.orDefault(), dialect: dialectOf(p), torn: known.Torn}
	if p.Status == profile.StatusPoll {
		d.questions = d.dialect.questions()
		if known.Answers {
			d.questions[0].habit = present
		}
	}
	if p.Proof == profile.ProofNone || known.Proof == profile.ProofNone {
		d.proves = absent
	} else if known.Proof == p.Proof {
		d.proves = present
	}
	return d
}

// Memory returns what a later Driver should be given.
func (d *Driver) Memory() Memory {
	m := Memory{Answers: d.answers(), Torn: d.torn}
	if d.proves == present {
		m.Proof = d.profile.Proof
	} else if d.proves == absent && d.profile.Proof != profile.ProofNone {
		m.Proof = profile.ProofNone
	}
	return m
}

// Proves reports whether the printer has been saying when a job has printed.
func (d *Driver) Proves() bool { return d.proves == present }

func (d *Driver) answers() bool { return len(d.questions) > 0 && d.questions[0].habit == present }

// open connects unless the link is still open from the last visit.
func (d *Driver) open(ctx context.Context) error {
	if d.line != nil {
		return d.line.catchUp()
	}
	ctx, cancel := context.WithTimeout(ctx, d.timing.Answer)
	defer cancel()
	link, err := d.transport.Open(ctx)
	if err != nil {
		return err
	}
	d.line, d.asked = &line{link: link, hear: d.hear}, nil
	if d.torn {
		d.line.queue(render.Resync(d.profile))
	}
	return nil
}

// Release ends a visit that printed nothing.
func (d *Driver) Release(ctx context.Context) {
	_ = d.release(ctx, func(waited time.Duration) bool { return waited > d.timing.Glance }) // Nothing is at stake.
}

// release closes a link that others may be waiting for. Any other stays open: a closed serial port forgets that the
// printer has said "stop".
//
// It first waits for the printer to hang up, since an answer that met a closed socket would reset the connection, and
// the printer would lose what it had not read yet.
func (d *Driver) release(ctx context.Context, enough func(waited time.Duration) bool) error {
	if d.line == nil || !d.line.shared() {
		return nil
	}
	defer d.Close()
	d.line.last = true
	return d.line.await(ctx, func(waited time.Duration) bool { return d.line.hungUp || enough(waited) })
}

// Close drops the link, and whatever it has not delivered.
func (d *Driver) Close() {
	if d.line != nil {
		_ = d.line.link.Close() // Nothing can be done about it.
		d.line = nil
	}
}

// hear takes the first reply from what the printer has said, and returns its length, or 0 if it is not all there.
func (d *Driver) hear(said []byte) int {
	r, n := d.dialect.scan(said)
	if r.status != nil && d.asked != nil {
		d.asked.habit, d.asked.finding, d.asked = present, d.asked.read(r.status), nil
	}
	d.prove(r)
	return n
}

var (
	errStalled  = errors.New("the printer is taking no data")
	errNoAnswer = errors.New("the printer has stopped answering")
	errHungUp   = errors.New("the printer closed the connection")
)
