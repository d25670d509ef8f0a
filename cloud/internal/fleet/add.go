package fleet

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/tillbox/tillbox/cloud/internal/access"
	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/rows"
)

const (
	// codeLifetime allows for a box that is set up at head office and then shipped.
	codeLifetime = 7 * 24 * time.Hour
	maxNameRunes = 64
)

// NewStore asks for a store, or for a fresh code for one that there is.
type NewStore struct {
	Tenant string `json:"tenant"`
	Name   string `json:"name"`
	// URL is where this store's box will find HQ.
	URL string `json:"url" maxLength:"500"`
	// Replace lets the code put another box in the place of the store's own. Otherwise only that one can use it.
	Replace bool `json:"replace,omitzero"`
}

// Invitation holds a join code. It voids the store's earlier ones.
type Invitation struct {
	Code string `json:"code"`
	// Reserved means that the store has a box, and that no other can use the code.
	Reserved bool `json:"reserved"`
}

func (f *Fleet) add(ctx context.Context, store NewStore) (Invitation, error) {
	for _, name := range []string{store.Tenant, store.Name} {
		if name == "" || utf8.RuneCountInString(name) > maxNameRunes || name != strings.TrimSpace(name) || strings.ContainsFunc(name, unicode.IsControl) {
			return Invitation{}, problem.Invalid("bad_name", "%.80q is not a name. Use 1 to %d characters, with no space at either end.", name, maxNameRunes)
		}
	}
	url, err := link.ParseURL(store.URL)
	if err != nil {
		return Invitation{}, err
	}
	// Ids are random so that an HQ which has gone back to an older copy never gives one twice.
	var id uint64
	if err := binary.Read(f.Rand, binary.BigEndian, &id); err != nil {
		return Invitation{}, err
	}
	code := link.Code{URL: url.String(), Tenant: store.Tenant, Store: store.Name, HQ: link.KeyOf(f.Key), Pin: f.Pin}
	rand.Read(code.Secret[:])

	var taken bool
	err = f.DB.Write(ctx, func(tx *database.Tx) (err error) {
		now := f.Now()
		if err := access.EnsureTenant(tx, store.Tenant, now); err != nil {
			return err
		}
		taken, _, err = rows.One(tx.Context(), tx, rows.Value[bool],
			`INSERT INTO stores (id, tenant, name, code_digest, code_expires_ms, code_replaces) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (tenant, name) DO UPDATE SET code_digest = excluded.code_digest, code_expires_ms = excluded.code_expires_ms,
			code_replaces = excluded.code_replaces, code_spent = FALSE RETURNING box IS NOT NULL`,
			int64(id>>1), store.Tenant, store.Name, digest(code.Secret), now.Add(codeLifetime).UnixMilli(), store.Replace)
		return err
	})
	return Invitation{Code: code.Text(), Reserved: taken && !store.Replace}, err
}

func digest(secret link.Secret) []byte {
	d := auth.DigestOf(string(secret[:]))
	return d[:]
}
