// Package menufile reads a menu from a spreadsheet's file.
package menufile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

const (
	// MaxBytes bounds a file.
	MaxBytes = 8 << 20
	// maxFaults bounds how many faulty cells are listed.
	maxFaults = 20
)

// File is a menu file whose headings make sense.
type File struct {
	// Ignored lists the headings that mean nothing to Tillbox.
	Ignored []string
	// columns has an entry for each cell of the heading row: nil if it is ignored.
	columns []*column
	rows    []row
}

// Parse reads a file's rows and headings.
func Parse(data []byte) (*File, error) {
	sheet, err := readSheet(data)
	if err != nil {
		return nil, err
	}
	if len(sheet) == 0 {
		return nil, problem.Invalid("menu_empty", "The file is empty. Its first row should be: code,name,price")
	}

	f := &File{rows: sheet[1:]}
	for _, heading := range sheet[0].cells {
		var known *column
		if i := slices.IndexFunc(columns, func(c column) bool { return strings.EqualFold(c.name, heading) }); i >= 0 {
			known = &columns[i]
		} else if heading != "" {
			f.Ignored = append(f.Ignored, heading)
		}
		if known != nil && slices.Contains(f.columns, known) {
			return nil, problem.Invalid("menu_column_twice", "Row %d has the heading %q twice.", sheet[0].number, heading).With("column", heading)
		}
		f.columns = append(f.columns, known)
	}
	for i, c := range columns {
		if c.required && !slices.Contains(f.columns, &columns[i]) {
			return nil, problem.Invalid("menu_column_missing",
				"Row %d has no heading %q. A menu starts with a row of headings split by commas: code,name,price", sheet[0].number, c.name).
				With("column", c.name)
		}
	}
	return f, nil
}

// Items returns the file's items, or every fault in them. Where base has an item of the same code, that item
// supplies the columns that the file lacks.
func (f *File) Items(base menu.Menu, currency money.Currency) ([]menu.Item, error) {
	items := make([]menu.Item, 0, len(f.rows))
	rowOf := make(map[string]int, len(f.rows))
	codeAt := f.index("code")
	var faults []*problem.Problem
	fault := func(r row, column string, err error) {
		faults = append(faults, problem.Invalid("menu_bad_cell", "Row %d, %s: %.40q %v.", r.number, column, r.cell(f.index(column)), err).
			With("row", r.number).With("column", column))
	}

	for _, r := range f.rows {
		if len(faults) >= maxFaults {
			break
		}
		if len(r.cells) > len(f.columns) && strings.Join(r.cells[len(f.columns):], "") != "" {
			faults = append(faults, problem.Invalid("menu_extra_cells",
				"Row %d has more cells than there are headings. Put quotes around a value that holds a comma.", r.number).With("row", r.number))
			continue
		}
		item, ok := base.Item(r.cell(codeAt))
		if !ok {
			item.Station = menu.Kitchen
		}
		for i, c := range f.columns {
			if c == nil {
				continue
			}
			if c.required && r.cell(i) == "" {
				fault(r, c.name, errors.New("must not be empty"))
			} else if err := c.read(&item, r.cell(i), currency); err != nil {
				fault(r, c.name, err)
			}
		}
		if first, seen := rowOf[item.Code]; seen && r.cell(codeAt) != "" {
			fault(r, "code", fmt.Errorf("is already in row %d", first))
		}
		rowOf[item.Code] = r.number
		items = append(items, item)
	}

	if len(faults) > 0 {
		p := problem.Invalid("menu_faults", "Nothing was imported. Mend these and try again:")
		p.Errors = faults
		return nil, p
	}
	return items, nil
}

func (f *File) index(name string) int {
	return slices.IndexFunc(f.columns, func(c *column) bool { return c != nil && c.name == name })
}

// cell is empty past the end of a short row.
func (r row) cell(i int) string {
	if i >= len(r.cells) {
		return ""
	}
	return r.cells[i]
}
