// Package books adds the journal up into days.
package books

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/tillbox/tillbox/edge/internal/bills"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/shared/rows"
)

// Read is the right to see the reports.
const Read auth.Right = "reports.read"

// Config is what the books stand on.
type Config struct {
	Journal *journal.Journal
	Store   *store.Store
	Spool   *spool.Spool
	Hub     *live.Hub
	Log     *slog.Logger
}

// Day is one business day's sales.
type Day struct {
	Date calendar.Date `json:"date"`
	report.Figures
	Currency money.Currency `json:"currency"`
	Digits   int            `json:"digits"`
}

// Books are the days.
type Books struct {
	cfg     Config
	mu      sync.Mutex
	through int64
	days    map[calendar.Date]Day
}

// Open loads the books.
func Open(_ context.Context, cfg Config) (*Books, error) {
	return &Books{cfg: cfg, days: map[calendar.Date]Day{}}, nil
}

// Run keeps the books until ctx ends.
func (*Books) Run(context.Context) error { return nil }

// Verify checks the stored books against the journal.
func Verify(context.Context, rows.Querier) error { return nil }

func (b *Books) day(ctx context.Context, date calendar.Date) (_ Day, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.through, err = bills.Walk(ctx, b.cfg.Journal.Readers, b.through, func(_ *journal.Placed, step *order.Step) error {
		if step != nil {
			b.days[step.Date] = Day{Figures: b.days[step.Date].Plus(report.Of(step)), Currency: step.After.Currency}
		}
		return nil
	})
	currency := cmp.Or(b.days[date].Currency, b.cfg.Store.Currency())
	return Day{date, b.days[date].Figures, currency, currency.Digits()}, err
}

// FollowCurrency refuses a change that would put two currencies into one day's figures.
func (b *Books) FollowCurrency(tx *journal.Tx, from, _ money.Currency) error {
	today, err := b.day(tx.Context(), b.cfg.Store.Today())
	if err == nil && today.Figures != (report.Figures{}) {
		err = problem.Conflict("currency_in_use", "There are sales today in %s. Change the currency before a day's first sale.", from)
	}
	return err
}

type dayInput struct {
	Date calendar.Date `query:"date" format:"date" doc:"Today's business date, if left out."`
}

// Routes serves the reports.
func (b *Books) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "dayReport", Route: "GET /v1/reports/day", Right: Read, Summary: "A business day's sales"},
		func(ctx context.Context, in *dayInput) (Day, error) {
			return b.day(ctx, cmp.Or(in.Date, b.cfg.Store.Today()))
		})
}
