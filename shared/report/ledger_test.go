package report_test

import (
	"testing"
	"time"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/report"
)

// Sales are tested where there are real ones, in edge and test.

var (
	noon   = time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC)
	today  = report.Period{Date: "2027-01-02", Currency: "CNY"}
	noSale = event.Kind{Type: "drawer.opened", Version: 1}
)

type ledger struct {
	report.Ledger
	t *testing.T
}

func (l *ledger) post(kind event.Kind, at time.Time, payload any) {
	data, err := json.Marshal(payload)
	if err == nil {
		err = l.Post(&event.Entry{Kind: kind, AtMillis: at.UnixMilli(), Payload: data}, nil)
	}
	if err != nil {
		l.t.Fatal(err)
	}
}

func (l *ledger) payIn(amount money.Amount) {
	l.post(report.DrawerUsed, noon, report.DrawerUse{Period: today, Incident: report.Incident{Kind: report.PayIn, Drawer: "bar", Amount: amount}})
}

func (l *ledger) unclosed() []report.Sheet {
	days, _ := calendar.New("UTC", "04:00")
	return l.Unclosed(days, "CNY")
}

func TestEachDrawerHasItsOwnShift(t *testing.T) {
	l := &ledger{t: t}
	for _, drawer := range []string{"bar", "door"} {
		l.post(report.ShiftOpened, noon, report.Shift{ID: drawer, Drawer: drawer, Float: 100, Expected: 100})
	}
	l.payIn(7)
	if bar, door := l.ShiftAt("bar").Expected, l.ShiftAt("door").Expected; bar != 107 || door != 100 {
		t.Errorf("the drawers expect %d and %d", bar, door)
	}
}

func TestACloneLeavesItsOriginalAlone(t *testing.T) {
	build := func() *ledger {
		l := &ledger{t: t}
		l.post(report.ShiftOpened, noon, report.Shift{Drawer: "bar"})
		l.payIn(7)
		return l
	}
	original := build()
	clone := &ledger{original.Clone(), t}
	clone.payIn(1)
	clone.post(report.DayClosed, noon, report.Z{Sheet: clone.unclosed()[0]})
	if !report.Same(&original.Ledger, &build().Ledger) {
		t.Errorf("the original became %+v", original.Ledger)
	}
}

func TestIncidentsAreAllCountedAndNotAllListed(t *testing.T) {
	l := &ledger{t: t}
	for range 1001 {
		l.payIn(1)
	}
	var twice report.Sheet
	twice.Add(&l.Sheets[0])
	twice.Add(&l.Sheets[0])
	if total := twice.IncidentTotals[0]; len(l.Sheets[0].Incidents) != 1000 || len(twice.Incidents) != 1000 || total.Count != 2002 || total.Amount != 2002 {
		t.Errorf("%d are listed, of %+v", len(twice.Incidents), total)
	}
}

func TestANoSaleIsOnTheZOfItsBusinessDay(t *testing.T) {
	l := &ledger{t: t}
	for _, hours := range []time.Duration{16, 0, 15} {
		l.post(noSale, noon.Add(hours*time.Hour), map[string]string{"drawer": "bar", "reason": "change", "by": "Cashier"})
	}
	for _, want := range []struct {
		date    calendar.Date
		noSales int
	}{{"2027-01-02", 2}, {"2027-01-03", 1}} {
		z := report.Z{Sheet: l.unclosed()[0]}
		if err := l.AuditZ(&z); err != nil || z.Date != want.date || len(z.NoSales) != want.noSales || z.NoSales[0].Reason != "change" {
			t.Fatalf("got %+v and %v, want %+v", z, err, want)
		}
		l.post(report.DayClosed, noon, z)
	}
	if left := l.unclosed(); len(left) > 0 {
		t.Errorf("%+v is left", left)
	}
}

func TestAnAuditNoticesWrongFigures(t *testing.T) {
	l := &ledger{t: t}
	l.post(report.ShiftOpened, noon, report.Shift{Drawer: "bar"})
	l.payIn(7)
	l.post(noSale, noon, map[string]string{"drawer": "bar"})

	for name, c := range map[string]struct {
		spoil func(*report.Z, *report.Shift)
		sound bool
	}{
		"nothing":        {func(*report.Z, *report.Shift) {}, true},
		"a total":        {func(z *report.Z, _ *report.Shift) { z.Total++ }, false},
		"a no-sale more": {func(z *report.Z, _ *report.Shift) { z.NoSales = append(z.NoSales, report.Incident{}) }, false},
		"the float":      {func(_ *report.Z, s *report.Shift) { s.Float++ }, false},
		"the shortage":   {func(_ *report.Z, s *report.Shift) { s.OverShort = 0 }, false},
	} {
		z, shift := report.Z{Sheet: l.unclosed()[0]}, *l.ShiftAt("bar")
		shift.Counted, shift.OverShort = 5, -2
		c.spoil(&z, &shift)
		if sound := l.AuditZ(&z) == nil && l.AuditShift(&shift) == nil; sound != c.sound {
			t.Errorf("with %s changed, sound is %t", name, sound)
		}
	}
}
