package ingest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tillbox/tillbox/cloud/internal/report"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

// apply folds entries into their orders and days, and sets aside those that it cannot. Entries that are not about an
// order need only be stored. Each order is read and written once, however many of the entries are its own.
func apply(t *tree, arrivals []arrival) (held []heldEntry, err error) {
	arrivals = slices.DeleteFunc(arrivals, func(a arrival) bool { return !order.Concerns(a.Kind) })
	if len(arrivals) == 0 {
		return nil, nil
	}
	bills, err := loadBills(t, arrivals)
	if err != nil {
		return nil, err
	}

	tally := report.Tally{}
	var changed []*history
	for i := range arrivals {
		a := &arrivals[i]
		b := bills[a.Subject]
		h, err := b.historyBefore(t, a.place())
		if err != nil {
			return nil, err
		}
		step, err := h.fold(&a.Entry)
		if err != nil {
			held, b.held = append(held, heldEntry{a, storable(err.Error())}), append(b.held, a.place())
			continue
		}
		tally.Count(&step)
		if !h.changed {
			changed = append(changed, h)
		}
		b.extend(h, a.place(), step.After)
	}

	if err := saveHistories(t, changed); err != nil {
		return nil, err
	}
	if err := tally.Post(t.tx, t.store); err != nil {
		return nil, err
	}
	return held, hold(t, held)
}

// fold works out what an entry does, and changes nothing.
func (h *history) fold(e *event.Entry) (step order.Step, err error) {
	if h.obstacle != nil {
		return step, h.obstacle
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v", cause)
		}
	}()
	if step, err = order.Fold(h.order, e); err != nil {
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
