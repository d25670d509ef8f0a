// Package menu is what a store sells and at what price, and the rules for changing that.
package menu

import (
	"slices"
	"strings"

	"golang.org/x/text/width"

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

func index(items []Item) Menu {
	m := Menu{items, make(map[string]int, len(items))}
	for i := range items {
		m.byCode[items[i].Code] = i
	}
	return m
}

// Items returns every item. The caller must not change them.
func (m Menu) Items() []Item { return m.items }

// Codes returns the code of every item, in order.
func (m Menu) Codes() []string {
	codes := make([]string, len(m.items))
	for i := range m.items {
		codes[i] = m.items[i].Code
	}
	return codes
}

// Item finds an item by its code.
func (m Menu) Item(code string) (Item, bool) {
	i, ok := m.byCode[code]
	if !ok {
		return Item{}, false
	}
	return m.items[i], true
}

// With returns a menu in which each of items replaces the one with its code, or else comes last.
// It trusts the items, so it is for those that were checked when they were stored. An edit goes through Apply.
func (m Menu) With(items []Item) (Menu, error) {
	next := index(append(make([]Item, 0, len(m.items)+len(items)), m.items...))
	for _, item := range items {
		if i, ok := next.byCode[item.Code]; ok {
			next.items[i] = item
			continue
		}
		next.byCode[item.Code] = len(next.items)
		next.items = append(next.items, item)
	}
	return next, next.checkSize()
}

func (m Menu) checkSize() error {
	if len(m.items) > MaxItems {
		return ErrTooLarge
	}
	return nil
}

// ErrTooLarge refuses more than MaxItems.
var ErrTooLarge = problem.Invalid("menu_too_large", "A menu holds at most %d items.", MaxItems).With("limit", MaxItems)

// Stations returns the stations that make at least one item, sorted. A combo is made by its parts' stations.
func (m Menu) Stations() []string {
	var stations []string
	for i := range m.items {
		item := &m.items[i]
		if at, found := slices.BinarySearch(stations, item.Station); !found && len(item.Parts) == 0 {
			stations = slices.Insert(stations, at, item.Station)
		}
	}
	return stations
}

// StationName tidies a station as someone typed it, so that "Bar" in a menu finds the printer for "bar".
// The two that every store has may be typed as the Chinese screens show them.
func StationName(typed string) string {
	switch name := strings.ToLower(Code(typed)); name {
	case "厨房":
		return Kitchen
	case "小票":
		return Receipt
	default:
		return name
	}
}

// Code tidies a code as someone typed it, perhaps in the full-width letters of a Chinese keyboard.
func Code(typed string) string { return Text(width.Fold.String(typed)) }
