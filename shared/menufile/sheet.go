package menufile

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tillbox/tillbox/shared/problem"
)

// row is a row of cells, numbered as a spreadsheet would number it.
type row struct {
	number int
	cells  []string
}

// readSheet returns the rows that hold anything, with their cells trimmed.
func readSheet(data []byte) ([]row, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(encoding.Nop.NewDecoder()), data)
	if err != nil || !utf8.Valid(text) {
		return nil, problem.Invalid("menu_not_utf8", `The file is not UTF-8 text. Save it again as "CSV UTF-8".`)
	}
	reader := csv.NewReader(bytes.NewReader(text))
	reader.FieldsPerRecord = -1

	var sheet []row
	// A spreadsheet counts a blank line as a row, and a line break within a cell as none.
	for breaks := 0; ; {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return sheet, nil
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			number := bad.StartLine - breaks
			return nil, problem.Invalid("menu_not_csv", "Row %d is not CSV: %v.", number, bad.Err).With("row", number)
		}
		line, _ := reader.FieldPos(0)
		number := line - breaks
		for i, cell := range cells {
			breaks += strings.Count(cell, "\n")
			cells[i] = strings.Join(strings.Fields(cell), " ")
		}
		if slices.ContainsFunc(cells, func(cell string) bool { return cell != "" }) {
			sheet = append(sheet, row{number, cells})
		}
	}
}
