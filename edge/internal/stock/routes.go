package stock

import (
	"context"
	"maps"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/catalog"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/api"
)

// Levels are the items that have a limit, by code.
type Levels struct {
	Items []Level `json:"items"`
}

// ItemPath names an item in a route.
type ItemPath struct {
	Item string `path:"item"`
}

type limitInput struct {
	ItemPath
	Body Ration
}

// Routes serves the counts.
func (s *Stock) Routes(server *api.Server) {
	api.Route(server, api.Op{ID: "getStock", Route: "GET /v1/stock", Right: catalog.Read, Summary: "What remains of each item that is limited"},
		func(context.Context, *struct{}) (levels Levels, _ error) {
			counts, today := s.counts.Load(), s.cfg.Store.Today()
			for _, code := range slices.Sorted(maps.Keys(counts)) {
				if c, limited := counts[code].on(today); limited {
					levels.Items = append(levels.Items, Level{code, &c.Ration})
				}
			}
			return levels, nil
		})

	api.Route(server, api.Op{ID: "limitStock", Route: "PUT /v1/stock/{item}", Right: Limit, Summary: "Mark an item sold out, or count it down"},
		func(ctx context.Context, in *limitInput) (Level, error) {
			return journal.Do(ctx, s.cfg.Journal, in, func(tx *journal.Tx) (Level, error) {
				return Level{in.Item, &in.Body}, s.limit(tx, in.Item, in.Body)
			})
		})

	api.Route(server, api.Op{ID: "liftStock", Route: "DELETE /v1/stock/{item}", Right: Limit, Summary: "Lift an item's limit"},
		func(ctx context.Context, in *ItemPath) (Level, error) {
			return journal.Do(ctx, s.cfg.Journal, in, func(tx *journal.Tx) (Level, error) {
				if _, err := s.item(tx, in.Item); err != nil {
					return Level{}, err
				}
				return Level{Item: in.Item}, s.lift(tx, []string{in.Item})
			})
		})
}
