package fleet

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/rows"
)

// offlineAfter forgives two lost heartbeats.
const offlineAfter = 3*link.HeartbeatInterval + time.Second

// State is how a store's link stands, in a word.
type State string

// The states.
const (
	// Waiting means that no box has joined as the store.
	Waiting State = "waiting"
	Online  State = "online"
	Offline State = "offline"
	// Diverged means that the box's journal differs from HQ's copy, so the store's figures have stopped.
	Diverged State = "diverged"
)

// Store is a store and how it stands.
type Store struct {
	ID          int64          `json:"-"`
	Name        string         `json:"name"`
	State       State          `json:"state" enum:"waiting,online,offline,diverged"`
	LastContact time.Time      `json:"last_contact,omitzero"`
	Backlog     int64          `json:"backlog" doc:"Journal entries that HQ lacked at the last contact."`
	Held        int64          `json:"held" doc:"Entries that HQ has stored but cannot apply. The figures leave them out."`
	Today       calendar.Date  `json:"-"`
	Currency    money.Currency `json:"-"`
}

// Stores returns a tenant's stores, by name.
func (f *Fleet) Stores(ctx context.Context, tenant string) (stores []Store, err error) {
	type row struct {
		Store
		joined, diverged bool
		contactMs        int64
	}
	now := f.Now()
	err = rows.Each(ctx, f.DB.Readers, func(r *row) []any {
		return []any{&r.ID, &r.Name, &r.Backlog, &r.Held, &r.Today, &r.Currency, &r.joined, &r.diverged, &r.contactMs}
	}, func(r *row) error {
		if r.joined {
			r.LastContact = time.UnixMilli(r.contactMs).UTC()
		}
		switch {
		case !r.joined:
			r.State = Waiting
		case r.diverged:
			r.State = Diverged
		case now.Sub(r.LastContact) < offlineAfter:
			r.State = Online
		default:
			r.State = Offline
		}
		stores = append(stores, r.Store)
		return nil
	}, `SELECT id, name, backlog, held, today, currency, box IS NOT NULL, diverged, contact_ms FROM stores WHERE tenant = $1`, tenant)
	// The two databases collate differently.
	slices.SortFunc(stores, func(a, b Store) int { return strings.Compare(a.Name, b.Name) })
	return stores, err
}

// Contact is what an upload says about its store.
type Contact struct {
	At       time.Time
	Today    calendar.Date
	Currency money.Currency
	Backlog  int64
	Diverged bool
}

// NoteContact records that a store has been heard from.
func NoteContact(tx *database.Tx, store Ref, c Contact) error {
	return tx.Exec(`UPDATE stores SET contact_ms = $1, today = $2, currency = $3, backlog = $4, diverged = $5 WHERE id = $6`,
		c.At.UnixMilli(), string(c.Today), string(c.Currency), c.Backlog, c.Diverged, store.ID)
}

// AddHeld changes the count of a store's entries that are set aside.
func AddHeld(tx *database.Tx, store Ref, entries int) error {
	if entries == 0 {
		return nil
	}
	return tx.Exec(`UPDATE stores SET held = held + $1 WHERE id = $2`, int64(entries), store.ID)
}
