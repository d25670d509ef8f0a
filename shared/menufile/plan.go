package menufile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// Plan is what a file would do to a menu.
type Plan struct {
	// Next is the menu after Change.
	Next   menu.Menu
	Change menu.Change

	file     *File
	base     menu.Menu
	currency money.Currency
}

// Plan adds and updates base's items by code. An item keeps its values in the columns that the file lacks.
// A refusal lists the faults by row and column.
func (f *File) Plan(base menu.Menu, currency money.Currency) (*Plan, error) {
	r := reading{File: f, base: base, currency: currency, rowOf: make(map[string]int, len(f.rows)), padded: map[string]string{}}
	for _, item := range base.Items() {
		if bare := strings.TrimLeft(item.Code, "0"); bare != item.Code {
			r.padded[bare] = item.Code
		}
	}
	var change menu.Change
	for _, row := range f.rows {
		if item, ok := r.item(row); ok {
			change.Put = append(change.Put, item)
		}
	}
	if f.options.RemoveMissing {
		change.Remove = slices.DeleteFunc(base.Codes(), func(code string) bool { return r.rowOf[code] != 0 })
	}

	next, made, err := base.Apply(change)
	if broken, ok := errors.AsType[menu.Faults](err); ok {
		r.locate(broken)
	} else if err != nil {
		return nil, err
	}
	if len(r.faults) > 0 {
		row := func(fault *problem.Problem) int { n, _ := strconv.Atoi(fault.Args["row"]); return n }
		slices.SortStableFunc(r.faults, func(a, b *problem.Problem) int { return cmp.Compare(row(a), row(b)) })
		return nil, r.faults
	}
	return &Plan{next, made, f, base, currency}, nil
}

// reading is a Plan in the making.
type reading struct {
	*File
	base     menu.Menu
	currency money.Currency
	rowOf    map[string]int
	// padded finds base's codes that have leading zeros by what is left without them.
	padded map[string]string
	faults menu.Faults
}

func (r *reading) fail(row int, column string, fault *problem.Problem) {
	fault.Detail = fmt.Sprintf("Row %d, %s: %s", row, column, fault.Detail)
	r.faults = append(r.faults, fault.With("row", row).With("column", column))
}

// item reads a row. One with a bad cell still yields its item, so that the rest of it is checked at the same time,
// and a combo that needs it is not blamed.
func (r *reading) item(row row) (item menu.Item, ok bool) {
	code := menu.Code(row.text(r.place["code"], false))
	old, exists := r.base.Item(code)
	if fault := r.checkCode(code, exists, r.cell(row, "name")); fault != nil {
		r.fail(row.number, "code", fault.With("value", code))
		return item, false
	}
	r.rowOf[code], item = row.number, old

	unpriced := false
	for _, c := range columns {
		i, present := r.place[c.name]
		if !present {
			continue
		}
		cell, read := row.text(i, c.numeric), item
		if c.name == "price" && cell == "" {
			unpriced = true
			continue
		}
		if err := c.read(&read, cell, r.currency); err != nil {
			fault, ok := errors.AsType[*problem.Problem](err)
			if !ok {
				fault = problem.Invalid("menu_bad_cell", "%.60q must be %s.", cell, c.takes).With("value", fmt.Sprintf("%.60s", cell))
			}
			r.fail(row.number, c.name, fault)
			continue
		}
		item = read
	}

	_, hasSizes := r.place["sizes"]
	switch {
	case unpriced && hasSizes && len(item.Sizes) > 0:
		item.Price = item.Sizes[0].Price
	case unpriced && !item.OpenPrice:
		r.fail(row.number, "price", problem.Invalid("price_missing", "The price is missing."))
	}
	if _, translated := r.place["category_en"]; !translated && item.Category != old.Category {
		item.CategoryEn = ""
	}
	item.Code = code
	return item, true
}

// checkCode also catches what a spreadsheet does to a code that it takes for a number.
func (r *reading) checkCode(code string, exists bool, name string) *problem.Problem {
	twin, padded := r.base.Item(r.padded[code])
	switch first := r.rowOf[code]; {
	case code == "":
		return problem.Invalid("text_missing", "A name or code is missing.")
	case first != 0:
		return problem.Invalid("menu_code_twice", "%q is already in row %d.", code, first).With("first", first)
	case !exists && (padded && twin.Name == name || exponent.MatchString(code) && strings.Contains(code, "+")):
		return problem.Invalid("menu_code_altered",
			"%q looks like a code whose zeros or digits a spreadsheet has dropped. Format the column as text, and type it again.", code)
	default:
		return nil
	}
}

// locate gives the faults that the menu's rules found their rows. One whose cell has a fault already follows from
// that, and one with no row is about an item that the file leaves out.
func (r *reading) locate(faults menu.Faults) {
	known := map[[2]string]bool{}
	for _, fault := range r.faults {
		known[[2]string{fault.Args["row"], fault.Args["column"]}] = true
	}
	for _, fault := range faults {
		switch row, column := r.rowOf[fault.Args["item"]], fault.Args["column"]; {
		case row == 0:
			r.faults = append(r.faults, fault)
		case !known[[2]string{strconv.Itoa(row), column}]:
			r.fail(row, column, fault)
		}
	}
}
