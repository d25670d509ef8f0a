// Package sales rings up orders. The rules are in shared/order; here they meet the journal, the numbers,
// the kitchen and the printers.
package sales

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tillbox/tillbox/edge/internal/catalog"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/kitchen"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/sequence"
	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/order"
)

// The rights over sales.
const (
	Sell        auth.Right = "sales.sell"
	ReadReports auth.Right = "reports.read"
)

var orderTopic = live.Topic{Name: "order", Right: Sell}

// Sales is the feature, and what it stands on.
type Sales struct {
	Journal *journal.Journal
	Store   *store.Store
	Catalog *catalog.Catalog
	Numbers *sequence.Sequence
	Kitchen *kitchen.Kitchen
	Spool   *spool.Spool
	Hub     *live.Hub
}

// outcome is the answer to a command. Only the id and version are kept with the idempotency key:
// the journal can give the order as it was then.
type outcome struct {
	ID      string `json:"id"`
	Version int    `json:"version"`
	order   *order.Order
}

// change is the path of every command on an order: load, decide, record.
func (s *Sales) change(ctx context.Context, request any, kind event.Kind, find finder, command order.Command) (*order.Order, error) {
	result, err := journal.Do(ctx, s.Journal, request, func(tx *journal.Tx) (outcome, error) {
		b, err := find(tx.Context(), tx)
		if err != nil {
			return outcome{}, err
		}
		command.Open = heading(s.Store.Get(tx), tx.Now(), command.Open.Table)
		e, err := order.Decide(b.Order, s.Catalog.Get(tx), command)
		if err != nil {
			return outcome{}, err
		}
		if err := s.record(tx, b, kind, e); err != nil {
			return outcome{}, err
		}
		return outcome{b.ID, b.Version, &b.Order}, s.announce(tx, &b.Order, e)
	})
	if err != nil || result.order != nil {
		return result.order, err
	}
	b, err := byID(result.ID)(ctx, s.Journal.Readers)
	if err != nil {
		return nil, err
	}
	first, err := replay(ctx, s.Journal.Readers, b.trail[:result.Version])
	return &first, err
}

// quote is change with nothing stored.
func (s *Sales) quote(ctx context.Context, find finder, command order.Command) (*order.Order, error) {
	b, err := find(ctx, s.Journal.Readers)
	if err != nil {
		return nil, err
	}
	command.Open = heading(s.Store.Load(), s.Journal.Now(), command.Open.Table)
	e, err := order.Decide(b.Order, s.Catalog.Load(), command)
	if err != nil {
		return nil, err
	}
	e.Fired = nil
	quoted, err := order.Apply(b.Order, b.ID, e)
	quoted.Version = b.Version
	return &quoted, err
}

func heading(settings store.Settings, now time.Time, table string) order.Heading {
	return order.Heading{
		BusinessDate: settings.Calendar().Date(now), OpenedAt: now, Table: table,
		Currency: settings.Currency, TaxAdded: settings.TaxAdded,
	}
}

// record gives e its numbers, journals it, and stores the order that results.
func (s *Sales) record(tx *journal.Tx, b *bill, kind event.Kind, e *order.Event) (err error) {
	if e.Opened != nil {
		if b.number, err = s.Numbers.Next(tx, e.Opened.BusinessDate); err != nil {
			return err
		}
		b.ID = tx.NewID()
		e.Opened.Call = fmt.Sprintf("%03d%s", b.number.Count, b.number.Series)
		e.Opened.Number = strings.ReplaceAll(string(b.number.Date), "-", "") + e.Opened.Call
	}
	if e.Settled != nil {
		receipt, err := tx.Next("receipts" + tx.Series())
		if err != nil {
			return err
		}
		*e.Settled = order.Settlement{
			Receipt:  fmt.Sprintf("%06d%s", receipt, tx.Series()),
			PaidDate: s.Store.Get(tx).Calendar().Date(tx.Now()),
			PaidAt:   tx.Now(),
		}
	}
	if b.Order, err = order.Apply(b.Order, b.ID, e); err != nil {
		return err
	}
	if err := tx.Append(kind, b.ID, e); err != nil {
		return err
	}
	b.trail = append(b.trail, tx.Position())
	return b.save(tx)
}

// announce queues what follows from e for the drawer, the printers and the screens.
func (s *Sales) announce(tx *journal.Tx, o *order.Order, e *order.Event) error {
	if slices.ContainsFunc(e.Payments, func(p order.Payment) bool { return p.Method == order.Cash && p.Amount > 0 }) {
		if err := s.Spool.OpenDrawer(tx); err != nil {
			return err
		}
	}
	if e.Settled != nil {
		if err := s.Spool.Print(tx, menu.Receipt, func() ticket.Ticket { return receipt(o, s.Store.Get(tx)) }); err != nil {
			return err
		}
	}
	tx.OnCommit(func() { s.Hub.Publish(orderTopic, o) })
	return s.Kitchen.Fire(tx, o, e.Fired)
}
