package menufile

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/xuri/excelize/v2"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/problem"
)

// table is a row of headings, and the rows below it.
type table struct {
	headings row
	// place says which cell of a row holds each column, by its name.
	place map[string]int
	// twice is a heading that is repeated, if any is.
	twice string
	rows  []row
}

func (t *table) cell(r row, column string) string {
	if i, ok := t.place[column]; ok {
		return at(r.cells, i)
	}
	return ""
}

// findTable takes for the headings the first row that has all that are required, or else the one that comes nearest.
func findTable(rows []row) (best table) {
	for i, r := range rows[:min(len(rows), maxTitleRows+1)] {
		t := table{headings: r, place: map[string]int{}, rows: rows[i+1:]}
		rankOf := map[string]int{}
		for i, heading := range r.cells {
			m, ok := meaningOf(heading)
			switch rank, taken := rankOf[m.column]; {
			case !ok || taken && rank < m.rank:
			case taken && rank == m.rank:
				t.twice = heading
			default:
				t.place[m.column], rankOf[m.column] = i, m.rank
			}
		}
		if t.missing() == "" {
			return t
		}
		if i == 0 || len(t.place) > len(best.place) {
			best = t
		}
	}
	return best
}

// missing names a required column that the table lacks, if any.
func (t *table) missing() string {
	for _, c := range columns {
		if _, ok := t.place[c.name]; c.required && !ok {
			return c.name
		}
	}
	return ""
}

func (t *table) checkHeadings() error {
	switch number, missing := t.headings.number, t.missing(); {
	case number == 0:
		return ErrEmpty
	case missing != "":
		return problem.Invalid("menu_column_missing",
			"Row %d has no heading %q. A menu needs the headings code, name and price (编码, 名称, 价格).", number, missing).
			With("row", number).With("column", missing)
	case t.twice != "":
		return problem.Invalid("menu_column_twice", "Row %d has the heading %q twice.", number, t.twice).With("row", number).With("value", t.twice)
	default:
		return nil
	}
}

// ignored lists the headings that mean nothing here. A column that has cells and no heading goes by its letter.
func (t *table) ignored() (headings []string) {
	read, width := map[int]bool{}, len(t.headings.cells)
	for _, i := range t.place {
		read[i] = true
	}
	for _, r := range t.rows {
		width = max(width, len(r.cells))
	}
	for i := range width {
		heading := at(t.headings.cells, i)
		if heading == "" && slices.ContainsFunc(t.rows, func(r row) bool { return at(r.cells, i) != "" }) {
			heading = letter(i)
		}
		if heading != "" && !read[i] {
			headings = append(headings, heading)
		}
	}
	return headings
}

func letter(i int) string {
	name, _ := excelize.ColumnNumberToName(i + 1) // No row is wider than maxColumns.
	return name
}

// meaning is the column that a heading stands for. Of two headings for one column, the lower rank is read.
type meaning struct {
	column string
	rank   int
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	for _, c := range columns {
		for rank, heading := range append([]string{c.name}, strings.Fields(c.aliases)...) {
			all[letters(heading)] = meaning{c.name, rank}
		}
	}
	return all
}()

// letters drops a heading's case, spaces and punctuation.
func letters(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

var (
	remark = regexp.MustCompile(`^(.+?) ?[(\[/ ]([^(\[/ ]+?)[)\]]?$`)
	// harmless remarks leave a heading's meaning as it is. Others may not: "price (cents)".
	harmless  = []string{"元", "rmb", "yuan", "必填", "选填", "required", "optional"}
	bilingual = regexp.MustCompile(`^(\p{Han}+)(\P{Han}+)$|^(\P{Han}+)(\p{Han}+)$`)
)

// meaningOf knows a heading in either language or both, and with a remark such as "(元)".
func meaningOf(heading string) (meaning, bool) {
	heading = menu.Code(heading)
	if m, ok := meanings[letters(heading)]; ok {
		return m, true
	}
	if parts := remark.FindStringSubmatch(heading); parts != nil {
		if note := letters(parts[2]); slices.Contains(harmless, note) || money.Currency(parts[2]).Valid() {
			return meaningOf(parts[1])
		}
	}
	if parts := bilingual.FindStringSubmatch(letters(heading)); parts != nil {
		m, ok := meanings[parts[1]+parts[3]]
		return m, ok && m.column == meanings[parts[2]+parts[4]].column
	}
	return meaning{}, false
}
