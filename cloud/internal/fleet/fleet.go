// Package fleet is the stores: adding them, letting their boxes join, and how each one stands.
package fleet

import (
	"context"
	"crypto/ed25519"
	"io"
	"net/http"
	"time"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/rows"
)

// maxJoinBytes is small because anyone may call the route.
const maxJoinBytes = 4 << 10

// Fleet is every tenant's stores.
type Fleet struct {
	DB *database.DB
	// Key signs what HQ says, and Pin names its certificate authority. A join code carries both.
	Key  ed25519.PrivateKey
	Pin  link.Pin
	Now  func() time.Time
	Rand io.Reader
}

// Ref names a store and its tenant.
type Ref struct {
	Tenant string
	ID     int64
}

// RefFields reads a Ref from the columns tenant and id.
func RefFields(r *Ref) []any { return []any{&r.Tenant, &r.ID} }

// StoreOf returns the store that a box has joined as.
func StoreOf(ctx context.Context, q rows.Querier, box link.Key) (store Ref, found bool, err error) {
	return rows.One(ctx, q, RefFields, `SELECT tenant, id FROM stores WHERE box = $1`, box.String())
}

// Knows reports whether a box has joined.
func (f *Fleet) Knows(ctx context.Context, box link.Key) (bool, error) {
	_, found, err := StoreOf(ctx, f.DB.Readers, box)
	return found, err
}

// Routes serves join codes to the command line, and joins to boxes.
func (f *Fleet) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "addStore", Route: "POST /v1/stores", Right: auth.Local, Keyless: true, Status: http.StatusCreated},
		func(ctx context.Context, in *api.Body[NewStore]) (Invitation, error) { return f.add(ctx, in.Body) })

	api.Route(s, api.Op{
		ID: "join", Route: link.JoinRoute, Right: auth.Anyone, Keyless: true, MaxBodyBytes: maxJoinBytes,
		Summary: "Let a box in as the store that its join code names",
	}, func(ctx context.Context, in *api.Body[link.JoinRequest]) (link.JoinAnswer, error) {
		return f.join(ctx, in.Body)
	})
}
