package access

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/problem"
)

// SetupCode is the secret of the set-up link, or "" once the link has been used. Each start has its own.
func (a *Access) SetupCode() string {
	if len(a.roster.Load().Staff) > 0 {
		return ""
	}
	return a.setupCode
}

// Entry lets a browser in: it is paired as a till, and a manager is signed in on it.
type Entry struct {
	DeviceToken string `json:"device_token"`
	Token       string `json:"token"`
}

// entryIDs is what is stored of an Entry.
type entryIDs struct {
	Device  string `json:"device"`
	Session string `json:"session"`
}

func (a *Access) setUp(ctx context.Context, in *setupInput) (Entry, error) {
	return a.enter(ctx, in, in.Body.Name, in.Body.PIN, in.Body.DeviceName, func(r *roster) (id string, err error) {
		if len(r.Staff) > 0 || auth.DigestOf(in.Body.Code) != auth.DigestOf(a.setupCode) {
			err = problem.Unauthorized("bad_setup_link", "This set-up link has been used, or the box has restarted and printed a new one.")
		}
		return "", err
	})
}

// Admit makes the person with this name a manager with this PIN, and lets one more browser in as them.
// It is for a caller who has the data folder.
func (a *Access) Admit(ctx context.Context, name, pin, deviceName string) (Entry, error) {
	ctx = auth.WithCall(ctx, &auth.Call{Actor: auth.CommandLine, Key: rand.Text()})
	return a.enter(ctx, nil, name, pin, deviceName, func(r *roster) (id string, _ error) {
		if i := slices.IndexFunc(r.Staff, func(m member) bool { return m.Name == name }); i >= 0 {
			id = r.Staff[i].ID
		}
		return id, nil
	})
}

// enter saves a manager, pairs a till and signs the one in on the other, in one command.
// who refuses, or returns the manager's id if they are already on the staff.
func (a *Access) enter(ctx context.Context, request any, name, pin, deviceName string, who func(*roster) (string, error)) (Entry, error) {
	hash, err := hashPIN(pin)
	if err != nil {
		return Entry{}, err
	}
	ids, err := journal.Do(ctx, a.cfg.Journal, request, func(tx *journal.Tx) (entryIDs, error) {
		id, err := who(a.edit(tx))
		if err != nil {
			return entryIDs{}, err
		}
		manager, err := a.putMember(tx, member{Member{id, name, Manager}, hash})
		if err != nil {
			return entryIDs{}, err
		}
		till, err := a.addDevice(ctx, tx, a.edit(tx), deviceName, Till)
		if err != nil {
			return entryIDs{}, err
		}
		session, err := a.signIn(ctx, tx, till.ID, manager.ID)
		return entryIDs{till.ID, session}, err
	})
	if err != nil {
		return Entry{}, err
	}
	return Entry{a.secret(ctx, ids.Device), a.secret(ctx, ids.Session)}, nil
}
