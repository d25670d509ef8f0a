package books

import (
	"errors"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/money"
)

const xlsxType = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

// workbook gives each of a report's tables a sheet, whether or not it has rows, so that every export has the same shape.
func workbook(r *Report, settings store.Settings) ([]byte, error) {
	w := wordingOf(settings)
	summary := w.statement(r)
	var head table
	head.sum(w.title(r), settings.Name)
	summary.rows = slices.Concat(head.rows, w.facts(r).rows, []tableRow{{}}, summary.rows)

	book := spreadsheet{File: excelize.NewFile(), digits: r.Digits, styles: map[look]int{}}
	defer book.Close()
	if err := book.SetSheetName(book.GetSheetName(0), summary.title); err != nil {
		return nil, err
	}
	for _, t := range []table{
		summary, w.tenders(r), w.items(r), w.taxes(r), w.modes(r), w.hours(r), w.drawers(r), w.shifts(r), w.incidentTotals(r), w.incidents(r),
	} {
		if err := book.sheet(t); err != nil {
			return nil, err
		}
	}
	data, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return data.Bytes(), nil
}

type spreadsheet struct {
	*excelize.File
	digits int
	styles map[look]int
}

type look struct {
	format string
	bold   bool
}

func (s *spreadsheet) sheet(t table) error {
	if _, err := s.NewSheet(t.title); err != nil {
		return err
	}
	out, err := s.NewStreamWriter(t.title)
	if err != nil {
		return err
	}
	if len(t.columns) > 0 {
		heading := tableRow{strong: true}
		for _, column := range t.columns {
			heading.cells = append(heading.cells, column)
		}
		t.rows = slices.Insert(t.rows, 0, heading)
	}
	if err := errors.Join(out.SetColWidth(1, 1, 30), out.SetColWidth(2, max(2, len(t.columns)), 18)); err != nil {
		return err
	}
	for i, r := range t.rows {
		cells := make([]any, len(r.cells))
		for n, cell := range r.cells {
			if cells[n], err = s.cell(cell, r.strong); err != nil {
				return err
			}
		}
		start, _ := excelize.CoordinatesToCellName(1, i+1) // No table comes near a sheet's million rows.
		if err := out.SetRow(start, cells); err != nil {
			return err
		}
	}
	return out.Flush()
}

// cell makes figures numbers. Text gets the text format, so that it stays text even when someone edits the cell.
func (s *spreadsheet) cell(value any, bold bool) (excelize.Cell, error) {
	l := look{"General", bold}
	switch v := value.(type) {
	case string:
		l.format = "@"
	case money.Amount:
		value, l.format = float64(v)/math.Pow10(s.digits), strings.TrimSuffix("#,##0."+strings.Repeat("0", s.digits), ".")
	case money.Quantity:
		value = float64(v) / float64(money.One)
	case time.Time:
		l.format = "yyyy-mm-dd hh:mm"
	}
	style, known := s.styles[l]
	if !known {
		var err error
		if style, err = s.NewStyle(&excelize.Style{CustomNumFmt: &l.format, Font: &excelize.Font{Bold: bold}}); err != nil {
			return excelize.Cell{}, err
		}
		s.styles[l] = style
	}
	return excelize.Cell{StyleID: style, Value: value}, nil
}
