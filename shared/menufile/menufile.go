// Package menufile reads and writes a menu as a spreadsheet: CSV or xlsx.
package menufile

import (
	"bytes"
	"slices"
	"strings"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/problem"
)

const (
	// MaxBytes bounds a file.
	MaxBytes = 8 << 20
	// maxTitleRows is how many rows, blank ones aside, may come above the headings.
	maxTitleRows = 30
	// maxRows bounds the rows that hold anything.
	maxRows = menu.MaxItems + 2*maxTitleRows
)

// Options say how to take a file.
type Options struct {
	// Encoding, such as gbk, is that of a CSV file with no byte order mark. The default is UTF-8.
	Encoding string
	// RemoveMissing takes the file for the whole menu.
	RemoveMissing bool
}

// File is a table whose headings make sense.
type File struct {
	options Options
	table
	// otherSheets also have a menu's headings, and are not read.
	otherSheets []string
}

// row is a row that holds something, numbered as a spreadsheet would number it.
type row struct {
	number int
	// cells are as a spreadsheet shows them, tidied.
	cells []string
	// values, which only a workbook has, are the cells without their formats.
	values []string
}

// at is empty past the end of a short row.
func at(cells []string, i int) string {
	if i < 0 || i >= len(cells) {
		return ""
	}
	return cells[i]
}

// add tidies a row and keeps it, unless it is blank.
func add(rows []row, r row) []row {
	for i, cell := range r.cells {
		r.cells[i] = menu.Text(cell)
	}
	if !filled(r.cells) {
		return rows
	}
	return append(rows, r)
}

func filled(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool { return cell != "" })
}

// The first bytes of a zip archive, which an xlsx file is, and of an xls file or a workbook with a password.
var zipMagic, oleMagic = []byte("PK\x03\x04"), []byte("\xd0\xcf\x11\xe0")

// Parse reads a file's headings and rows.
func Parse(data []byte, options Options) (f *File, err error) {
	f = &File{options: options}
	switch {
	case bytes.HasPrefix(data, zipMagic):
		f.table, f.otherSheets, err = readWorkbook(data)
	case bytes.HasPrefix(data, oleMagic):
		err = errNotWorkbook
	default:
		f.table, err = readCSV(data, options.Encoding)
	}
	if err != nil {
		return nil, err
	}
	if err := f.checkHeadings(); err != nil {
		return nil, err
	}
	if f.rows = slices.DeleteFunc(f.rows, f.isTotal); len(f.rows) == 0 && options.RemoveMissing {
		return nil, ErrEmpty
	}
	return f, nil
}

// ErrEmpty refuses a file that holds nothing.
var ErrEmpty = problem.Invalid("menu_empty", "The file is empty. It needs a row of headings (code, name, price), and a row for each item.")

// isTotal knows a row of sums by its label, which stands in place of both code and name.
func (t *table) isTotal(r row) bool {
	code, name := t.cell(r, "code"), t.cell(r, "name")
	if code != "" && name != "" {
		return false
	}
	return slices.ContainsFunc(r.cells, func(cell string) bool {
		return slices.Contains([]string{"total", "grand total", "sum", "合计", "总计", "小计"}, strings.ToLower(strings.TrimRight(cell, ":：")))
	})
}
