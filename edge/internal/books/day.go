package books

import (
	"cmp"
	"context"
	"slices"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/report"
)

// Report is a sheet as it is shown, printed and exported.
type Report struct {
	Kind ReportKind `json:"kind" enum:"day,x,z"`
	report.Sheet
	Digits  int             `json:"digits" doc:"The decimal places of the currency's minor unit."`
	Closing *report.Closing `json:"closing,omitzero" doc:"Of a Z report."`
}

// ReportKind says which part of a day a report is of.
type ReportKind string

// The kinds of report.
const (
	WholeDay ReportKind = "day"
	// X is what no Z has yet.
	X ReportKind = "x"
	Z ReportKind = "z"
)

func reportOf(kind ReportKind, sheet report.Sheet, closing *report.Closing) Report {
	return Report{kind, sheet, sheet.Currency.Digits(), closing}
}

// Day is one business day: its Z reports, and whatever has come since.
type Day struct {
	Report
	Closings []ZSummary `json:"closings" doc:"Its Z reports."`
	Unclosed bool       `json:"unclosed" doc:"Some of it is on no Z yet."`
}

// waiting returns the sheet of a date that no Z has yet, and whether there is anything on it.
func (b *Books) waiting(s *snapshot, date calendar.Date) (report.Sheet, bool) {
	settings := b.cfg.Store.Load()
	sheets := unclosed(&s.Ledger, settings)
	if i := slices.IndexFunc(sheets, func(s report.Sheet) bool { return s.Date == date }); i >= 0 {
		return sheets[i], true
	}
	return report.Sheet{Period: report.Period{Date: date, Currency: settings.Currency}}, false
}

func (b *Books) day(ctx context.Context, date calendar.Date) (day Day, _ error) {
	s, err := b.catchUp(ctx)
	if err != nil {
		return day, err
	}
	date = cmp.Or(date, b.cfg.Store.Today())
	// A Z that is newer than the snapshot would be counted twice.
	if day.Closings, err = summariesOf(ctx, b.cfg.Journal.Readers, date, s.Through); err != nil {
		return day, err
	}
	var rest report.Sheet
	rest, day.Unclosed = b.waiting(s, date)

	// Only a clock that is set back across a change of currency gives a date two. The first is the day's, and the
	// other is on Z reports of its own.
	whole := report.Sheet{Period: rest.Period}
	if len(day.Closings) > 0 {
		whole.Period = day.Closings[0].Period
	}
	for i := range day.Closings {
		z, err := loadZ(ctx, b.cfg.Journal.Readers, day.Closings[i].Number)
		if err != nil {
			return day, err
		}
		if z.Period == whole.Period {
			whole.Add(&z.Sheet)
		}
	}
	if rest.Period == whole.Period {
		whole.Add(&rest)
	}
	day.Report = reportOf(WholeDay, whole, nil)
	return day, nil
}

func (b *Books) x(ctx context.Context, date calendar.Date) (Report, error) {
	s, err := b.catchUp(ctx)
	if err != nil {
		return Report{}, err
	}
	sheet, _ := b.waiting(s, cmp.Or(date, b.cfg.Store.Today()))
	return reportOf(X, sheet, nil), nil
}

func (b *Books) z(ctx context.Context, number string) (Report, error) {
	z, err := loadZ(ctx, b.cfg.Journal.Readers, number)
	if err != nil {
		return Report{}, err
	}
	return reportOf(Z, z.Sheet, &z.Closing), nil
}
