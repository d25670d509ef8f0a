package spool

import (
	"context"

	"github.com/tillbox/tillbox/edge/internal/driver"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/rows"
)

// recall returns what was learnt of a device. Without it, a printer that had hung would pass, after a restart, for
// one that never answers, and be sent its whole queue.
func recall(ctx context.Context, q rows.Querier, device string) (driver.Memory, error) {
	m, _, err := rows.One(ctx, q, func(m *driver.Memory) []any { return []any{&m.Answers, &m.Torn} },
		`SELECT answers, torn FROM print_devices WHERE device = ?`, device)
	return m, err
}

func remember(tx *journal.Tx, device string, m driver.Memory) error {
	return tx.Exec(`INSERT OR REPLACE INTO print_devices VALUES (?, ?, ?)`, device, m.Answers, m.Torn)
}

func forgetAnswers(tx *journal.Tx, device string) error {
	return tx.Exec(`UPDATE print_devices SET answers = 0 WHERE device = ?`, device)
}
