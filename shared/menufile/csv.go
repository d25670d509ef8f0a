package menufile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func decode(data []byte, name string) (string, error) {
	encoding, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil {
		return "", problem.Invalid("menu_unknown_encoding", "%q is not an encoding. Use one such as gbk, big5 or windows-1252.", name)
	}
	text, _, err := transform.String(unicode.BOMOverride(encoding.NewDecoder()), string(data))
	switch {
	case err == nil && !strings.ContainsRune(text, utf8.RuneError):
		return lineEnds.Replace(text), nil
	case name == "":
		return "", problem.Invalid("menu_not_utf8",
			`The file is not UTF-8 text: Excel in China saves CSV as GBK. Give its encoding (--encoding gbk), or save it again as xlsx or "CSV UTF-8".`)
	default:
		return "", problem.Invalid("menu_wrong_encoding", `The file is not %s text. Give another encoding, or save it again as xlsx or "CSV UTF-8".`, name)
	}
}

// readCSV splits the text by whichever separator gives a row of headings.
func readCSV(data []byte, encoding string) (table, error) {
	text, err := decode(data, encoding)
	if err != nil {
		return table{}, err
	}
	if first, rest, _ := strings.Cut(text, "\n"); len(first) == len("sep=;") && strings.HasPrefix(first, "sep=") {
		text = rest // Excel does not show this line, or count it.
	}
	separator, most := ',', 0
	for _, candidate := range ",;\t|，" {
		top, _ := split(text, candidate, maxTitleRows+1) // A fault shows when the whole is read.
		if known := len(findTable(top).place); known > most {
			separator, most = candidate, known
		}
	}
	rows, err := split(text, separator, maxRows+1)
	if err != nil {
		return table{}, err
	}
	if len(rows) > maxRows {
		return table{}, menu.ErrTooLarge
	}
	t := findTable(rows)
	if t.missing() != "" {
		return t, nil
	}
	return t, t.checkWidths()
}

// split returns up to limit rows, even along with an error.
func split(text string, separator rune, limit int) (rows []row, _ error) {
	open := func(text string) *csv.Reader {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		return reader
	}
	reader := open(text)
	// A spreadsheet counts a blank line as a row, and a line break within a cell as none.
	for breaks := 0; len(rows) < limit; {
		start := reader.InputOffset()
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		var number int
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			number = bad.StartLine - breaks
			// The inches of a 12" pizza. Reading the whole file so leniently would let an open quote swallow rows.
			lenient := open(text[start:reader.InputOffset()])
			lenient.LazyQuotes = true
			if cells, err = lenient.Read(); err != nil || !errors.Is(bad.Err, csv.ErrBareQuote) {
				return rows, problem.Invalid("menu_not_csv", "Row %d is not CSV: %v.", number, bad.Err).With("row", number)
			}
		} else {
			line, _ := reader.FieldPos(0)
			number = line - breaks
		}
		if filled(cells[min(len(cells), maxColumns):]) {
			return rows, errTooWide
		}
		for i, cell := range cells {
			breaks += strings.Count(cell, "\n")
			cells[i] = unguard(strings.TrimSpace(cell))
		}
		rows = add(rows, row{number: number, cells: cells[:min(len(cells), maxColumns)]})
	}
	return rows, nil
}

// checkWidths catches a separator within a value, as in 38,50, which pushes the row's other cells along.
// Empty cells past the headings are innocent only if every row has them.
func (t *table) checkWidths() error {
	width := len(t.headings.cells)
	padded := len(t.rows) > 1 && !slices.ContainsFunc(t.rows, func(r row) bool { return len(r.cells) != len(t.rows[0].cells) })
	for _, r := range t.rows {
		if len(r.cells) > width && (!padded || filled(r.cells[width:])) {
			return problem.Invalid("menu_extra_cells",
				"Row %d has more cells than there are headings. Put quotes around a value that holds a comma.", r.number).With("row", r.number)
		}
	}
	return nil
}

var (
	// altered is text that a spreadsheet would not leave as it is: a formula, or what it takes for a number or a date.
	altered = regexp.MustCompile(`^'*(?:[-=+@－＝＋＠]|(?:0\d+|\d{12,}|\d+[-/.,:eE][-/.,:\d]+)$)`)
	// literal is how other programs keep a code's leading zeros.
	literal = regexp.MustCompile(`^="([^"]*)"$`)
)

// guard puts an apostrophe before text that a spreadsheet would alter or run.
func guard(text string) string {
	if altered.MatchString(text) {
		return "'" + text
	}
	return text
}

func unguard(cell string) string {
	if text, ok := strings.CutPrefix(cell, "'"); ok && altered.MatchString(text) {
		return text
	}
	if strings.HasPrefix(cell, "=") {
		return literal.ReplaceAllString(cell, "$1")
	}
	return cell
}

// CSV writes a menu as UTF-8, with the byte order mark that makes Excel read it so.
func CSV(m menu.Menu, currency money.Currency) ([]byte, error) {
	records := make([][]string, 1, 1+len(m.Items()))
	for _, c := range columns {
		records[0] = append(records[0], c.name)
	}
	for _, item := range m.Items() {
		record := make([]string, len(columns))
		for i, c := range columns {
			if record[i] = c.write(&item, currency); !c.numeric {
				record[i] = guard(record[i])
			}
		}
		records = append(records, record)
	}
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.UseCRLF = true
	err := writer.WriteAll(records)
	return []byte("\ufeff" + text.String()), err
}
