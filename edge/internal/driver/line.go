package driver

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/tillbox/tillbox/edge/internal/printer"
)

const (
	// tick is how often a wait looks at what no kernel announces, such as how much has been delivered.
	tick = 5 * time.Millisecond
	// maxReplyBytes is longer than any reply. So much without an end is noise.
	maxReplyBytes = 256
	maxStaleReads = 16
)

// line moves bytes both ways over a link, but only while something awaits it.
type line struct {
	link printer.Link
	// hear is the one reader of all that the printer says.
	hear func(said []byte) (n int)

	// outbox has the bytes from written to queued. Its pieces are never joined, so a link's progress shows for each.
	outbox          [][]byte
	queued, written int
	// last means that this visit will queue nothing more.
	last, halfClosed bool

	inbox  []byte
	hungUp bool
}

func (l *line) shared() bool {
	_, ok := l.link.(printer.SharedLink)
	return ok
}

func (l *line) queue(data []byte) {
	if len(data) > 0 {
		l.outbox, l.queued = append(l.outbox, data), l.queued+len(data)
	}
}

// withdraw takes back the pieces that were queued after a point that has not been written yet.
func (l *line) withdraw(point int) {
	for l.queued > point {
		end := len(l.outbox) - 1
		l.outbox, l.queued = l.outbox[:end], l.queued-len(l.outbox[end])
	}
}

// await keeps the bytes moving until done.
func (l *line) await(ctx context.Context, done func(waited time.Duration) bool) error {
	for start := time.Now(); ctx.Err() == nil; {
		if err := l.push(); err != nil || done(time.Since(start)) {
			return err
		}
		if _, err := l.pull(tick); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// deliver waits until the printer has every byte. watch is told how many it has and for how long it has taken none,
// and can end the wait with an error.
func (l *line) deliver(ctx context.Context, watch func(delivered int, stalled time.Duration) error) (err error) {
	var most int
	var progressed time.Duration
	broke := l.await(ctx, func(waited time.Duration) bool {
		var left int
		if left, err = l.link.Undelivered(); err != nil || l.written-left == l.queued {
			return true
		}
		if l.written-left > most {
			most, progressed = l.written-left, waited
		}
		err = watch(most, waited-progressed)
		return err != nil
	})
	return errors.Join(broke, err)
}

func (l *line) push() error {
	for len(l.outbox) > 0 {
		n, err := l.link.Write(l.outbox[0])
		if l.written += n; n == 0 || err != nil {
			return err
		}
		if l.outbox[0] = l.outbox[0][n:]; len(l.outbox[0]) == 0 {
			l.outbox = l.outbox[1:]
		}
	}
	if shared, ok := l.link.(printer.SharedLink); ok && l.last && !l.halfClosed {
		l.halfClosed = true
		return shared.CloseWrite()
	}
	return nil
}

func (l *line) pull(wait time.Duration) (int, error) {
	if l.hungUp {
		time.Sleep(wait) // A read would no longer wait.
		return 0, nil
	}
	var buf [maxReplyBytes]byte
	n, err := l.link.Read(buf[:], wait)
	for l.inbox = append(l.inbox, buf[:n]...); len(l.inbox) > 0; {
		heard := l.hear(l.inbox)
		if heard == 0 && len(l.inbox) < maxReplyBytes {
			break
		}
		l.inbox = l.inbox[max(heard, 1):]
	}
	if l.hungUp = errors.Is(err, io.EOF); l.hungUp {
		return n, nil
	}
	return n, err
}

// catchUp hears what the printer said between visits, so that none of it passes for the reply to something new.
func (l *line) catchUp() error {
	defer func() { l.inbox = nil }()
	for range maxStaleReads {
		if n, err := l.pull(0); n == 0 || err != nil {
			return err
		}
	}
	return nil
}
