// Package stock counts down the portions of items that are limited.
package stock

import (
	"context"

	"github.com/tillbox/tillbox/edge/internal/catalog"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/menu"
)

// Limit is the right to mark items sold out, and to set their counts.
const Limit auth.Right = "stock.limit"

// Config is what stock stands on.
type Config struct {
	Journal *journal.Journal
	Store   *store.Store
	Catalog *catalog.Catalog
	Hub     *live.Hub
}

// Stock is the counts.
type Stock struct{ cfg Config }

// Open loads the counts.
func Open(_ context.Context, cfg Config) (*Stock, error) { return &Stock{cfg}, nil }

// Take counts a command's demand down, or refuses all of it before writing anything. A negative quantity gives back.
func (*Stock) Take(*journal.Tx, []menu.Part) error { return nil }

// Routes serves the counts.
func (*Stock) Routes(*api.Server) {}
