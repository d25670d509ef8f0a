package ingest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/cloud/internal/fleet"
	"github.com/tillbox/tillbox/cloud/internal/report"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

var (
	selectOrders = database.NewBulk(`SELECT id, document FROM orders WHERE store = $1 AND id IN (...)`, `?`)
	upsertOrders = database.NewBulk(`INSERT INTO orders VALUES ... ON CONFLICT (store, id) DO UPDATE SET document = excluded.document`, `($1, $2, ?, ?)`)

	errWaiting = errors.New("an earlier entry of this order is held")
)

// arrival is a stored entry, and its place among all that came from its store.
type arrival struct {
	pos int64
	event.Entry
}

// bill is an order while a batch is folded into it.
type bill struct {
	order.Order
	changed bool
	// obstacle is why the order's next entry cannot be applied, if it cannot.
	obstacle error
}

// apply folds entries into their orders and days, and sets aside those that it cannot. Entries that are not about an
// order need only be stored. Each order is read and written once, however many of the entries are its own.
func apply(tx *database.Tx, store fleet.Ref, arrivals []arrival) (held []heldEntry, err error) {
	arrivals = slices.DeleteFunc(arrivals, func(a arrival) bool { return !order.Concerns(a.Kind) })
	if len(arrivals) == 0 {
		return nil, nil
	}
	bills, err := loadBills(tx, store, arrivals)
	if err != nil {
		return nil, err
	}

	tally := report.Tally{}
	var changed []*bill
	for i := range arrivals {
		a := &arrivals[i]
		b := bills[a.Subject]
		step, err := b.fold(&a.Entry)
		if err != nil {
			held, b.obstacle = append(held, heldEntry{a, storable(err.Error())}), errWaiting
			continue
		}
		tally.Count(&step)
		if !b.changed {
			changed = append(changed, b)
		}
		b.Order, b.changed = *step.After, true
	}

	if err := saveBills(tx, store, changed); err != nil {
		return nil, err
	}
	if err := tally.Post(tx, store); err != nil {
		return nil, err
	}
	return held, hold(tx, store, held)
}

func (b *bill) fold(e *event.Entry) (step order.Step, err error) {
	if b.obstacle != nil {
		return step, b.obstacle
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if step, err = order.Fold(&b.Order, e); err != nil {
		return step, err
	}
	// What goes into a day's row must not be able to spoil it.
	next := step.After
	day := string(step.Date) + string(next.Currency)
	if min(next.Total, next.Tax, next.Refunded) < 0 || max(next.Total, next.Tax, next.Refunded) > money.MaxAmount || day != storable(day) {
		return step, errors.New("the order's total, date or currency is impossible")
	}
	return step, nil
}

// loadBills returns the order of each arrival, by its id. One that HQ has not seen is the zero Order.
func loadBills(tx *database.Tx, store fleet.Ref, arrivals []arrival) (map[string]*bill, error) {
	bills := make(map[string]*bill, len(arrivals))
	var ids [][]any
	for i := range arrivals {
		if id := arrivals[i].Subject; bills[id] == nil {
			bills[id], ids = new(bill), append(ids, []any{[]byte(id)})
		}
	}

	type row struct{ id, document []byte }
	err := database.EachBulk(tx, func(r *row) []any { return []any{&r.id, &r.document} }, func(r *row) error {
		b := bills[string(r.id)]
		if err := json.Unmarshal(r.document, &b.Order); err != nil {
			b.obstacle = fmt.Errorf("read the stored order: %w", err)
		}
		return nil
	}, selectOrders, ids, store.ID)
	if err != nil {
		return nil, err
	}
	return bills, eachHeldSubject(tx, store, ids, arrivals[0].pos, func(id string) { bills[id].obstacle = errWaiting })
}

func saveBills(tx *database.Tx, store fleet.Ref, bills []*bill) error {
	values := make([][]any, len(bills))
	for i, b := range bills {
		document, err := json.Marshal(&b.Order)
		if err != nil {
			return err
		}
		values[i] = []any{[]byte(b.ID), document}
	}
	return tx.ExecBulk(upsertOrders, values, store.Tenant, store.ID)
}
