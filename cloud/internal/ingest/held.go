package ingest

import (
	"context"
	"fmt"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/cloud/internal/fleet"
	"github.com/tillbox/tillbox/shared/rows"
)

// retryPage is how many held entries are tried in one transaction.
const retryPage = 512

var (
	insertHeld = database.NewBulk(`INSERT INTO held VALUES ...`, `($1, $2, ?, ?, ?, ?, ?)`)
	selectHeld = database.NewBulk(`SELECT subject FROM held WHERE store = $1 AND subject IN (...) GROUP BY subject HAVING min(pos) < $2`, `?`)
)

// heldEntry is an entry that is stored, and has not been applied.
type heldEntry struct {
	*arrival
	reason string
}

func hold(tx *database.Tx, store fleet.Ref, held []heldEntry) error {
	values := make([][]any, len(held))
	for i, h := range held {
		values[i] = []any{h.pos, int64(h.Epoch), h.Seq, []byte(h.Subject), h.reason}
	}
	if err := tx.ExecBulk(insertHeld, values, store.Tenant, store.ID); err != nil {
		return err
	}
	return fleet.AddHeld(tx, store, len(held))
}

// eachHeldSubject visits those of the subjects that have an entry held from before pos.
func eachHeldSubject(tx *database.Tx, store fleet.Ref, subjects [][]any, pos int64, visit func(subject string)) error {
	return database.EachBulk(tx, rows.Value[[]byte], func(subject *[]byte) error { visit(string(*subject)); return nil },
		selectHeld, subjects, store.ID, pos)
}

// RetryHeld tries every held entry again, in the order in which they came. This may be the release that can read them.
func (in *Ingest) RetryHeld(ctx context.Context) error {
	stores, err := rows.All(ctx, in.cfg.DB.Readers, fleet.RefFields, `SELECT DISTINCT tenant, store FROM held`)
	if err != nil {
		return err
	}
	for _, store := range stores {
		for after, more := int64(0), true; more; {
			err := in.cfg.DB.Write(ctx, func(tx *database.Tx) (err error) {
				after, more, err = retry(tx, store, after)
				return err
			})
			if err != nil {
				return fmt.Errorf("retry the held entries of a store of %q: %w", store.Tenant, err)
			}
		}
	}
	return nil
}

// retry takes the next page of a store's held entries as if they had just come, and returns the last one's pos.
func retry(tx *database.Tx, store fleet.Ref, after int64) (last int64, more bool, err error) {
	page, err := rows.All(tx.Context(), tx, func(a *arrival) []any {
		return []any{&a.pos, &a.Epoch, &a.Seq, &a.AtMillis, &a.Actor, &a.Type, &a.Version, &a.Subject, &a.Payload}
	}, `SELECT pos, epoch, seq, at_ms, actor, type, version, entries.subject, payload
		FROM held JOIN entries USING (store, epoch, seq) WHERE store = $1 AND pos > $2 ORDER BY pos LIMIT $3`, store.ID, after, retryPage)
	if err != nil || len(page) == 0 {
		return 0, false, err
	}
	last = page[len(page)-1].pos

	taken, err := tx.Try(`DELETE FROM held WHERE store = $1 AND pos > $2 AND pos <= $3`, store.ID, after, last)
	if err != nil || !taken {
		return 0, false, err
	}
	if err := fleet.AddHeld(tx, store, -len(page)); err != nil {
		return 0, false, err
	}
	_, err = apply(tx, store, page)
	return last, true, err
}
