package test_test

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/tillbox/tillbox/edge"
	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/report"
)

func TestASaleHasTheStoresDateAtTheBoxAndAtHQ(t *testing.T) {
	type sale struct {
		at    string
		total money.Amount
	}
	for name, c := range map[string]struct {
		sales []sale
		days  map[calendar.Date]money.Amount
		hours []int
	}{
		"19:00 is already tomorrow in UTC": {
			[]sale{{"2027-03-01T19:00:00-06:00", 1000}},
			map[calendar.Date]money.Amount{"2027-03-01": 1000, "2027-03-02": 0},
			[]int{19},
		},
		"the day ends at 04:00": {
			[]sale{{"2027-03-01T23:30:00-06:00", 10000}, {"2027-03-02T01:30:00-06:00", 5000}, {"2027-03-02T04:00:00-06:00", 2000}},
			map[calendar.Date]money.Amount{"2027-03-01": 15000, "2027-03-02": 2000},
			[]int{1, 23},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newChain(t).storeInMexico(c.sales[0].at)
			ask[[]byte](s.program, "POST /v1/menu/imports", []byte("code,name,price\nten,Ten,10\n"))
			for _, sale := range c.sales {
				s.setClock(sale.at)
				ask[[]byte](s.program, "POST /v1/orders", fields{
					"lines": []fields{{"item": "ten", "quantity": sale.total / 1000}}, "payments": []fields{{"method": "cash", "amount": sale.total}},
				})
			}
			s.caughtUp()
			for date, total := range c.days {
				s.same("the box's and HQ's total of "+string(date), []money.Amount{s.dayOf(date).Total, s.atHQ(date).Total}, []money.Amount{total, total})
			}
			var hours []int
			for _, h := range s.dayOf("2027-03-01").Hours {
				hours = append(hours, h.Hour)
			}
			s.same("the hours", hours, c.hours)
		})
	}
}

// clockedStore is a joined store at UTC-6, whose clock the test sets. It is verified when the test ends.
type clockedStore struct {
	*store
	hq  chain
	now atomic.Pointer[time.Time]
}

func (c chain) storeInMexico(at string) *clockedStore {
	s := &clockedStore{store: &store{program: &program{t: c.t, dir: c.t.TempDir(), addr: "127.0.0.1:0"}}, hq: c}
	s.setClock(at)
	cfg := edge.Config{Dir: s.dir, Log: s.log("box"), Now: func() time.Time { return *s.now.Load() }}
	s.open = func() (daemon, error) { return edge.Open(c.t.Context(), cfg) }
	c.t.Cleanup(func() {
		_, err := edge.Verify(context.Background(), s.dir)
		s.check(err)
	})
	s.start()
	s.configure("time_zone", "America/Mexico_City")
	s.join(c.invite("north"))
	return s
}

func (s *clockedStore) setClock(at string) {
	now, err := time.Parse(time.RFC3339, at)
	s.check(err)
	s.now.Store(&now)
}

func (s *clockedStore) configure(name string, value any) {
	settings := ask[fields](s.program, "GET /v1/settings", nil)
	settings[name] = value
	ask[[]byte](s.program, "PUT /v1/settings", settings)
}

// dayReport is the box's answer for a business day.
type dayReport struct {
	report.Sheet
	Closings []report.Closing `json:"closings"`
	Unclosed bool             `json:"unclosed"`
}

func (s *clockedStore) dayOf(date calendar.Date) dayReport {
	return ask[dayReport](s.program, "GET /v1/reports/day?date="+string(date), nil)
}

func (s *clockedStore) atHQ(date calendar.Date) (figures report.Figures) {
	s.hq.read("/v1/reports/day?store=north&date="+string(date), &figures)
	return figures
}

func (s *clockedStore) same(what string, got, want any) {
	s.t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		s.t.Fatalf("%s (-want +got):\n%s", what, diff)
	}
}
