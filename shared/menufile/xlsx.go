package menufile

import (
	"bytes"
	"errors"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

const (
	maxUnzippedBytes = 64 << 20
	maxColumns       = 256
)

var (
	errNotWorkbook = problem.Invalid("menu_not_xlsx",
		"The file cannot be read as xlsx: it is of another kind such as xls, has a password, is damaged, or unzips to over %d MiB. Save it again as xlsx or CSV.",
		maxUnzippedBytes>>20)
	errTooWide = problem.Invalid("menu_too_wide", "The file has more than %d columns. Remove those that a menu does not need.", maxColumns).
			With("limit", maxColumns)
)

// readWorkbook reads the first visible sheet that has a menu's headings, and names any others that do.
func readWorkbook(data []byte) (t table, others []string, _ error) {
	// With the two limits equal, nothing is unzipped to the disk.
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnzippedBytes, UnzipXMLSizeLimit: maxUnzippedBytes})
	if err != nil {
		return t, nil, errNotWorkbook
	}
	defer book.Close()

	var chosen string
	for _, sheet := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(sheet); !visible {
			continue
		}
		top, err := readSheet(book, sheet, maxTitleRows+1)
		if err != nil {
			return t, nil, err
		}
		switch found := findTable(top); {
		case found.missing() != "":
			if t.headings.number == 0 || len(found.place) > len(t.place) {
				t = found
			}
		case chosen == "":
			chosen = sheet
		default:
			others = append(others, sheet)
		}
	}
	if chosen == "" {
		return t, nil, nil
	}
	rows, err := readSheet(book, chosen, maxRows+1)
	if err != nil {
		return t, nil, err
	}
	if len(rows) > maxRows {
		return t, nil, menu.ErrTooLarge
	}
	t = findTable(rows)
	return t, others, fillMerged(book, chosen, t.rows)
}

// readSheet returns up to limit rows. It reads the sheet twice over, since a code needs its format (007) and a
// price must do without (38.5, shown as 39).
func readSheet(book *excelize.File, sheet string, limit int) (rows []row, _ error) {
	shown, err := book.Rows(sheet)
	raw, rawErr := book.Rows(sheet)
	if err != nil || rawErr != nil {
		return nil, errNotWorkbook
	}
	for number := 1; len(rows) < limit && shown.Next() && raw.Next(); number++ {
		cells, err := shown.Columns()
		values, rawErr := raw.Columns(excelize.Options{RawCellValue: true})
		if err != nil || rawErr != nil {
			return nil, errNotWorkbook
		}
		if len(values) > maxColumns {
			return nil, errTooWide
		}
		rows = add(rows, row{number, cells, values})
	}
	if errors.Join(shown.Close(), raw.Close()) != nil {
		return nil, errNotWorkbook
	}
	return rows, nil
}

// fillMerged gives a cell that is merged down several rows, as a category often is, to each of them.
func fillMerged(book *excelize.File, sheet string, rows []row) error {
	if !hasMerges(book) {
		return nil
	}
	merged, err := book.GetMergeCells(sheet, true)
	if err != nil {
		return errNotWorkbook
	}
	for _, area := range merged {
		column, top, err := excelize.CellNameToCoordinates(area.GetStartAxis())
		_, bottom, endErr := excelize.CellNameToCoordinates(area.GetEndAxis())
		if err != nil || endErr != nil {
			return errNotWorkbook
		}
		first := sort.Search(len(rows), func(i int) bool { return rows[i].number >= top })
		for i := first + 1; i < len(rows) && rows[first].number == top && rows[i].number <= bottom && column <= maxColumns; i++ {
			rows[i].cells = set(rows[i].cells, column-1, at(rows[first].cells, column-1))
			rows[i].values = set(rows[i].values, column-1, at(rows[first].values, column-1))
		}
	}
	return nil
}

// hasMerges saves most workbooks a third of their time, since listing merged cells decodes the whole sheet again.
func hasMerges(book *excelize.File) bool {
	for _, part := range book.Pkg.Range {
		if xml, _ := part.([]byte); bytes.Contains(xml, []byte("mergeCell")) {
			return true
		}
	}
	return false
}

func set(cells []string, i int, cell string) []string {
	cells = append(cells, make([]string, max(0, i+1-len(cells)))...)
	cells[i] = cell
	return cells
}

// dated is how a date or a time is shown. Its value is a count of days, which would pass for a price.
var dated = regexp.MustCompile(`\d[-/:年月]\d|\d\.\d+\.\d|\d[日月]|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec`)

// text is what a column should read in the row's cell i.
func (r row) text(i int, numeric bool) string {
	shown, raw := at(r.cells, i), at(r.values, i)
	if raw == "" || raw == shown {
		return shown
	}
	value, err := strconv.ParseFloat(raw, 64)
	if err != nil || dated.MatchString(shown) || !numeric && !exponent.MatchString(shown) {
		return shown
	}
	var percent string
	if strings.HasSuffix(shown, "%") {
		value, percent = value*100, "%"
	}
	return plain(value) + percent
}

// XLSX writes a menu as a workbook. Text goes into cells of type and format text, so none is a formula, and a
// code keeps its zeros even when it is typed again.
func XLSX(m menu.Menu, currency money.Currency) ([]byte, error) {
	const sheet, textFormat = "Sheet1", 49
	book := excelize.NewFile()
	defer book.Close()
	textStyle, textErr := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	bold, boldErr := book.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	stream, err := book.NewStreamWriter(sheet)
	if err := errors.Join(textErr, boldErr, err); err != nil {
		return nil, err
	}

	cells := make([]any, len(columns))
	for i, c := range columns {
		cells[i], err = excelize.Cell{StyleID: bold, Value: c.name}, errors.Join(err, stream.SetColWidth(i+1, i+1, c.width))
		if !c.numeric {
			err = errors.Join(err, stream.SetColStyle(i+1, i+1, textStyle))
		}
	}
	err = errors.Join(err, stream.SetPanes(&excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}), stream.SetRow("A1", cells))

	for n, item := range m.Items() {
		for i, c := range columns {
			text := c.write(&item, currency)
			if len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
				return nil, problem.Conflict("menu_cell_too_long", "%s has more modifiers than a cell of a workbook holds. Export CSV instead.", item.Name).
					With("name", item.Name)
			}
			if number, err := strconv.ParseFloat(text, 64); c.numeric && err == nil {
				cells[i] = number
			} else if cells[i] = nil; text != "" {
				cells[i] = excelize.Cell{StyleID: textStyle, Value: text}
			}
		}
		err = errors.Join(err, stream.SetRow("A"+strconv.Itoa(n+2), cells))
	}
	if err := errors.Join(err, stream.Flush()); err != nil {
		return nil, err
	}
	data, err := book.WriteToBuffer()
	return data.Bytes(), err
}
