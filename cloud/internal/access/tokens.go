package access

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"time"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/rows"
)

// idBytes is how much of its digest names a token.
const idBytes = 6

// NewToken asks for a token: a tenant's, or else an operator's, which reads all of /metrics and no tenant's data.
type NewToken struct {
	Tenant   string `json:"tenant,omitzero"`
	Operator bool   `json:"operator,omitzero"`
}

// Token is a new token. HQ keeps only its digest.
type Token struct {
	Token string `json:"token"`
}

// Issued is what HQ knows of a token.
type Issued struct {
	ID string `json:"id"`
	// Tenant is empty for an operator.
	Tenant  string    `json:"tenant"`
	Created time.Time `json:"created"`
}

// Revocation names a token, by its id or by the token itself.
type Revocation struct {
	Token string `json:"token"`
}

func (a *Access) issue(ctx context.Context, holder NewToken) (Token, error) {
	if holder.Operator == (holder.Tenant != "") {
		return Token{}, problem.Invalid("bad_name", "A token is for a tenant or for an operator. Name one of the two.")
	}
	token := rand.Text()
	digest := auth.DigestOf(token)
	id := hex.EncodeToString(digest[:idBytes])
	return Token{token}, a.DB.Write(ctx, func(tx *database.Tx) error {
		if err := checkTenant(tx.Context(), tx, holder.Tenant); err != nil {
			return err
		}
		return tx.Exec(`INSERT INTO tokens VALUES ($1, $2, nullif($3, ''), $4)`, digest[:], id, holder.Tenant, a.Now().UnixMilli())
	})
}

// checkTenant refuses a name that is no tenant's. No name at all will do.
func checkTenant(ctx context.Context, q rows.Querier, tenant string) error {
	_, found, err := rows.One(ctx, q, rows.Value[string], `SELECT tenant FROM tenants WHERE tenant = $1`, tenant)
	if err == nil && !found && tenant != "" {
		return problem.NotFound("unknown_tenant", "There is no tenant %q. Its first `store add` creates it.", tenant)
	}
	return err
}

// list returns a tenant's tokens, or with no tenant all of them, the oldest first.
func (a *Access) list(ctx context.Context, tenant string) (tokens []Issued, err error) {
	if err := checkTenant(ctx, a.DB.Readers, tenant); err != nil {
		return nil, err
	}
	var createdMs int64
	err = rows.Each(ctx, a.DB.Readers, func(t *Issued) []any { return []any{&t.ID, &t.Tenant, &createdMs} }, func(t *Issued) error {
		t.Created = time.UnixMilli(createdMs).UTC()
		tokens = append(tokens, *t)
		return nil
	}, `SELECT id, coalesce(tenant, ''), created_ms FROM tokens WHERE tenant = $1 OR $1 = '' ORDER BY created_ms, id`, tenant)
	return tokens, err
}

// revoke returns the token's id.
func (a *Access) revoke(ctx context.Context, idOrToken string) (id string, err error) {
	digest := auth.DigestOf(idOrToken)
	err = a.DB.Write(ctx, func(tx *database.Tx) (err error) {
		var found bool
		id, found, err = rows.One(tx.Context(), tx, rows.Value[string], `DELETE FROM tokens WHERE id = $1 OR digest = $2 RETURNING id`, idOrToken, digest[:])
		if err == nil && !found {
			return problem.NotFound("unknown_hq_token", "HQ has no such token. `tillbox-hq token list` shows their ids.")
		}
		return err
	})
	return id, err
}
