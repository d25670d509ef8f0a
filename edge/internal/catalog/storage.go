package catalog

import (
	"context"
	"fmt"
	"slices"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/rows"
)

// Each item is a row, and their order is one list of codes, so that an edit writes little however long the menu is.

func load(ctx context.Context, q rows.Querier) (menu.Menu, error) {
	items, err := rows.All(ctx, q, rows.Document[menu.Item], `SELECT item.document
		FROM menu_order, json_each(menu_order.codes) AS place CROSS JOIN menu_items AS item ON item.code = place.value ORDER BY place.key`)
	if err != nil {
		return menu.Menu{}, fmt.Errorf("read the menu: %w", err)
	}
	return menu.Menu{}.With(items)
}

func save(tx *journal.Tx, old, next menu.Menu, made menu.Change) error {
	for _, item := range slices.Concat(made.Add, made.Put) {
		document, err := json.Marshal(&item)
		if err != nil {
			return err
		}
		if err := tx.Exec(`INSERT OR REPLACE INTO menu_items VALUES (?, ?)`, item.Code, document); err != nil {
			return err
		}
	}
	for _, code := range made.Remove {
		if err := tx.Exec(`DELETE FROM menu_items WHERE code = ?`, code); err != nil {
			return err
		}
	}
	codes := next.Codes()
	if slices.Equal(codes, old.Codes()) {
		return nil
	}
	list, err := json.Marshal(codes)
	if err != nil {
		return err
	}
	return tx.Exec(`UPDATE menu_order SET codes = ?`, string(list))
}
