package sales

import (
	"context"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/shared/rows"
)

// Day is one business day's sales.
type Day struct {
	Date calendar.Date `json:"date"`
	report.Figures
	Currency money.Currency `json:"currency"`
	Digits   int            `json:"digits"`
}

func (s *Sales) day(ctx context.Context, date calendar.Date) (Day, error) {
	day, _, err := rows.One(ctx, s.Journal.Readers, func(d *Day) []any { return []any{&d.Orders, &d.Total, &d.Tax} },
		`SELECT count(*), coalesce(sum(total), 0), coalesce(sum(tax), 0) FROM orders WHERE paid_date = ?`, string(date))
	if err != nil {
		return Day{}, err
	}
	day.Date, day.Currency = date, s.Store.Currency()
	first, err := load(ctx, s.Journal.Readers, `WHERE paid_date = ? LIMIT 1`, string(date))
	if len(first) > 0 {
		day.Currency = first[0].Currency
	}
	day.Digits = day.Currency.Digits()
	return day, err
}

// FollowCurrency refuses a change that would put two currencies into one day's figures, or onto one bill.
func (s *Sales) FollowCurrency(tx *journal.Tx, from, _ money.Currency) error {
	_, found, err := rows.One(tx.Context(), tx, rows.Value[int64],
		`SELECT id FROM orders WHERE open_at IS NOT NULL UNION ALL SELECT id FROM orders WHERE paid_date >= ? LIMIT 1`,
		string(s.Store.Get(tx).Calendar().Date(tx.Now())))
	if err == nil && found {
		err = problem.Conflict("currency_in_use", "There are open bills or sales today in %s. Change the currency before a day's first sale.", from)
	}
	return err
}
