package kitchen

import (
	"context"
	"time"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/event"
)

const (
	// maxListed bounds a screenful.
	maxListed = 500
	// madeLife is how long a ticket that has been made is listed, for the pass and for recall.
	madeLife = time.Hour
)

// Board is what a kitchen screen shows.
type Board struct {
	Now     time.Time `json:"now" doc:"The box's clock, by which to age the tickets."`
	Tickets []*Ticket `json:"tickets" doc:"Those still to be made, oldest first: the latest 500 of the last 12 hours."`
	Made    []*Ticket `json:"made" doc:"Those made in the last hour, likewise."`
}

// Handover names the tickets that the pass saw, so that a round which has come since is not served with them.
type Handover struct {
	Tickets []string `json:"tickets" minItems:"1" maxItems:"1000"`
}

// Marked names the ticket that a command was for.
type Marked struct {
	ID string `json:"id"`
}

type boardInput struct {
	Station string `query:"station" doc:"Leave it out for every station."`
}

type ticketInput struct {
	ID string `path:"id"`
}

type dishInput struct {
	ID   string `path:"id"`
	Line int    `path:"line" minimum:"0" doc:"Its place on the ticket, from 0."`
}

// Routes serves the kitchen's screens and the guests'.
func (k *Kitchen) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "listTickets", Route: "GET /v1/kitchen/tickets", Right: Cook, Summary: "Tickets that are to be made, or just have been"},
		func(_ context.Context, in *boardInput) (Board, error) { return k.list(in.Station), nil })

	api.Route(s, api.Op{ID: "getPickup", Route: "GET /v1/pickup", Right: SeePickup, Summary: "The numbers that are being prepared, or are ready"},
		func(context.Context, *struct{}) (PickupBoard, error) {
			now := k.Journal.Now()
			return pickupBoard(k.board.current(now), now), nil
		})

	k.routeStation(s, "bump", bumped, "as made")
	k.routeStation(s, "recall", recalled, "as not made after all")
	k.routePass(s, "serve", served, "Mark tickets as made and handed over")
	k.routePass(s, "recall", unserved, "Bring tickets back to the pass")
}

func (k *Kitchen) list(station string) Board {
	b := Board{Now: k.Journal.Now()}
	for _, t := range k.board.current(b.Now) {
		switch {
		case station != "" && station != t.Station:
		case !t.made():
			b.Tickets = append(b.Tickets, t)
		case b.Now.Sub(t.MadeAt) < madeLife:
			b.Made = append(b.Made, t)
		}
	}
	b.Tickets, b.Made = last(b.Tickets, maxListed), last(b.Made, maxListed)
	return b
}

func (k *Kitchen) routeStation(s *api.Server, verb string, kind event.Kind, as string) {
	do := func(ctx context.Context, request any, id string, line *int) (Marked, error) {
		return journal.Do(ctx, k.Journal, request, func(tx *journal.Tx) (Marked, error) { return Marked{id}, k.mark(tx, kind, line, id) })
	}
	const ticket = "POST /v1/kitchen/tickets/{id}/"
	api.Route(s, api.Op{ID: verb, Route: ticket + verb, Right: Cook, Summary: "Mark a ticket " + as},
		func(ctx context.Context, in *ticketInput) (Marked, error) { return do(ctx, in, in.ID, nil) })
	api.Route(s, api.Op{ID: verb + "Dish", Route: ticket + "lines/{line}/" + verb, Right: Cook, Summary: "Mark one line of a ticket " + as},
		func(ctx context.Context, in *dishInput) (Marked, error) { return do(ctx, in, in.ID, &in.Line) })
}

func (k *Kitchen) routePass(s *api.Server, verb string, kind event.Kind, summary string) {
	api.Route(s, api.Op{ID: verb + "AtPass", Route: "POST /v1/kitchen/pass/" + verb, Right: Cook, Summary: summary},
		func(ctx context.Context, in *api.Body[Handover]) (struct{}, error) {
			return journal.Do(ctx, k.Journal, in, func(tx *journal.Tx) (struct{}, error) {
				return struct{}{}, k.mark(tx, kind, nil, in.Body.Tickets...)
			})
		})
}
