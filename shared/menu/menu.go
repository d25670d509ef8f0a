// Package menu is what a store sells, and at what price.
package menu

import (
	"slices"
	"strings"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/shared/problem"
)

// The stations that every store has.
const (
	// Kitchen makes the items that name no other station.
	Kitchen = "kitchen"
	// Receipt prints bills and opens the drawer. It makes nothing.
	Receipt = "receipt"
)

// MaxItems bounds a menu.
const MaxItems = 20_000

// Menu is an immutable list of items, in the order that they are shown. The zero Menu is empty.
type Menu struct {
	items  []Item
	byCode map[string]int
}

// Items returns every item. The caller must not change them.
func (m Menu) Items() []Item { return m.items }

// Item finds an item by its code.
func (m Menu) Item(code string) (Item, bool) {
	i, ok := m.byCode[code]
	if !ok {
		return Item{}, false
	}
	return m.items[i], true
}

// With returns a menu in which each of items replaces the one with its code, or else comes last.
func (m Menu) With(items []Item) (Menu, error) {
	next := Menu{byCode: make(map[string]int, len(m.items)+len(items))}
	for _, item := range slices.Concat(m.items, items) {
		if i, ok := next.byCode[item.Code]; ok {
			next.items[i] = item
			continue
		}
		next.byCode[item.Code] = len(next.items)
		next.items = append(next.items, item)
	}
	if len(next.items) > MaxItems {
		return Menu{}, problem.Invalid("menu_too_large", "A menu holds at most %d items.", MaxItems).With("limit", MaxItems)
	}
	return next, nil
}

// Stations returns the stations that make at least one item, sorted.
func (m Menu) Stations() []string {
	var stations []string
	for _, item := range m.items {
		if i, found := slices.BinarySearch(stations, item.Station); !found {
			stations = slices.Insert(stations, i, item.Station)
		}
	}
	return stations
}

// MarshalJSON writes the list of items.
func (m Menu) MarshalJSON() ([]byte, error) { return json.Marshal(m.items) }

// UnmarshalJSON reads a list of items.
func (m *Menu) UnmarshalJSON(data []byte) (err error) {
	var items []Item
	if err = json.Unmarshal(data, &items); err == nil {
		*m, err = Menu{}.With(items)
	}
	return err
}

// StationName tidies a station as someone typed it, so that "Bar" in a menu finds the printer for "bar".
func StationName(typed string) string { return strings.ToLower(strings.TrimSpace(typed)) }
