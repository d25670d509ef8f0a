package ingest

import (
	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/rows"
)

// assemble keeps a part of the entry after a cursor, and returns that entry once it is whole. Parts wait in the
// database, so that they take no memory and a poor link goes on where it broke off.
func (o *outcome) assemble(tx *database.Tx, u *link.Upload, after event.Cursor) ([]event.Entry, error) {
	part, store, have := u.Part, o.store, &o.confirmation.PartBytes
	if part.Of.Epoch != after.Epoch || part.Of.Seq != after.Seq+1 {
		return nil, nil
	}
	if part.TotalBytes > link.MaxEntryBytes {
		o.confirmation.Broken = true
		return nil, nil
	}

	err := tx.Exec(`DELETE FROM parts WHERE store = $1 AND hash <> $2`, store.ID, part.Of.Hash[:])
	if err != nil {
		return nil, err
	}
	*have, _, err = rows.One(tx.Context(), tx, rows.Value[int], `SELECT coalesce(sum(length(data)), 0) FROM parts WHERE store = $1`, store.ID)
	if err != nil || part.StartBytes != *have || len(u.Data) == 0 {
		return nil, err
	}
	if *have += len(u.Data); *have < part.TotalBytes {
		return nil, tx.Exec(`INSERT INTO parts VALUES ($1, $2, $3, $4, $5)`, store.Tenant, store.ID, part.Of.Hash[:], int64(part.StartBytes), u.Data)
	}

	whole := make([]byte, 0, *have)
	err = rows.Each(tx.Context(), tx, rows.Value[[]byte], func(data *[]byte) error { whole = append(whole, *data...); return nil },
		`SELECT data FROM parts WHERE store = $1 ORDER BY start_bytes`, store.ID)
	if err != nil {
		return nil, err
	}
	entries, malformed := link.ReadEntries(append(whole, u.Data...))
	*have, o.confirmation.Broken = 0, malformed != nil
	return entries, tx.Exec(`DELETE FROM parts WHERE store = $1`, store.ID)
}
