package menufile

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
)

// column reads one kind of cell into an item.
type column struct {
	name     string
	required bool
	read     func(item *menu.Item, cell string, currency money.Currency) error
}

var columns = []column{
	{"code", true, text(64, func(i *menu.Item) *string { return &i.Code })},
	{"name", true, text(100, func(i *menu.Item) *string { return &i.Name })},
	{"price", true, readPrice},
	{"name_en", false, text(100, func(i *menu.Item) *string { return &i.NameEn })},
	{"category", false, text(40, func(i *menu.Item) *string { return &i.Category })},
	{"category_en", false, text(40, func(i *menu.Item) *string { return &i.CategoryEn })},
	{"station", false, readStation},
	{"tax", false, readTax},
}

func text(limit int, field func(*menu.Item) *string) func(*menu.Item, string, money.Currency) error {
	return func(item *menu.Item, cell string, _ money.Currency) error {
		*field(item) = cell
		return checkText(cell, limit)
	}
}

func checkText(cell string, limit int) error {
	if utf8.RuneCountInString(cell) > limit {
		return fmt.Errorf("must be at most %d characters", limit)
	}
	if strings.ContainsFunc(cell, unicode.IsControl) {
		return errors.New("must not hold control characters")
	}
	return nil
}

func readPrice(item *menu.Item, cell string, currency money.Currency) (err error) {
	if item.Price, err = currency.Parse(cell); err == nil && (item.Price < 0 || item.Price > money.MaxPrice) {
		err = fmt.Errorf("must be from 0 to %s", currency.Format(money.MaxPrice))
	}
	return err
}

func readStation(item *menu.Item, cell string, _ money.Currency) error {
	item.Station = cmp.Or(menu.StationName(cell), menu.Kitchen)
	if item.Station == menu.Receipt {
		return errors.New("is the receipt printer's station, which makes no food")
	}
	return checkText(cell, 40)
}

func readTax(item *menu.Item, cell string, _ money.Currency) (err error) {
	item.Tax, err = money.ParsePercent(cmp.Or(strings.TrimSpace(strings.TrimSuffix(cell, "%")), "0"))
	if err == nil && (item.Tax < 0 || item.Tax > money.Whole) {
		err = errors.New("must be a percentage from 0 to 100")
	}
	return err
}
