// Package floor keeps the list of tables and rooms. A bill may name any label; the list is what the floor view draws.
package floor

import (
	"context"
	"slices"
	"strings"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/problem"
)

// Arrange is the right to change the list.
const Arrange auth.Right = "floor.arrange"

const maxResources = 1000

var (
	changed = event.Kind{Type: "floor.changed", Version: 1}
	topic   = live.Topic{Name: "floor", Right: auth.Known}
)

// Resource is somewhere that guests sit.
type Resource struct {
	Code string `json:"code" maxLength:"40" doc:"The label that its bills carry."`
	Seating
}

// Seating describes a Resource.
type Seating struct {
	Kind  string `json:"kind" enum:"table,room"`
	Seats int    `json:"seats" minimum:"1" maximum:"999"`
	Area  string `json:"area,omitzero" maxLength:"40" doc:"Such as upstairs."`
}

// Plan is every Resource, in the order that they are shown.
type Plan struct {
	Resources []Resource `json:"resources"`
}

// Floor is the plan in force.
type Floor struct {
	*journal.Document[Plan]
	journal *journal.Journal
	hub     *live.Hub
}

// Open loads the plan.
func Open(ctx context.Context, j *journal.Journal, hub *live.Hub) (*Floor, error) {
	plan, err := journal.LoadDocument(ctx, j, "floor", Plan{})
	return &Floor{plan, j, hub}, err
}

// Replace saves a new plan.
func (f *Floor) Replace(tx *journal.Tx, resources []Resource) (Plan, error) {
	if len(resources) > maxResources {
		return Plan{}, problem.Invalid("too_many_tables", "A store has at most %d tables.", maxResources).With("limit", maxResources)
	}
	var plan Plan
	seen := map[string]bool{}
	for _, r := range resources {
		r.Code, r.Area = strings.TrimSpace(r.Code), strings.TrimSpace(r.Area)
		if r.Code == "" {
			return Plan{}, problem.Invalid("blank_name", "Give each table a name.")
		}
		if seen[r.Code] {
			return Plan{}, problem.Invalid("table_twice", "There are two tables called %s.", r.Code).With("name", r.Code)
		}
		seen[r.Code], plan.Resources = true, append(plan.Resources, r)
	}
	if err := f.Save(tx, plan); err != nil {
		return Plan{}, err
	}
	tx.OnCommit(func() { f.hub.Publish(topic, plan) })
	return plan, tx.Append(changed, "floor", plan)
}

type putInput struct {
	Code string `path:"code" maxLength:"40"`
	Body Seating
}

// Routes serves the plan.
func (f *Floor) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "getFloor", Route: "GET /v1/resources", Right: auth.Known, Summary: "The tables and rooms"},
		func(context.Context, *struct{}) (Plan, error) { return f.Load(), nil })

	api.Route(s, api.Op{ID: "putFloor", Route: "PUT /v1/resources", Right: Arrange, Summary: "Replace every table and room"},
		func(ctx context.Context, in *api.Body[Plan]) (Plan, error) {
			return journal.Do(ctx, f.journal, in, func(tx *journal.Tx) (Plan, error) { return f.Replace(tx, in.Body.Resources) })
		})

	api.Route(s, api.Op{ID: "putResource", Route: "PUT /v1/resources/{code}", Right: Arrange, Summary: "Add or change one table or room"},
		func(ctx context.Context, in *putInput) (Resource, error) {
			put := Resource{strings.TrimSpace(in.Code), in.Body}
			return journal.Do(ctx, f.journal, in, func(tx *journal.Tx) (Resource, error) {
				resources := slices.Clone(f.Get(tx).Resources)
				if i := slices.IndexFunc(resources, func(r Resource) bool { return r.Code == put.Code }); i >= 0 {
					resources[i] = put
				} else {
					resources = append(resources, put)
				}
				_, err := f.Replace(tx, resources)
				return put, err
			})
		})
}
