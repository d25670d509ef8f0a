package uplink

import (
	"context"
	"fmt"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/link"
)

// leaveSharedEpoch begins an epoch if another copy of the box has written in the live one, and so has given the numbers
// that this copy would give next. Nobody else knows the new epoch, so it happens once for each copy, even if both live on.
func (u *Uplink) leaveSharedEpoch(ctx context.Context, heads link.Cursors, answer link.Confirmation) (left bool, err error) {
	live := heads[len(heads)-1]
	theirs := answer.Cursors.In(live.Epoch)
	if ours, err := u.holds(ctx, live, theirs); err != nil || ours && !answer.Overtaken {
		return false, err
	}
	u.cfg.Log.Error("HQ holds entries that this box lacks, so it has gone back or been cloned; numbers now carry a new series")
	return true, u.cfg.Journal.Run(ctx, func(tx *journal.Tx) error {
		if err := tx.BeginEpoch("forked"); err != nil {
			return err
		}
		alarmed := u.snapshot().progress
		alarmed.ForkedAt = u.now()
		tx.OnCommit(func() { u.update(func(s *standing) { s.progress = alarmed }) })
		if err := u.saved.Save(tx, alarmed); err != nil {
			return err
		}
		return tx.Append(link.Forked, "link", struct {
			Epoch event.Epoch `json:"epoch,string"`
		}{live.Epoch})
	})
}

// lastShared turns HQ's answer to an upload into places in this journal.
func (u *Uplink) lastShared(conn *link.Conn, upload link.Upload, theirs link.Cursors) (shared link.Cursors, err error) {
	for _, head := range upload.Heads {
		cursor := theirs.In(head.Epoch)
		ours, err := u.holds(conn.Context(), head, cursor)
		if err == nil && !ours {
			cursor, err = u.bisect(conn, upload, head)
		}
		if err != nil {
			return nil, err
		}
		shared = append(shared, cursor)
	}
	return shared, nil
}

// bisect finds the last entry of an epoch that HQ has too, given that it lacks the head. A hash covers all before it,
// so a million entries take 20 questions.
func (u *Uplink) bisect(conn *link.Conn, question link.Upload, head event.Cursor) (shared event.Cursor, err error) {
	shared, question.Data, question.Part = event.Cursor{Epoch: head.Epoch}, nil, nil
	for lacked := head.Seq; shared.Seq+1 < lacked; {
		if question.After, err = u.cursorAt(conn.Context(), head.Epoch, (shared.Seq+lacked)/2); err != nil {
			return shared, err
		}
		answer, err := conn.Send(question)
		if err != nil {
			return shared, err
		}
		if answer.Cursors.In(head.Epoch) == question.After {
			shared = question.After
		} else {
			lacked = question.After.Seq
		}
	}
	return shared, nil
}

// holds reports whether a cursor is a place in the epoch that ends at head.
func (u *Uplink) holds(ctx context.Context, head, cursor event.Cursor) (bool, error) {
	if cursor.Seq == 0 || cursor.Seq >= head.Seq {
		return cursor.Seq == 0 || cursor == head, nil
	}
	own, err := u.cursorAt(ctx, cursor.Epoch, cursor.Seq)
	return own == cursor, err
}

func (u *Uplink) cursorAt(ctx context.Context, epoch event.Epoch, seq int64) (event.Cursor, error) {
	entries, err := u.cfg.Journal.Entries(ctx, epoch, seq, 1)
	if err != nil {
		return event.Cursor{}, err
	}
	if len(entries) == 0 {
		return event.Cursor{}, fmt.Errorf("the journal lacks entry %d of epoch %d; run tillbox verify", seq, epoch)
	}
	return entries[0].Cursor(), nil
}
