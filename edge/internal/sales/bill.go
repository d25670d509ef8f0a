package sales

import (
	"cmp"
	"context"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/sequence"
	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/shared/rows"
)

// bill is a row of the orders table.
type bill struct {
	order.Order
	number sequence.Number
	// trail holds the journal position of each version's event.
	trail []int64
}

const billColumns = `coalesce(document, 'null'), trail, business_date, series, count`

func billFields(b *bill) []any {
	return []any{rows.JSON(&b.Order), rows.JSON(&b.trail), &b.number.Date, &b.number.Series, &b.number.Count}
}

// load returns the bills that a clause selects. A closed one has no document, and is folded from the journal.
func load(ctx context.Context, q rows.Querier, clause string, args ...any) ([]bill, error) {
	bills, err := rows.All(ctx, q, billFields, `SELECT `+billColumns+` FROM orders `+clause, args...)
	for i := 0; i < len(bills) && err == nil; i++ {
		if b := &bills[i]; b.Version == 0 {
			b.Order, err = replay(ctx, q, b.trail)
		}
	}
	return bills, err
}

// finder loads the bill that a command is about.
type finder func(context.Context, rows.Querier) (*bill, error)

func byID(id string) finder {
	return func(ctx context.Context, q rows.Querier) (*bill, error) {
		bills, err := load(ctx, q, `WHERE id = ?`, id)
		if len(bills) == 0 {
			return &bill{}, cmp.Or[error](err, problem.NotFound("no_such_order", "There is no order %.40q.", id))
		}
		return &bills[0], err
	}
}

// atTable finds a table's open bill. With none, or with no table, it gives one that is yet to be opened.
func atTable(table string) finder {
	return func(ctx context.Context, q rows.Querier) (*bill, error) {
		if table == "" {
			return &bill{}, nil
		}
		bills, err := load(ctx, q, `WHERE open_at = ?`, table)
		if len(bills) == 0 {
			return &bill{}, err
		}
		return &bills[0], err
	}
}

// keys are the columns by which a bill is found while it is open, and once it is paid. The other is NULL.
func (b *bill) keys() (openAt, paidDate any) {
	if b.Status == order.Open {
		return b.Table, nil
	}
	return nil, string(b.PaidDate)
}

func (b *bill) save(tx *journal.Tx) error {
	var document any
	trail, err := json.Marshal(b.trail)
	if err == nil && b.Status == order.Open {
		document, err = json.Marshal(&b.Order)
	}
	if err != nil {
		return err
	}
	openAt, paidDate := b.keys()
	counts := report.Of(&b.Order)
	if b.Version == 1 {
		return tx.Exec(`INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`, b.ID, string(b.number.Date), b.number.Series, b.number.Count,
			openAt, paidDate, int64(counts.Total), int64(counts.Tax), trail, document)
	}
	return tx.Exec(`UPDATE orders SET open_at = ?, paid_date = ?, total = ?, tax = ?, trail = ?, document = ? WHERE id = ?`,
		openAt, paidDate, int64(counts.Total), int64(counts.Tax), trail, document, b.ID)
}

// replay folds the events at these journal positions.
func replay(ctx context.Context, q rows.Querier, trail []int64) (o order.Order, err error) {
	for _, pos := range trail {
		entry, err := journal.EntryAt(ctx, q, pos)
		if err != nil {
			return o, err
		}
		if o, err = order.Fold(o, &entry); err != nil {
			return o, err
		}
	}
	return o, nil
}

// LastCount is the sequence.LastFunc of orders.
func LastCount(ctx context.Context, q rows.Querier, date calendar.Date, series string) (int64, error) {
	count, _, err := rows.One(ctx, q, rows.Value[int64],
		`SELECT count FROM orders WHERE business_date = ? AND series = ? ORDER BY count DESC LIMIT 1`, string(date), series)
	return count, err
}

// Any reports whether an order has ever been opened.
func Any(ctx context.Context, q rows.Querier) (bool, error) {
	_, found, err := rows.One(ctx, q, rows.Value[int64], `SELECT id FROM orders LIMIT 1`)
	return found, err
}
