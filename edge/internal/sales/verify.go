package sales

import (
	"bytes"
	"context"
	"fmt"
	"strconv"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/edge/internal/sequence"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/shared/rows"
)

// Verify checks that every order is what its events make it, that no event lacks its order, and that order and
// receipt numbers have no gaps. It returns the number of orders.
func Verify(ctx context.Context, q rows.Querier) (orders int64, err error) {
	type checked struct {
		bill
		id               int64
		openAt, paidDate any
		counts           report.Figures
	}
	var previous sequence.Number
	var events int64

	err = rows.Each(ctx, q, func(c *checked) []any {
		return append(billFields(&c.bill), &c.id, &c.openAt, &c.paidDate, &c.counts.Total, &c.counts.Tax)
	}, func(c *checked) error {
		replayed, err := replay(ctx, q, c.trail)
		if err != nil {
			return fmt.Errorf("order %s: %w", strconv.FormatInt(c.id, 10), err)
		}
		if replayed.Status != order.Open && c.Version == 0 {
			c.Order = replayed
		}
		openAt, paidDate := c.keys()
		counts := report.Of(&replayed)
		if !sameJSON(replayed, &c.Order) || strconv.FormatInt(c.id, 10) != c.ID ||
			openAt != c.openAt || paidDate != c.paidDate || counts.Total != c.counts.Total || counts.Tax != c.counts.Tax {
			return fmt.Errorf("order %s is not what the journal says it is", replayed.Number)
		}

		if previous.Date != c.number.Date || previous.Series != c.number.Series {
			previous.Count = 0
		}
		if c.number.Count != previous.Count+1 {
			return fmt.Errorf("the order before %s is missing", c.Number)
		}
		previous, orders, events = c.number, orders+1, events+int64(len(c.trail))
		return nil
	}, `SELECT `+billColumns+`, id, open_at, paid_date, total, tax FROM orders ORDER BY business_date, series, count`)
	if err != nil {
		return 0, err
	}

	type tally struct{ events, receipts, paid int64 }
	t, _, err := rows.One(ctx, q, func(t *tally) []any { return []any{&t.events, &t.receipts, &t.paid} }, `SELECT
		(SELECT count(*) FROM journal WHERE type GLOB 'order.*'),
		(SELECT coalesce(sum(value), 0) FROM counters WHERE name GLOB 'receipts*'),
		(SELECT count(*) FROM orders WHERE paid_date IS NOT NULL)`)
	switch {
	case err != nil:
	case t.events != events:
		err = fmt.Errorf("the journal has %d order events, but the orders account for %d", t.events, events)
	case t.receipts != t.paid:
		err = fmt.Errorf("%d receipt numbers were given for %d paid orders", t.receipts, t.paid)
	}
	return orders, err
}

func sameJSON(a, b any) bool {
	x, errX := json.Marshal(a)
	y, errY := json.Marshal(b)
	return errX == nil && errY == nil && bytes.Equal(x, y)
}
