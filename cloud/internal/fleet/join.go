package fleet

import (
	"context"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/rows"
)

var (
	errUnsigned    = problem.Invalid("bad_join_request", "The request is not signed with the key that it names.")
	errUnknownCode = problem.Invalid("join_code_unknown", "HQ does not know this join code, or has replaced it. Get a new one with `tillbox-hq store add`.")
	errExpiredCode = problem.Invalid("join_code_expired", "This join code has expired. Get a new one with `tillbox-hq store add`.")
	errUsedCode    = problem.Conflict("join_code_used", "Another box has used this join code. Each box needs a store of its own.")
	errOtherStore  = problem.Conflict("already_joined", "This box has already joined as another store. Use the code on another box.")
)

// seat is a store as a joining box finds it.
type seat struct {
	id        int64
	digest    []byte
	expiresMs int64
	// box is empty while the seat is free.
	box string
}

func (f *Fleet) join(ctx context.Context, request link.JoinRequest) (link.JoinAnswer, error) {
	box, claim, err := request.Open()
	if err != nil {
		return link.JoinAnswer{}, errUnsigned
	}
	// A stranger is turned away by reads alone. Whoever loses a race for the seat learns why by looking again.
	for ctx.Err() == nil {
		s, err := f.findSeat(ctx, box, claim)
		if err != nil {
			return link.JoinAnswer{}, err
		}
		if s.box != "" {
			admission, err := link.Admit(f.Key, box, s.id)
			return link.JoinAnswer{Admission: admission}, err
		}
		err = f.DB.Write(ctx, func(tx *database.Tx) error {
			return tx.Exec(`UPDATE stores SET box = $1, contact_ms = $2
				WHERE id = $3 AND code_digest = $4 AND box IS NULL AND NOT EXISTS (SELECT 1 FROM stores WHERE box = $1)`,
				box.String(), f.Now().UnixMilli(), s.id, s.digest)
		})
		if err != nil {
			return link.JoinAnswer{}, err
		}
	}
	return link.JoinAnswer{}, ctx.Err()
}

// findSeat returns the store that a claim entitles a box to, which is either free or that box's already.
func (f *Fleet) findSeat(ctx context.Context, box link.Key, claim link.Claim) (seat, error) {
	// This is read first so that the same box, joining twice at once, is never taken for another store's.
	_, joined, err := StoreOf(ctx, f.DB.Readers, box)
	if err != nil {
		return seat{}, err
	}
	admittedAs, _ := link.OpenAdmission(link.KeyOf(f.Key), box, claim.Admission) // With none, the secret has to do.
	s, found, err := rows.One(ctx, f.DB.Readers, func(s *seat) []any { return []any{&s.id, &s.digest, &s.expiresMs, &s.box} },
		`SELECT id, code_digest, code_expires_ms, coalesce(box, '') FROM stores WHERE code_digest = $1 OR id = $2 ORDER BY id = $2 DESC LIMIT 1`,
		digest(claim.Secret), admittedAs)
	switch {
	case err != nil:
		return seat{}, err
	case !found:
		return seat{}, errUnknownCode
	case s.box == box.String():
		return s, nil
	case s.box != "":
		return seat{}, errUsedCode
	case joined:
		return seat{}, errOtherStore
	case s.id != admittedAs && f.Now().UnixMilli() >= s.expiresMs:
		return seat{}, errExpiredCode
	default:
		return s, nil
	}
}
