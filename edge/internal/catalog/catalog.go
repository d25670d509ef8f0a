// Package catalog keeps a store's menu: an immutable snapshot in memory, swapped on commit.
package catalog

import (
	"context"
	"slices"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/store"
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
	// changed holds a menu.Change.
	changed = event.Kind{Type: "menu.changed", Version: 1}
	topic   = live.Topic{Name: "menu", Right: Read}
)

// Catalog is the menu in force.
type Catalog struct {
	// OnRemove lets the features that keep something for each item forget those that leave the menu.
	OnRemove []func(tx *journal.Tx, codes []string) error

	current *journal.Var[*snapshot]
	journal *journal.Journal
	store   *store.Store
	hub     *live.Hub
}

// Open loads the menu.
func Open(ctx context.Context, j *journal.Journal, s *store.Store, hub *live.Hub) (*Catalog, error) {
	m, err := load(ctx, j.Readers)
	return &Catalog{current: journal.NewVar(newSnapshot(m)), journal: j, store: s, hub: hub}, err
}

// Load returns the committed menu, from any goroutine.
func (c *Catalog) Load() menu.Menu { return c.current.Load().Menu }

// Get returns the menu as a command should see it.
func (c *Catalog) Get(tx *journal.Tx) menu.Menu { return c.current.Get(tx).Menu }

// Change edits the menu, and returns the change as it was made.
func (c *Catalog) Change(tx *journal.Tx, change menu.Change) (menu.Change, error) {
	next, made, err := c.Get(tx).Apply(change)
	if err != nil {
		return made, err
	}
	return made, c.swap(tx, next, made)
}

// Imported says what an import did, or would do.
type Imported = menufile.Imported

// Import applies a file, all or none.
func (c *Catalog) Import(tx *journal.Tx, file *menufile.File) (Imported, error) {
	plan, err := file.Plan(c.Get(tx), c.store.Get(tx).Currency)
	if err != nil {
		return Imported{}, err
	}
	return plan.Summary(), c.swap(tx, plan.Next, plan.Change)
}

func (c *Catalog) swap(tx *journal.Tx, next menu.Menu, made menu.Change) error {
	if made.Empty() {
		return nil
	}
	if err := save(tx, c.Get(tx), next, made); err != nil {
		return err
	}
	c.current.Set(tx, newSnapshot(next))
	tx.OnCommit(func() { c.hub.Publish(topic, struct{}{}) })
	for _, forget := range c.OnRemove {
		if err := forget(tx, made.Remove); err != nil {
			return err
		}
	}
	return tx.Append(changed, "menu", made)
}

// Renaming gives a category other names.
type Renaming struct {
	Category string `json:"category" minLength:"1"`
	Name     string `json:"name" minLength:"1" doc:"If another category has it, the two become one."`
	NameEn   string `json:"name_en,omitzero"`
}

// rename takes along the promotions that name the category, which would otherwise stop without a word.
func (c *Catalog) rename(tx *journal.Tx, r Renaming) (menu.Change, error) {
	current := c.Get(tx)
	i := slices.IndexFunc(current.Items(), func(item menu.Item) bool { return item.Category == r.Category })
	if i < 0 {
		return menu.Change{}, problem.NotFound("no_such_category", "The menu has no category %q.", r.Category).With("name", r.Category)
	}
	made, err := c.Change(tx, current.Rename(r.Category, r.Name, r.NameEn))
	if err != nil {
		return made, err
	}
	member, _ := c.Get(tx).Item(current.Items()[i].Code)
	rules, follow := c.store.Rules.Get(tx), false
	rules.Promotions = slices.Clone(rules.Promotions)
	for i := range rules.Promotions {
		p := &rules.Promotions[i]
		if at := slices.Index(p.Categories, r.Category); at >= 0 && member.Category != r.Category {
			p.Categories, follow = slices.Replace(slices.Clone(p.Categories), at, at+1, member.Category), true
		}
	}
	if follow {
		err = c.store.ChangeRules(tx, rules)
	}
	return made, err
}

// FollowCurrency keeps each amount's face value.
func (c *Catalog) FollowCurrency(tx *journal.Tx, from, to money.Currency) error {
	change, err := c.Get(tx).Restate(from, to)
	if err != nil {
		return err
	}
	_, err = c.Change(tx, change)
	return err
}
