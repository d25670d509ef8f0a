// Package cash runs the shifts of each drawer. It keeps no figures: what a drawer should hold is in the books.
package cash

import (
	"context"
	"net/http"

	"github.com/tillbox/tillbox/edge/internal/books"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/report"
)

// Handle opens every route of this package. A manager can lend the other rights on the spot.
const (
	Handle auth.Right = "cash.handle"
	PayOut auth.Right = "cash.pay_out"
	// AnyDrawer is for the shift of another till's drawer, such as one that was left open.
	AnyDrawer auth.Right = "cash.any_drawer"
)

// Config is what the shifts stand on.
type Config struct {
	Journal *journal.Journal
	Store   *store.Store
	Spool   *spool.Spool
	Books   *books.Books
	Hub     *live.Hub
}

// Cash is the drawers.
type Cash struct{ cfg Config }

// Open readies the drawers.
func Open(_ context.Context, cfg Config) (*Cash, error) { return &Cash{cfg}, nil }

// Routes serves the shifts.
func (c *Cash) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "getDrawers", Route: "GET /v1/drawers", Right: Handle, Summary: "This till's drawer, and the open shifts"}, c.drawers)

	api.Route(s, api.Op{ID: "listShifts", Route: "GET /v1/shifts", Right: Handle, Summary: "The latest closed shifts"},
		func(ctx context.Context, in *struct {
			Before string `query:"before" doc:"The id of the last one of the page before."`
		},
		) (books.ClosedShifts, error) {
			return books.ListShifts(ctx, c.cfg.Journal.Readers, in.Before)
		})

	api.Route(s, api.Op{ID: "openShift", Route: "POST /v1/shifts", Right: Handle, Status: http.StatusCreated, Summary: "Open a shift at this till's drawer"},
		func(ctx context.Context, in *api.Body[ShiftStart]) (OpenShift, error) {
			return books.Do(ctx, c.cfg.Books, in, func(tx *journal.Tx, ledger *report.Ledger) (OpenShift, error) {
				return c.open(tx, ledger, in.Body)
			})
		})

	route(c, s, "payIn", "pay-ins", "Put cash into the drawer", c.payIn)
	route(c, s, "payOut", "pay-outs", "Take cash out of the drawer", c.payOut)
	route(c, s, "startCount", "count", "Open the drawer, to count it", c.startCount)
	route(c, s, "closeShift", "close", "Say what the drawer holds. Only the answer says what it should", c.close)
}

// on is the input of a command on one shift.
type on[B any] struct {
	ID   string `path:"id"`
	Body B
}

// route registers POST /v1/shifts/{id}/path as a command on that open shift.
func route[B, A any](c *Cash, s *api.Server, id, path, summary string, run func(*visit, B) (A, error)) {
	api.Route(s, api.Op{ID: id, Route: "POST /v1/shifts/{id}/" + path, Right: Handle, Summary: summary},
		func(ctx context.Context, in *on[B]) (A, error) {
			return books.Do(ctx, c.cfg.Books, in, func(tx *journal.Tx, ledger *report.Ledger) (none A, _ error) {
				v, err := c.visit(tx, ledger, in.ID)
				if err != nil {
					return none, err
				}
				return run(v, in.Body)
			})
		})
}
