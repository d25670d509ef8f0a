package fleet

import (
	"bytes"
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
	errUsedCode    = problem.Conflict("join_code_used", "Another box has used this join code. Get a new one with `tillbox-hq store add`.")
	errOtherStore  = problem.Conflict("already_joined", "This box has already joined as another store. Use the code on another box.")
	errTaken       = problem.Conflict("store_taken", "This store has another box. If this one is to take its place, or has lost "+
		"its box.key, get a code with `tillbox-hq store add --replace`. A new store needs a name of its own.")
)

// seat is a store as a joining box finds it.
type seat struct {
	link.Seat
	// box is empty until one has joined.
	box string

	// These are of the store's latest code.
	digest          []byte
	expiresMs       int64
	replaces, spent bool
}

func (f *Fleet) join(ctx context.Context, request link.JoinRequest) (link.JoinAnswer, error) {
	box, claim, err := request.Open()
	if err != nil {
		return link.JoinAnswer{}, errUnsigned
	}
	if claim.HQ != link.KeyOf(f.Key) {
		return link.JoinAnswer{}, errUnknownCode
	}
	// A stranger is turned away by reads alone. Whoever loses a race for the seat learns why by looking again.
	for ctx.Err() == nil {
		s, term, err := f.findSeat(ctx, box, claim)
		if err != nil {
			return link.JoinAnswer{}, err
		}
		spent := s.spent || bytes.Equal(s.digest, digest(claim.Secret))
		if term == s.Term && spent == s.spent {
			admission, err := link.Admit(f.Key, box, s.Seat)
			return link.JoinAnswer{Admission: admission}, err
		}
		err = f.DB.Write(ctx, func(tx *database.Tx) error {
			return tx.Exec(`UPDATE stores SET box = $1, term = $2, code_spent = $3, contact_ms = $4
				WHERE id = $5 AND term = $6 AND code_digest = $7 AND code_spent = $8
				AND NOT EXISTS (SELECT 1 FROM stores WHERE box = $1 AND id <> $5)`,
				box.String(), term, spent, f.Now().UnixMilli(), s.Store, s.Term, s.digest, s.spent)
		})
		if err != nil {
			return link.JoinAnswer{}, err
		}
	}
	return link.JoinAnswer{}, ctx.Err()
}

// findSeat returns the store that a claim entitles a box to, and the term in which the box is to have it.
// That is the store's present term only if the box has it already.
func (f *Fleet) findSeat(ctx context.Context, box link.Key, claim link.Claim) (s seat, term int64, err error) {
	admitted, _ := link.OpenAdmission(link.KeyOf(f.Key), box, claim.Admission) // With none, the secret has to do.
	secret := digest(claim.Secret)
	var elsewhere bool
	s, found, err := rows.One(ctx, f.DB.Readers, func(s *seat) []any {
		return []any{&s.Store, &s.Term, &s.box, &s.digest, &s.expiresMs, &s.replaces, &s.spent, &elsewhere}
	}, `SELECT id, term, coalesce(box, ''), code_digest, code_expires_ms, code_replaces, code_spent,
		EXISTS (SELECT 1 FROM stores AS other WHERE other.box = $3 AND other.id <> stores.id)
		FROM stores WHERE code_digest = $1 OR id = $2 ORDER BY id = $2 DESC LIMIT 1`, secret, admitted.Store, box.String())
	switch {
	case err != nil:
		return s, 0, err
	case !found:
		return s, 0, errUnknownCode
	case elsewhere:
		return s, 0, errOtherStore
	case admitted.Store == s.Store && admitted.Term > s.Term:
		return s, admitted.Term, nil // HQ has gone back to before it said so.
	case s.box == box.String():
		return s, max(s.Term, 1), nil
	case !bytes.Equal(s.digest, secret):
		return s, 0, errUnknownCode
	case s.spent:
		return s, 0, errUsedCode
	case f.Now().UnixMilli() >= s.expiresMs:
		return s, 0, errExpiredCode
	case s.box != "" && !s.replaces:
		return s, 0, errTaken
	default:
		return s, s.Term + 1, nil
	}
}
