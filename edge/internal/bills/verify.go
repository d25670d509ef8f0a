package bills

import (
	"context"
	"fmt"
	"reflect"

	"github.com/tillbox/tillbox/edge/internal/sequence"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/rows"
)

// Verify checks that every order is what its events make it, that no event lacks its order, and that order and
// receipt numbers have no gaps. It returns the number of orders.
func Verify(ctx context.Context, q rows.Querier) (orders int64, err error) {
	type row struct {
		id    string
		place sequence.Number
		trail []int64
		columns
	}
	var previous sequence.Number
	var events int64

	err = rows.Each(ctx, q, func(r *row) []any {
		return []any{&r.id, &r.place.Date, &r.place.Series, &r.place.Count, rows.JSON(&r.trail), &r.openAt, &r.words, &r.summary, &r.document}
	}, func(r *row) error {
		number, _ := Spell(r.place)
		replayed, err := Replay(ctx, q, r.trail, nil)
		if err != nil {
			return fmt.Errorf("order %s: %w", number, err)
		}
		if want, err := columnsOf(replayed); err != nil || replayed.ID != r.id || replayed.Number != number || !sameColumns(r.columns, want) {
			return fmt.Errorf("order %s is not what the journal says it is", number)
		}
		if previous.Date != r.place.Date || previous.Series != r.place.Series {
			previous.Count = 0
		}
		if r.place.Count != previous.Count+1 {
			return fmt.Errorf("the order before %s is missing", number)
		}
		previous, orders, events = r.place, orders+1, events+int64(len(r.trail))
		return nil
	}, `SELECT id, business_date, series, count, trail, open_at, words, summary, document FROM orders ORDER BY business_date, series, count`)
	if err != nil {
		return 0, err
	}
	return orders, verifyEvents(ctx, q, events)
}

// sameColumns compares documents by what they say, since an earlier release may have spelt them otherwise.
func sameColumns(a, b columns) bool {
	return a.openAt == b.openAt && a.words == b.words && sameJSON[Summary](a.summary, b.summary) && sameJSON[order.Order](a.document, b.document)
}

func sameJSON[T any](a, b any) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	var x, y T
	return rows.JSON(&x).Scan(a) == nil && rows.JSON(&y).Scan(b) == nil && reflect.DeepEqual(x, y)
}

func verifyEvents(ctx context.Context, q rows.Querier, accounted int64) error {
	type row struct{ receipt, series string }
	var events int64
	var last string
	err := rows.Each(ctx, q, func(r *row) []any { return []any{&r.receipt, &r.series} }, func(r *row) error {
		if events++; r.receipt == "" {
			return nil
		}
		if want := NextReceipt(last, r.series); r.receipt != want {
			return fmt.Errorf("receipt %s stands where %s should", r.receipt, want)
		}
		last = r.receipt
		return nil
	}, `SELECT coalesce(CAST(payload AS TEXT) ->> '$.settled.receipt', ''), (SELECT series FROM epochs WHERE id = epoch)
		FROM journal WHERE type GLOB 'order.*' ORDER BY pos`)
	if err == nil && events != accounted {
		err = fmt.Errorf("the journal has %d order events, but the orders account for %d", events, accounted)
	}
	return err
}
