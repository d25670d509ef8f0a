// Package bills stores orders, and reads them and their history back.
package bills

import (
	"cmp"
	"context"
	"strings"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/sequence"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/rows"
)

// Bill is a row of the orders table.
type Bill struct {
	*order.Order
	Place sequence.Number
	// Trail holds the journal position of each version's event.
	Trail []int64
}

// New returns a bill that is yet to be opened.
func New() *Bill { return &Bill{Order: &order.Order{}} }

const billColumns = `coalesce(document, 'null'), trail, business_date, series, count`

func billFields(b *Bill) []any {
	return []any{rows.JSON(&b.Order), rows.JSON(&b.Trail), &b.Place.Date, &b.Place.Series, &b.Place.Count}
}

// load returns the bills that a clause selects. A closed one has no document, and is folded from the journal.
func load(ctx context.Context, q rows.Querier, clause string, args ...any) ([]Bill, error) {
	bills, err := rows.All(ctx, q, billFields, `SELECT `+billColumns+` FROM orders `+clause, args...)
	for i := 0; i < len(bills) && err == nil; i++ {
		if b := &bills[i]; b.Order == nil {
			b.Order, err = Replay(ctx, q, b.Trail, nil)
		}
	}
	return bills, err
}

// ByID loads a bill, or refuses.
func ByID(ctx context.Context, q rows.Querier, id string) (*Bill, error) {
	bills, err := load(ctx, q, `WHERE id = ?`, id)
	if err != nil || len(bills) == 0 {
		return nil, cmp.Or[error](err, problem.NotFound("no_such_order", "There is no order %.40q.", id))
	}
	return &bills[0], nil
}

// AtTable loads the bill that a table's orders join. With none, or with no table, it returns a New one.
func AtTable(ctx context.Context, q rows.Querier, table string) (*Bill, error) {
	if table == "" {
		return New(), nil
	}
	bills, err := load(ctx, q, `WHERE open_at = ?`, table)
	for i := range bills {
		if err == nil && !bills[i].Apart {
			return &bills[i], nil
		}
	}
	return New(), err
}

// columns are those that change with the order.
type columns struct {
	openAt            any
	words             string
	summary, document any
}

func columnsOf(o *order.Order) (c columns, err error) {
	c.words = strings.ToLower("\n" + o.Table + "\n" + o.PlatformNumber + "\n" + o.Receipt + "\n" + o.Currency.Format(o.Total) + "\n")
	if o.Status != order.Open && o.Version == 1 {
		return c, nil
	}
	if c.summary, err = json.Marshal(Summarise(o)); err == nil && o.Status == order.Open {
		c.openAt = o.Table
		c.document, err = json.Marshal(o)
	}
	return c, err
}

// Save stores the bill as it is after the event that has just been appended.
func (b *Bill) Save(tx *journal.Tx) error {
	b.Trail = append(b.Trail, tx.Position())
	trail, err := json.Marshal(b.Trail)
	if err != nil {
		return err
	}
	c, err := columnsOf(b.Order)
	if err != nil {
		return err
	}
	if b.Version == 1 {
		return tx.Exec(`INSERT INTO orders VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
			b.ID, string(b.Place.Date), b.Place.Series, b.Place.Count, c.openAt, c.words, trail, c.summary, c.document)
	}
	return tx.Exec(`UPDATE orders SET open_at = ?, words = ?, trail = ?, summary = ?, document = ? WHERE id = ?`,
		c.openAt, c.words, trail, c.summary, c.document, b.ID)
}
