package uplink

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/link"
)

// gatherInterval is the least time between two batches, unless the box is catching up. A lone sale goes at once;
// in a rush, many share one signature here and one commit at HQ.
const gatherInterval = 80 * time.Millisecond

// converse sends one upload at a time, each from where HQ last said that it was, until the connection fails.
func (u *Uplink) converse(conn *link.Conn, commits <-chan struct{}) error {
	ctx, last := conn.Context(), u.snapshot()
	packer := packer{journal: u.cfg.Journal}
	var (
		// agreed is whether HQ has said, on this connection, that its copy is a prefix of the journal.
		agreed bool
		// stuck is whether HQ turns down the next entry, which must have been damaged on the box's disk.
		stuck bool
	)
	for {
		heads, err := u.cfg.Journal.Heads(ctx)
		if err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
		upload := link.Upload{Today: u.cfg.Today(), Currency: u.cfg.Currency(), Heads: heads, Diverged: last.Diverged}
		if agreed {
			if err := packer.pack(ctx, &upload, last.Confirmed); err != nil {
				return err
			}
		}
		sent := time.Now()
		answer, err := conn.Send(upload)
		if err != nil {
			return err
		}
		packer.partBytes = answer.PartBytes

		var confirmed link.Cursors
		if confirmed, agreed, err = u.compare(ctx, heads, answer.Cursors, last.Confirmed); err != nil {
			return err
		}
		stuck = answer.Broken || stuck && slices.Equal(confirmed, last.Confirmed)
		last = standing{progress{Confirmed: confirmed, Contact: u.now(), Diverged: !agreed || stuck}, Online}
		u.update(func(s *standing) { *s = last })

		switch {
		case last.Diverged && !upload.Diverged:
			u.cfg.Log.Error("HQ's copy of the journal differs from the box's; sales are kept here, and no more are sent")
		case last.Diverged:
			sleepUntil(ctx, sent.Add(link.HeartbeatInterval))
		case !upload.Diverged && confirmed.Backlog(heads) == 0:
			sleepUntil(ctx, sent.Add(gatherInterval))
			u.awaitEntries(ctx, commits, confirmed, sent.Add(link.HeartbeatInterval))
		}
	}
}

// compare checks HQ's cursors against the journal. Where one is not a place in it, the earlier cursor stands.
func (u *Uplink) compare(ctx context.Context, heads, theirs, earlier link.Cursors) (confirmed link.Cursors, agreed bool, err error) {
	agreed = true
	for _, head := range heads {
		cursor := theirs.In(head.Epoch)
		ours, err := u.holds(ctx, head, cursor)
		if err != nil {
			return nil, false, err
		}
		if !ours {
			cursor, agreed = earlier.In(head.Epoch), false
		}
		confirmed = append(confirmed, cursor)
	}
	return confirmed, agreed, nil
}

// holds reports whether a cursor is a place in the epoch that ends at head.
func (u *Uplink) holds(ctx context.Context, head, cursor event.Cursor) (bool, error) {
	if cursor.Seq == 0 || cursor.Seq >= head.Seq {
		return cursor.Seq == 0 || cursor == head, nil
	}
	entries, err := u.cfg.Journal.Entries(ctx, cursor.Epoch, cursor.Seq, 1)
	return len(entries) == 1 && entries[0].Cursor() == cursor, err
}

// awaitEntries returns when there is something to send, or a heartbeat is due. Not every commit adds an entry.
func (u *Uplink) awaitEntries(ctx context.Context, commits <-chan struct{}, confirmed link.Cursors, due time.Time) {
	heartbeat := time.After(time.Until(due))
	for {
		select {
		case <-ctx.Done():
			return
		case <-heartbeat:
			return
		case <-commits:
		}
		if heads, err := u.cfg.Journal.Heads(ctx); err != nil || confirmed.Backlog(heads) > 0 {
			return
		}
	}
}
