package bills

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/tillbox/tillbox/edge/internal/sequence"
	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/rows"
)

// Spell returns an order's number, and the end of it by which the guest is called.
func Spell(n sequence.Number) (number, call string) {
	call = fmt.Sprintf("%03d%s", n.Count, n.Series)
	return strings.ReplaceAll(string(n.Date), "-", "") + call, call
}

// LastCount is the sequence.LastFunc of orders.
func LastCount(ctx context.Context, q rows.Querier, date calendar.Date, series string) (int64, error) {
	count, _, err := rows.One(ctx, q, rows.Value[int64],
		`SELECT count FROM orders WHERE business_date = ? AND series = ? ORDER BY count DESC LIMIT 1`, string(date), series)
	return count, err
}

// LastReceipt returns the latest receipt number, or "". The journal is its only record, which saves each sale a page.
func LastReceipt(ctx context.Context, q rows.Querier) (string, error) {
	receipt, _, err := rows.One(ctx, q, rows.Value[string], `SELECT CAST(payload AS TEXT) ->> '$.settled.receipt' AS receipt
		FROM journal WHERE type GLOB 'order.*' AND receipt IS NOT NULL ORDER BY pos DESC LIMIT 1`)
	return receipt, err
}

// NextReceipt returns the receipt number after last. Each series counts from 1.
func NextReceipt(last, series string) string {
	n, err := strconv.ParseInt(strings.TrimSuffix(last, series), 10, 64)
	if err != nil || !strings.HasSuffix(last, series) {
		n = 0
	}
	return fmt.Sprintf("%06d%s", n+1, series)
}
