package sales

import (
	"cmp"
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
	day, _, err := rows.One(ctx, s.Journal.Readers, func(d *Day) []any { return []any{&d.Orders, &d.Total, &d.Tax, &d.Currency} },
		`SELECT count(*), coalesce(sum(total), 0), coalesce(sum(tax), 0),
			coalesce((SELECT CAST(document AS TEXT) ->> 'currency' FROM orders WHERE paid_date = ?1 LIMIT 1), '')
		FROM orders WHERE paid_date = ?1`, string(date))
	day.Date, day.Currency = date, cmp.Or(day.Currency, s.Store.Currency())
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
