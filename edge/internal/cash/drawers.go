package cash

import (
	"context"
	"time"

	"github.com/tillbox/tillbox/edge/internal/books"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/report"
)

// Drawers is how the cash stands, as far as the caller may know.
type Drawers struct {
	Drawer   string         `json:"drawer" doc:"That of the caller's till."`
	Shifts   []OpenShift    `json:"shifts" doc:"The open ones, of every drawer."`
	Outside  money.Amount   `json:"outside" doc:"The cash that this drawer has taken with no shift open, since the last Z."`
	Currency money.Currency `json:"currency"`
	Digits   int            `json:"digits"`
}

// OpenShift is a shift that is yet to be counted.
type OpenShift struct {
	ID       string       `json:"id"`
	Drawer   string       `json:"drawer"`
	OpenedAt time.Time    `json:"opened_at"`
	OpenedBy string       `json:"opened_by"`
	Float    money.Amount `json:"float"`
	PaidIn   money.Amount `json:"paid_in"`
	PaidOut  money.Amount `json:"paid_out"`
	Takings  *Takings     `json:"takings,omitzero" doc:"Only for those who may read reports, so that anyone else counts blind."`
}

// Takings are what would tell someone how much to count.
type Takings struct {
	Taken    money.Amount `json:"taken"`
	Returned money.Amount `json:"returned"`
	Expected money.Amount `json:"expected"`
}

func shown(s *report.Shift, to auth.Actor) OpenShift {
	shift := OpenShift{ID: s.ID, Drawer: s.Drawer, OpenedAt: s.OpenedAt, OpenedBy: s.OpenedBy, Float: s.Float, PaidIn: s.PaidIn, PaidOut: s.PaidOut}
	if to.May(books.Read) {
		shift.Takings = &Takings{s.Taken, s.Returned, s.Expected}
	}
	return shift
}

func (c *Cash) drawers(ctx context.Context, _ *struct{}) (d Drawers, _ error) {
	ledger, err := c.cfg.Books.Ledger(ctx)
	if err != nil {
		return d, err
	}
	d.Currency = c.cfg.Store.Currency()
	d.Digits = d.Currency.Digits()
	actor := auth.CallOf(ctx).Actor
	d.Drawer = c.cfg.Spool.ReceiptStationOf(actor.Device)
	for i := range ledger.Shifts {
		d.Shifts = append(d.Shifts, shown(&ledger.Shifts[i], actor))
	}
	for i := range ledger.Sheets {
		for _, row := range ledger.Sheets[i].Drawers {
			if row.Drawer == d.Drawer && ledger.Sheets[i].Currency == d.Currency {
				d.Outside += row.Outside
			}
		}
	}
	return d, nil
}
