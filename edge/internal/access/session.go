package access

import (
	"context"
	"time"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/problem"
)

// sessionLife outlasts the longest shift.
const sessionLife = 20 * time.Hour

// session is who is signed in on a till. The next person to sign in there ends it.
type session struct {
	Staff   string      `json:"staff"`
	Token   auth.Digest `json:"token"`
	Expires time.Time   `json:"expires"`
}

var errWrongPIN = problem.Unauthorized("wrong_pin", "That PIN is wrong.")

// checkPIN is slow on purpose, so it runs before the command and not in it.
func (a *Access) checkPIN(device, staff, pin string) error {
	r, who := a.roster.Load(), target{device, staff}
	m := r.member(staff)
	if m == nil {
		return errNoSuchMember
	}
	if err := a.pins.take(who, a.cfg.Journal.Now()); err != nil {
		return err
	}
	if !m.PIN.matches(pin) {
		return errWrongPIN
	}
	a.pins.forgive(who)
	return nil
}

// signIn returns the id from which the session's token is derived.
func (a *Access) signIn(ctx context.Context, tx *journal.Tx, device, staff string) (id string, err error) {
	r := a.edit(tx)
	d := r.device(device)
	if d == nil || d.Kind != Till {
		return "", problem.Conflict("not_a_till", "Staff sign in on a paired till.")
	}
	id = tx.NewID()
	d.Session = session{staff, auth.DigestOf(a.secret(ctx, id)), tx.Now().Add(sessionLife)}
	return id, a.save(tx, r, "staff.signed_in", staff, onDevice{device})
}

func (a *Access) signOut(tx *journal.Tx) error {
	r := a.edit(tx)
	d := r.device(tx.Actor().Device)
	if d == nil {
		return api.ErrBadToken
	}
	staff := d.Session.Staff
	if staff == "" {
		return nil
	}
	d.Session = session{}
	return a.save(tx, r, "staff.signed_out", staff, onDevice{d.ID})
}

type onDevice struct {
	Device string `json:"device"`
}

// signOutElsewhere ends the sessions that someone else may have opened with a PIN that has now been changed.
func (r *roster) signOutElsewhere(staff, here string) {
	for i := range r.Devices {
		if d := &r.Devices[i]; d.Session.Staff == staff && d.ID != here {
			d.Session = session{}
		}
	}
}
