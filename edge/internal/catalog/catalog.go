// Package catalog keeps a store's menu: an immutable snapshot in memory, swapped on commit.
package catalog

import (
	"context"
	"reflect"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/menufile"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// The rights over the menu.
const (
	Read auth.Right = "menu.read"
	Edit auth.Right = "menu.edit"
)

var (
	changed = event.Kind{Type: "menu.changed", Version: 1}
	topic   = live.Topic{Name: "menu", Right: Read}
)

// Catalog is the menu in force.
type Catalog struct {
	*journal.Document[menu.Menu]
	journal *journal.Journal
	store   *store.Store
	hub     *live.Hub
}

// Open loads the menu.
func Open(ctx context.Context, j *journal.Journal, s *store.Store, hub *live.Hub) (*Catalog, error) {
	document, err := journal.LoadDocument(ctx, j, "menu", menu.Menu{})
	return &Catalog{document, j, s, hub}, err
}

// Imported says what an import did, or would do.
type Imported struct {
	Added          int      `json:"added"`
	Updated        int      `json:"updated"`
	Unchanged      int      `json:"unchanged"`
	IgnoredColumns []string `json:"ignored_columns"`
}

// Import adds and updates items by code, all or none. It removes nothing.
func (c *Catalog) Import(tx *journal.Tx, file *menufile.File, dryRun bool) (Imported, error) {
	current := c.Get(tx)
	items, err := file.Items(current, c.store.Get(tx).Currency)
	if err != nil {
		return Imported{}, err
	}
	result := Imported{IgnoredColumns: file.Ignored}
	items = slices.DeleteFunc(items, func(item menu.Item) bool {
		old, existed := current.Item(item.Code)
		switch {
		case !existed:
			result.Added++
		case !reflect.DeepEqual(old, item):
			result.Updated++
		default:
			result.Unchanged++
		}
		return reflect.DeepEqual(old, item)
	})
	next, err := current.With(items)
	if err != nil || dryRun {
		return result, err
	}
	return result, c.swap(tx, next, items)
}

func (c *Catalog) swap(tx *journal.Tx, next menu.Menu, put []menu.Item) error {
	if err := c.Save(tx, next); err != nil {
		return err
	}
	tx.OnCommit(func() { c.hub.Publish(topic, struct{}{}) })
	return tx.Append(changed, "menu", struct {
		Put []menu.Item `json:"put"`
	}{put})
}

// FollowCurrency keeps each price's face value, so that 980.00 becomes 980 and not 98,000.
func (c *Catalog) FollowCurrency(tx *journal.Tx, from, to money.Currency) (err error) {
	items := slices.Clone(c.Get(tx).Items())
	if from.Digits() == to.Digits() || len(items) == 0 {
		return nil
	}
	for i, item := range items {
		face := from.Format(item.Price)
		if items[i].Price, err = to.Parse(face); err != nil || items[i].Price > money.MaxPrice {
			return problem.Conflict("price_does_not_fit", "%s costs %s, which is no price in %s. Change that first.", item.Name, face, to).
				With("name", item.Name)
		}
	}
	next, err := menu.Menu{}.With(items)
	if err != nil {
		return err
	}
	return c.swap(tx, next, items)
}

// Listing is the menu as the API gives it.
type Listing struct {
	Currency money.Currency `json:"currency"`
	Digits   int            `json:"digits" doc:"Decimal places of the minor unit."`
	Items    []menu.Item    `json:"items"`
}

type importInput struct {
	DryRun  bool   `query:"dry_run" doc:"Check the file, and change nothing."`
	RawBody []byte `contentType:"text/csv"`
}

// Routes serves the menu.
func (c *Catalog) Routes(s *api.Server) {
	api.Route(s, api.Op{ID: "getMenu", Route: "GET /v1/menu", Right: Read, Summary: "The menu"},
		func(context.Context, *struct{}) (Listing, error) {
			currency := c.store.Currency()
			return Listing{currency, currency.Digits(), c.Load().Items()}, nil
		})

	api.Route(s, api.Op{
		ID: "importMenu", Route: "POST /v1/menu/imports", Right: Edit, MaxBodyBytes: menufile.MaxBytes,
		Summary: "Add and update items from a file, all or none",
	}, func(ctx context.Context, in *importInput) (Imported, error) {
		file, err := menufile.Parse(in.RawBody)
		if err != nil {
			return Imported{}, err
		}
		if in.DryRun {
			ctx = auth.WithCall(ctx, &auth.Call{})
		}
		return journal.Do(ctx, c.journal, in, func(tx *journal.Tx) (Imported, error) { return c.Import(tx, file, in.DryRun) })
	})
}
