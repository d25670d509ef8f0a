package sales

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/order"
)

// Cart is a new order, or a table's next round.
type Cart struct {
	Lines    []order.Pick    `json:"lines" minItems:"1" maxItems:"1000"`
	Table    string          `json:"table,omitzero" maxLength:"40" doc:"Any label. The lines join that table's open bill, if it has one."`
	Discount *order.Discount `json:"discount,omitzero" doc:"It replaces any that the bill has."`
	Payments []order.Tender  `json:"payments,omitzero" maxItems:"100"`
}

func (c *Cart) command() (finder, order.Command) {
	table := strings.TrimSpace(c.Table)
	return atTable(table), order.Command{Open: order.Heading{Table: table}, Picks: c.Lines, Discount: c.Discount, Tenders: c.Payments}
}

type linesInput struct {
	ID   string `path:"id"`
	Body struct {
		Lines []order.Pick `json:"lines" minItems:"1" maxItems:"1000"`
	}
}

type paymentInput struct {
	ID   string `path:"id"`
	Body struct {
		Version int `json:"version" minimum:"1" doc:"The version of the bill that the guest is paying."`
		order.Tender
	}
}

type orderInput struct {
	ID string `path:"id"`
}

type listInput struct {
	Status order.Status `query:"status" enum:"open,paid" default:"open" doc:"Every open bill, oldest first; or today's last 100 paid ones, newest first."`
}

// Orders is a list of orders.
type Orders struct {
	Orders []order.Order `json:"orders"`
}

type dayInput struct {
	Date calendar.Date `query:"date" format:"date" doc:"Today's business date, if left out."`
}

// Routes serves orders and the day's figures.
func (s *Sales) Routes(server *api.Server) {
	api.Route(server, api.Op{ID: "placeOrder", Route: "POST /v1/orders", Right: Sell, Status: http.StatusCreated, Summary: "Sell, or order for a table"},
		func(ctx context.Context, in *api.Body[Cart]) (*order.Order, error) {
			find, command := in.Body.command()
			return s.change(ctx, in, order.Placed, find, command)
		})

	api.Route(server, api.Op{ID: "quote", Route: "POST /v1/quotes", Right: Sell, Keyless: true, Summary: "The order that a cart would make, with nothing stored"},
		func(ctx context.Context, in *api.Body[Cart]) (*order.Order, error) {
			find, command := in.Body.command()
			return s.quote(ctx, find, command)
		})

	api.Route(server, api.Op{ID: "addLines", Route: "POST /v1/orders/{id}/lines", Right: Sell, Summary: "Add a round to an open bill"},
		func(ctx context.Context, in *linesInput) (*order.Order, error) {
			return s.change(ctx, in, order.Added, byID(in.ID), order.Command{Picks: in.Body.Lines})
		})

	api.Route(server, api.Op{ID: "pay", Route: "POST /v1/orders/{id}/payments", Right: Sell, Summary: "Pay an open bill, in full or in part"},
		func(ctx context.Context, in *paymentInput) (*order.Order, error) {
			return s.change(ctx, in, order.Tendered, byID(in.ID), order.Command{Version: in.Body.Version, Tenders: []order.Tender{in.Body.Tender}})
		})

	api.Route(server, api.Op{ID: "getOrder", Route: "GET /v1/orders/{id}", Right: Sell, Summary: "An order"},
		func(ctx context.Context, in *orderInput) (*order.Order, error) {
			b, err := byID(in.ID)(ctx, s.Journal.Readers)
			return &b.Order, err
		})

	api.Route(server, api.Op{ID: "listOrders", Route: "GET /v1/orders", Right: Sell, Summary: "Open bills, or today's latest sales"},
		func(ctx context.Context, in *listInput) (list Orders, err error) {
			clause, args := `INDEXED BY open_orders WHERE open_at IS NOT NULL ORDER BY id`, []any{}
			if in.Status == order.Paid {
				clause, args = `WHERE paid_date = ? ORDER BY id DESC LIMIT 100`, []any{string(s.Store.Today())}
			}
			bills, err := load(ctx, s.Journal.Readers, clause, args...)
			for i := range bills {
				list.Orders = append(list.Orders, bills[i].Order)
			}
			return list, err
		})

	api.Route(server, api.Op{ID: "dayReport", Route: "GET /v1/reports/day", Right: ReadReports, Summary: "A business day's sales"},
		func(ctx context.Context, in *dayInput) (Day, error) {
			return s.day(ctx, cmp.Or(in.Date, s.Store.Today()))
		})
}
