package ingest

import (
	"errors"
	"time"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/cloud/internal/fleet"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/rows"
)

// maxEpochs bounds the work that one upload can ask for. A box starts an epoch only when it is restored.
const maxEpochs = 500

// outcome is what became of an upload.
type outcome struct {
	// known is false if the box is no store's. Then nothing was done.
	known        bool
	store        fleet.Ref
	confirmation link.Confirmation
	stored       []event.Entry
	held         []heldEntry
}

// receive takes what is new in an upload, and works out the answer.
func receive(tx *database.Tx, j *job, now time.Time) (o outcome, err error) {
	if o.store, o.known, err = fleet.StoreOf(tx.Context(), tx, j.box); err != nil || !o.known {
		return o, err
	}
	u := &j.upload
	o.confirmation = link.Confirmation{To: j.box.String(), Nonce: u.Nonce}
	cursors, err := readCursors(tx, o.store)
	if err != nil {
		return o, err
	}

	// A batch that lay in the stream while the database went back must not overtake an earlier epoch.
	if after, behind := cursors.Next(u.Heads); behind {
		if err := o.extend(tx, j, cursors, after); err != nil {
			return o, err
		}
	}
	if len(o.stored) > 0 {
		cursors = append(link.Cursors{o.stored[len(o.stored)-1].Cursor()}, cursors...)
	}

	if o.confirmation.Cursors, err = answerHeads(tx, o.store, u.Heads, cursors); err != nil {
		return o, err
	}
	return o, fleet.NoteContact(tx, o.store, fleet.Contact{
		At: now, Today: u.Today, Currency: u.Currency, Backlog: cursors.Backlog(u.Heads), Diverged: u.Diverged || o.confirmation.Broken,
	})
}

// extend stores and applies as much of an upload as continues the chain from a cursor.
func (o *outcome) extend(tx *database.Tx, j *job, cursors link.Cursors, after event.Cursor) (err error) {
	entries := j.entries
	if j.upload.Part != nil {
		if entries, err = o.assemble(tx, &j.upload, after); err != nil {
			return err
		}
	}
	stored, broken := continuation(after, entries)
	o.stored, o.confirmation.Broken = stored, o.confirmation.Broken || broken
	if len(stored) == 0 {
		return nil
	}

	if err := moveCursor(tx, o.store, after, stored[len(stored)-1].Cursor()); err != nil {
		return err
	}
	if err := storeEntries(tx, o.store, stored); err != nil {
		return err
	}
	var pos int64
	for _, c := range cursors {
		pos += c.Seq
	}
	arrivals := make([]arrival, len(stored))
	for i := range stored {
		arrivals[i] = arrival{pos + int64(i) + 1, stored[i]}
	}
	o.held, err = apply(tx, o.store, arrivals)
	return err
}

// continuation returns the run of entries that follows a cursor. It is empty if they all lie before the cursor, or
// after a gap. broken means that the run ends at an entry which should have been next, and whose hash does not fit.
func continuation(at event.Cursor, entries []event.Entry) (run []event.Entry, broken bool) {
	for len(entries) > 0 && entries[0].Seq <= at.Seq {
		entries = entries[1:]
	}
	for i := range entries {
		e := &entries[i]
		if !at.Precedes(e) {
			return entries[:i], e.Epoch == at.Epoch && e.Seq == at.Seq+1
		}
		at = e.Cursor()
	}
	return entries, false
}

func cursorFields(c *event.Cursor) []any { return []any{&c.Epoch, &c.Seq, rows.Bytes(c.Hash[:])} }

func readCursors(tx *database.Tx, store fleet.Ref) (link.Cursors, error) {
	return rows.All(tx.Context(), tx, cursorFields, `SELECT epoch, seq, hash FROM cursors WHERE store = $1`, store.ID)
}

func moveCursor(tx *database.Tx, store fleet.Ref, from, to event.Cursor) error {
	moved, err := tx.Try(`INSERT INTO cursors VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (store, epoch) DO UPDATE SET seq = excluded.seq, hash = excluded.hash WHERE cursors.seq = $6`,
		store.Tenant, store.ID, int64(to.Epoch), to.Seq, to.Hash[:], from.Seq)
	if err == nil && !moved {
		return errors.New("another process moved the store's cursor")
	}
	return err
}

// answerHeads returns the cursors of a link.Confirmation.
func answerHeads(tx *database.Tx, store fleet.Ref, heads, cursors link.Cursors) (answer link.Cursors, err error) {
	for i, head := range heads {
		cursor := cursors.In(head.Epoch)
		if ended := i < len(heads)-1; ended && cursor.Seq > head.Seq {
			cursor, _, err = rows.One(tx.Context(), tx, cursorFields,
				`SELECT epoch, seq, hash FROM entries WHERE store = $1 AND epoch = $2 AND seq = $3`, store.ID, int64(head.Epoch), head.Seq)
			if err != nil {
				return nil, err
			}
		}
		answer = append(answer, cursor)
	}
	return answer, nil
}

var insertEntries = database.NewBulk(`INSERT INTO entries VALUES ...`, `($1, $2, $3, ?, ?, ?, ?, ?, ?, ?, ?)`)

// storeEntries takes entries of one epoch.
func storeEntries(tx *database.Tx, store fleet.Ref, entries []event.Entry) error {
	values := make([][]any, len(entries))
	for i := range entries {
		e := &entries[i]
		values[i] = []any{e.Seq, e.AtMillis, e.Actor, e.Type, int64(e.Version), []byte(e.Subject), e.Payload, e.Hash[:]}
	}
	return tx.ExecBulk(insertEntries, values, store.Tenant, store.ID, int64(entries[0].Epoch))
}
