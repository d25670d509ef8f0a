// Package access says who is calling HQ, and which tenant's data they may see.
package access

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"net/http"
	"time"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/rows"
)

// Access issues and checks tokens.
type Access struct {
	DB  *database.DB
	Now func() time.Time
}

// Tenant returns the caller's tenant. It is the only way that a route learns whose data to show.
func Tenant(ctx context.Context) string { return auth.CallOf(ctx).Actor.Tenant }

// EnsureTenant creates a tenant if there is none of that name.
func EnsureTenant(tx *database.Tx, tenant string, now time.Time) error {
	return tx.Exec(`INSERT INTO tenants VALUES ($1, $2) ON CONFLICT DO NOTHING`, tenant, now.UnixMilli())
}

// Authenticate finds who holds a token.
func (a *Access) Authenticate(ctx context.Context, token string) (auth.Actor, error) {
	digest := auth.DigestOf(token)
	tenant, found, err := rows.One(ctx, a.DB.Readers, rows.Value[string], `SELECT tenant FROM tokens WHERE digest = $1`, digest[:])
	if err != nil {
		return auth.Actor{}, err
	}
	if !found {
		return auth.Actor{}, api.ErrBadToken
	}
	return auth.Actor{ID: "token " + hex.EncodeToString(digest[:4]), Name: "This token", Tenant: tenant, Rights: []auth.Right{auth.All}}, nil
}

// Me is who a token stands for.
type Me struct {
	Tenant string `json:"tenant"`
}

// Token is a new token. HQ keeps only its digest.
type Token struct {
	Token string `json:"token"`
}

// Routes serves tokens to the command line, and tells a token's holder whose it is.
func (a *Access) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "me", Route: "GET /v1/me", Right: auth.Known, Summary: "Whose data this token may see"},
		func(ctx context.Context, _ *struct{}) (Me, error) { return Me{Tenant(ctx)}, nil })

	api.Route(s, api.Op{ID: "issueToken", Route: "POST /v1/tokens", Right: auth.Local, Keyless: true, Status: http.StatusCreated},
		func(ctx context.Context, in *api.Body[Me]) (Token, error) { return a.issue(ctx, in.Body.Tenant) })
}

func (a *Access) issue(ctx context.Context, tenant string) (Token, error) {
	token := rand.Text()
	digest := auth.DigestOf(token)
	return Token{token}, a.DB.Write(ctx, func(tx *database.Tx) error {
		issued, err := tx.Try(`INSERT INTO tokens SELECT $1, tenant, $2 FROM tenants WHERE tenant = $3`, digest[:], a.Now().UnixMilli(), tenant)
		if err == nil && !issued {
			return problem.NotFound("unknown_tenant", "There is no tenant %q. Its first `store add` creates it.", tenant)
		}
		return err
	})
}
