package ingest

import (
	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/rows"
)

// assemble keeps a part of the entry that follows an upload's After, and returns that entry once it is whole. Parts
// wait in the database, so that they take no memory and a poor link goes on where it broke off.
func (o *outcome) assemble(tx *database.Tx, u *link.Upload) ([]event.Entry, error) {
	part, store, have := u.Part, o.store, &o.confirmation.PartBytes
	if part.Of.Epoch != u.After.Epoch || part.Of.Seq != u.After.Seq+1 {
		return nil, nil
	}
	if part.TotalBytes > link.MaxEntryBytes {
		o.confirmation.Broken = true
		return nil, nil
	}

	sender, hash := int64(u.Heads[len(u.Heads)-1].Epoch), part.Of.Hash[:]
	err := tx.Exec(`DELETE FROM parts WHERE store = $1 AND sender = $2 AND hash <> $3`, store.ID, sender, hash)
	if err != nil {
		return nil, err
	}
	*have, _, err = rows.One(tx.Context(), tx, rows.Value[int],
		`SELECT coalesce(sum(length(data)), 0) FROM parts WHERE store = $1 AND sender = $2`, store.ID, sender)
	if err != nil || part.StartBytes != *have || len(u.Data) == 0 {
		return nil, err
	}
	if *have += len(u.Data); *have < part.TotalBytes {
		return nil, tx.Exec(`INSERT INTO parts VALUES ($1, $2, $3, $4, $5, $6)`, store.Tenant, store.ID, sender, hash, int64(part.StartBytes), u.Data)
	}

	whole := make([]byte, 0, *have)
	err = rows.Each(tx.Context(), tx, rows.Value[[]byte], func(data *[]byte) error { whole = append(whole, *data...); return nil },
		`SELECT data FROM parts WHERE store = $1 AND sender = $2 ORDER BY start_bytes`, store.ID, sender)
	if err != nil {
		return nil, err
	}
	entries, malformed := link.ReadEntries(append(whole, u.Data...))
	*have, o.confirmation.Broken = 0, malformed != nil
	return entries, tx.Exec(`DELETE FROM parts WHERE store = $1 AND hash = $2`, store.ID, hash)
}
