// Package cash keeps the shifts of each drawer.
package cash

import (
	"context"

	"github.com/tillbox/tillbox/edge/internal/books"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
)

// Handle is the right to open and close a shift.
const Handle auth.Right = "cash.handle"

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

// Open loads the shifts.
func Open(_ context.Context, cfg Config) (*Cash, error) { return &Cash{cfg}, nil }

// Routes serves the shifts.
func (*Cash) Routes(*api.Server) {}
