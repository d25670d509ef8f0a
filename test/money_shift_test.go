package test_test

import (
	"testing"

	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/report"
)

func TestAShiftClosesAcrossACutLinkAndHQAgrees(t *testing.T) {
	c := newChain(t)
	s := c.storeInMexico("2027-03-01T11:00:00-06:00")
	ask[[]byte](s.program, "POST /v1/menu/imports", []byte("code,name,price\nsoup,Soup,25\nstew,Stew,35\n"))
	shift := ask[report.Shift](s.program, "POST /v1/shifts", fields{"float": 10000})
	s.caughtUp()

	c.relay.Cut()
	s.becomes("offline")
	for item, price := range map[string]int{"soup": 2500, "stew": 3500} {
		ask[[]byte](s.program, "POST /v1/orders", fields{
			"lines": []fields{{"item": item, "quantity": 1}}, "payments": []fields{{"method": "cash", "amount": price}},
		})
	}
	shift = ask[report.Shift](s.program, "POST /v1/shifts/"+shift.ID+"/close", fields{"counted": 16000})
	s.same("what the shift took and expects, and its over or short", []money.Amount{shift.Taken, shift.Expected, shift.OverShort}, []money.Amount{6000, 16000, 0})
	ask[[]byte](s.program, "POST /v1/reports/z", nil)
	s.is("offline")
	s.same("HQ's figures while the link is cut", s.atHQ("2027-03-01"), report.Figures{})

	c.relay.Restore()
	s.caughtUp()
	want := report.Figures{Orders: 2, Total: 6000}
	s.same("the box's and HQ's figures", []report.Figures{s.dayOf("2027-03-01").Figures, s.atHQ("2027-03-01")}, []report.Figures{want, want})
	s.same("the closed shifts that HQ holds, and those of them that expect 160.00", []int{
		c.count(`SELECT count(*) FROM entries WHERE type = 'shift.closed'`),
		c.count(`SELECT count(*) FROM entries WHERE type = 'shift.closed' AND CAST(payload AS TEXT) ->> 'expected' = 16000`),
	}, []int{1, 1})
}
