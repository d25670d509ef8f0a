package spool

import (
	"context"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/driver"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/rows"
)

// recall returns what was learnt of a device. Without it, a printer that had hung would pass, after a restart, for
// one that never answers, and be sent its whole queue.
func recall(ctx context.Context, q rows.Querier, device string) (driver.Memory, error) {
	m, _, err := rows.One(ctx, q, func(m *driver.Memory) []any { return []any{&m.Answers, &m.Proof, &m.Torn} },
		`SELECT answers, proof, torn FROM print_devices WHERE device = ?`, device)
	return m, err
}

// remember stores what the driver knows. sending means that a transfer is about to begin.
func (w *worker) remember(tx *journal.Tx, sending bool) error {
	if w.driver == nil {
		return nil
	}
	m := w.driver.Memory()
	m.Torn = m.Torn || sending
	tx.OnCommit(func() { w.stored = m })
	if !slices.Contains(w.spool.planIn(tx).workers, w) {
		// Its last transfer must not bring back what removing the printer forgot.
		return tx.Exec(`UPDATE print_devices SET torn = ? WHERE device = ?`, m.Torn, w.name)
	}
	return tx.Exec(`INSERT OR REPLACE INTO print_devices VALUES (?, ?, ?, ?)`, w.name, m.Answers, string(m.Proof), m.Torn)
}

// rememberNews stores what a check has learnt, if anything.
func (w *worker) rememberNews(ctx context.Context) {
	if w.driver == nil || w.driver.Memory() == w.stored {
		return
	}
	// The next check tries again, so a full disk does not keep the printer from being watched.
	if err := w.spool.cfg.Journal.Run(context.WithoutCancel(ctx), func(tx *journal.Tx) error { return w.remember(tx, false) }); err != nil {
		w.spool.cfg.Log.Error("cannot store what a printer answers", "printer", w.url, "error", err)
	}
}

// forgetRemoved forgets the habits of each printer of old that no station has now, since another unit may take its address.
func (s *Spool) forgetRemoved(tx *journal.Tx, old *plan) error {
	for _, w := range old.workers {
		if slices.ContainsFunc(s.planIn(tx).workers, w.sharesDevice) {
			continue
		}
		if err := tx.Exec(`UPDATE print_devices SET answers = 0, proof = '' WHERE device = ?`, w.name); err != nil {
			return err
		}
	}
	return nil
}
