package catalog

import (
	"sync"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
)

// Listing is the menu as the API gives it.
type Listing struct {
	Currency money.Currency `json:"currency"`
	Digits   int            `json:"digits" doc:"Decimal places of the minor unit."`
	Items    []ListedItem   `json:"items"`
}

// ListedItem is an item, and what a till searches it by.
type ListedItem struct {
	menu.Item
	Initials string `json:"initials,omitzero" doc:"Of the name's pinyin: cqxm for 重庆小面."`
}

// snapshot is one state of the menu.
type snapshot struct {
	menu.Menu
	// listed is worked out once for all tills, and by the first to ask rather than by the writer.
	listed func() []ListedItem
}

func newSnapshot(m menu.Menu) *snapshot {
	return &snapshot{m, sync.OnceValue(func() []ListedItem {
		listed := make([]ListedItem, len(m.Items()))
		for i, item := range m.Items() {
			listed[i] = ListedItem{item, menu.Initials(item.Name)}
		}
		return listed
	})}
}
