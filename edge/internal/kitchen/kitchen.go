// Package kitchen tells each station what to make, on its screen and on its printer.
package kitchen

import (
	"context"
	"slices"
	"time"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/rows"
)

// The rights over the kitchen.
const (
	// Cook is for seeing tickets and bumping them.
	Cook auth.Right = "kitchen.cook"
	// SeePickup is for the board of numbers that faces the guests.
	SeePickup auth.Right = "kitchen.pickup"
)

const (
	// ticketLife is how long a ticket stays on screen. A kitchen that works from paper never bumps any.
	ticketLife = 12 * time.Hour
	// maxListed bounds a screenful.
	maxListed = 500
)

var (
	bumped      = event.Kind{Type: "kitchen.bumped", Version: 1}
	ticketTopic = live.Topic{Name: "ticket", Right: Cook}
	bumpTopic   = live.Topic{Name: "bump", Right: Cook}
)

// Ticket is what one station has to make for one round of an order.
type Ticket struct {
	ID      string    `json:"id"`
	Order   string    `json:"order"`
	Number  string    `json:"number"`
	Call    string    `json:"call"`
	Table   string    `json:"table,omitzero"`
	Station string    `json:"station"`
	FiredAt time.Time `json:"fired_at"`
	Further bool      `json:"further,omitzero" doc:"The order has had an earlier round."`
	Dishes  []Dish    `json:"lines"`
}

// Dish is a line of an order, as a cook needs it.
type Dish struct {
	Name     string         `json:"name"`
	NameEn   string         `json:"name_en,omitzero"`
	Quantity money.Quantity `json:"quantity"`
	Note     string         `json:"note,omitzero"`
}

// Config is what the kitchen stands on.
type Config struct {
	Journal *journal.Journal
	Store   *store.Store
	Spool   *spool.Spool
	Hub     *live.Hub
}

// Open loads the tickets.
func Open(_ context.Context, cfg Config) (*Kitchen, error) { return &Kitchen{Config: cfg}, nil }

// Kitchen is the tickets that are still to be made.
type Kitchen struct {
	Config

	sweptAt journal.Var[time.Time]
}

// Follow tells the stations what a step means for them.
func (k *Kitchen) Follow(tx *journal.Tx, step *order.Step) error {
	o, lines := step.After, step.Fired
	further := slices.ContainsFunc(o.Lines, func(l order.Line) bool { return l.Fired && !slices.Contains(lines, l.ID) })
	var tickets []*Ticket
	for _, id := range lines {
		line := o.Line(id)
		i := slices.IndexFunc(tickets, func(t *Ticket) bool { return t.Station == line.Station })
		if i < 0 {
			i, tickets = len(tickets), append(tickets, &Ticket{
				ID: tx.NewID(), Order: o.ID, Number: o.Number, Call: o.Call, Table: o.Table,
				Station: line.Station, FiredAt: tx.Now(), Further: further,
			})
		}
		tickets[i].Dishes = append(tickets[i].Dishes, Dish{line.Name, line.NameEn, line.Quantity, line.Note})
	}
	for _, t := range tickets {
		if err := k.post(tx, t); err != nil {
			return err
		}
	}
	return k.sweep(tx)
}

func (k *Kitchen) post(tx *journal.Tx, t *Ticket) error {
	document, err := json.Marshal(t)
	if err != nil {
		return err
	}
	if err := tx.Exec(`INSERT INTO kitchen_tickets VALUES (?, ?, ?)`, t.ID, t.Station, document); err != nil {
		return err
	}
	tx.OnCommit(func() { k.Hub.Publish(ticketTopic, t) })
	return k.Spool.Print(tx, t.Station, func() ticket.Ticket { return slip(t, k.Store.Get(tx)) })
}

// sweep drops a few of the tickets that left the screen days ago, at most once a second.
func (k *Kitchen) sweep(tx *journal.Tx) error {
	if tx.Now().Sub(k.sweptAt.Get(tx)).Abs() < time.Second {
		return nil
	}
	k.sweptAt.Set(tx, tx.Now())
	return tx.Exec(`DELETE FROM kitchen_tickets WHERE id IN (SELECT id FROM kitchen_tickets WHERE id < ? LIMIT 100)`,
		journal.FirstIDAt(tx.Now().Add(-6*ticketLife)))
}

// Bumped names a ticket that has been made.
type Bumped struct {
	ID string `json:"id"`
}

// bump succeeds for a ticket that is already gone: two cooks may tap the same one.
func (k *Kitchen) bump(tx *journal.Tx, id string) error {
	t, found, err := rows.One(tx.Context(), tx, rows.Document[Ticket], `SELECT document FROM kitchen_tickets WHERE id = ?`, id)
	if err != nil || !found {
		return err
	}
	if err := tx.Exec(`DELETE FROM kitchen_tickets WHERE id = ?`, id); err != nil {
		return err
	}
	tx.OnCommit(func() { k.Hub.Publish(bumpTopic, Bumped{t.ID}) })
	return tx.Append(bumped, t.ID, struct {
		Order   string    `json:"order"`
		Station string    `json:"station"`
		FiredAt time.Time `json:"fired_at"`
	}{t.Order, t.Station, t.FiredAt})
}

// Board is what a kitchen screen shows.
type Board struct {
	Now     time.Time `json:"now" doc:"The box's clock, by which to age the tickets."`
	Tickets []Ticket  `json:"tickets" doc:"Oldest first: the latest 500 of the last 12 hours."`
}

type boardInput struct {
	Station string `query:"station" doc:"Leave it out for every station."`
}

type bumpInput struct {
	ID string `path:"id"`
}

// Routes serves the kitchen screen.
func (k *Kitchen) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "listTickets", Route: "GET /v1/kitchen/tickets", Right: Cook, Summary: "Tickets that are still to be made"},
		func(ctx context.Context, in *boardInput) (Board, error) {
			now := k.Journal.Now()
			tickets, err := rows.All(ctx, k.Journal.Readers, rows.Document[Ticket],
				`SELECT document FROM kitchen_tickets WHERE id >= ?1 AND ?2 IN ('', station) ORDER BY id DESC LIMIT ?3`,
				journal.FirstIDAt(now.Add(-ticketLife)), in.Station, maxListed)
			slices.Reverse(tickets)
			return Board{now, tickets}, err
		})

	api.Route(s, api.Op{ID: "bump", Route: "POST /v1/kitchen/tickets/{id}/bump", Right: Cook, Summary: "Mark a ticket as made"},
		func(ctx context.Context, in *bumpInput) (Bumped, error) {
			return journal.Do(ctx, k.Journal, in, func(tx *journal.Tx) (Bumped, error) { return Bumped{in.ID}, k.bump(tx, in.ID) })
		})
}
