package edge_test

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tillbox/tillbox/edge/internal/access"
	"github.com/tillbox/tillbox/edge/internal/books"
	"github.com/tillbox/tillbox/edge/internal/cash"
	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/test/rig"
)

// openShift returns the start of the shift's routes.
func (c caller) openShift(float money.Amount) (shift string) {
	c.t.Helper()
	return "POST /v1/shifts/" + get[cash.OpenShift](c, "POST /v1/shifts", cash.ShiftStart{Float: float}).ID
}

func (c caller) closeShift(shift string, counted money.Amount) books.ClosedShift {
	c.t.Helper()
	return get[books.ClosedShift](c, shift+"/close", cash.ShiftCount{Counted: counted})
}

// sellAt sells something at a price, for cash.
func (b *box) sellAt(price, tendered money.Amount) order.Order {
	b.t.Helper()
	b.do("POST /v1/menu/imports", fmt.Sprintf("code,name,price\np%d,Dish,%s\n", price, money.Currency("CNY").Format(price)))
	return b.place(fmt.Sprintf(`{"lines":[{"item":"p%d","quantity":1}],"payments":[{"method":"cash","amount":%d}]}`, price, tendered))
}

// lent returns c with a manager's approval of its next command.
func (c caller) lent(manager access.Member, right auth.Right) caller {
	c.t.Helper()
	c = c.keyed(rand.Text())
	c.Approval = get[access.Approval](c, "POST /v1/approvals", fmt.Sprintf(`{"staff":%q,"pin":"2468","right":%q,"key":%q}`, manager.ID, right, c.Key)).Approval
	return c
}

func TestWhatAShiftExpects(t *testing.T) {
	for name, c := range map[string]struct {
		float money.Amount
		trade func(b *box, shift string)
		want  money.Amount
	}{
		"the float and two sales": {10000, func(b *box, _ string) { b.sellAt(2500, 2500); b.sellAt(3500, 3500) }, 16000},
		"change is not kept":      {50000, func(b *box, _ string) { b.sellAt(74900, 100000) }, 124900},
		"a refund comes out": {0, func(b *box, _ string) {
			b.sellAt(7000, 7000)
			b.act(b.sellAt(3000, 3000), "refunds", `{"all":true,"reason":"cold"}`)
		}, 7000},
		"a reopening gives the tip back too": {500, func(b *box, _ string) {
			o := b.place(`{"lines":[{"item":"rice","quantity":1}],"payments":[{"method":"cash","amount":1000,"tip":200}]}`)
			b.act(o, "reopen", `{"version":$v,"reason":"wrong bill"}`)
		}, 500},
		"part of an open bill is in the drawer": {0, func(b *box, _ string) {
			b.act(b.seat("1", "fish", 1), "payments", pay(1, 2000))
		}, 2000},
		"pay in and out, across a restart": {10000, func(b *box, shift string) {
			b.do(shift+"/pay-ins", cash.Movement{Amount: 5000, Reason: "coins"})
			b.restart()
			b.do(shift+"/pay-outs", cash.Movement{Amount: 1250, Reason: "ice"})
		}, 13750},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBox(t)
			shift := b.openShift(c.float)
			c.trade(b, shift)
			closed := b.closeShift(shift, 10000)
			equal(t, []money.Amount{closed.Expected, closed.OverShort}, []money.Amount{c.want, 10000 - c.want})
			equal(t, b.closeShift(b.openShift(0), 0).Flow, report.Flow{})
		})
	}
}

func TestReceiptsCountOnThroughShiftsAndDays(t *testing.T) {
	b := newBox(t)
	shift := b.openShift(0)
	for range 9 {
		b.sell()
	}
	equal(t, b.sell().Receipt, "000010")
	b.closeShift(shift, 36000)
	b.openShift(0)
	equal(t, b.sell().Receipt, "000011")
	b.closeDay()
	equal(t, b.sell().Receipt, "000012")
}

func TestCashWithNoShiftOpenIsAccountedFor(t *testing.T) {
	b := newBox(t)
	b.sell()
	equal(t, get[cash.Drawers](b.caller, "GET /v1/drawers", nil).Outside, 3600)
	shift := b.openShift(13600)
	b.sell()
	equal(t, b.closeShift(shift, 17100).OverShort, -100)
	equal(t, b.day("").Drawers, []report.DrawerRow{{Drawer: "receipt", Flow: report.Flow{Taken: 7200}, Outside: 3600, OverShort: -100}})
}

func TestACashierCountsBlindAndBorrowsRights(t *testing.T) {
	b := newBox(t)
	boss, till := b.hire("Boss", "manager"), b.pair("till").signIn(b.hire("Cashier", "cashier"))
	shift := till.openShift(10000)
	till.sell()
	till.refused(shift+"/pay-outs", `{"amount":700,"reason":"ice"}`, 403, "approval_needed")
	paid := get[report.Incident](till.lent(boss, cash.PayOut), shift+"/pay-outs", `{"amount":700,"reason":"ice"}`)
	equal(t, []string{paid.By, paid.Approver}, []string{"Cashier", "Boss"})

	till.refused("POST /v1/reports/z", nil, 403, "approval_needed")
	for _, route := range []string{"day", "x", "z", "z/0001", "day/xlsx"} {
		till.refused("GET /v1/reports/"+route, nil, 403, "forbidden")
	}
	for _, answer := range [][]byte{
		get[[]byte](till, "GET /v1/drawers", nil), get[[]byte](till, "GET /v1/shifts", nil), get[[]byte](till, shift+"/count", `{}`),
		get[[]byte](till.lent(boss, books.CloseDay), "POST /v1/reports/z", nil),
	} {
		if text := string(answer); strings.Contains(text, ":12900") || strings.Contains(text, ":3600") {
			t.Errorf("the cashier is told the takings: %s", text)
		}
	}
	equal(t, get[cash.Drawers](b.caller, "GET /v1/drawers", nil).Shifts[0].Takings, &cash.Takings{Taken: 3600, Expected: 12900})
	equal(t, till.closeShift(shift, 13000).OverShort, 100)
}

func TestEachTillsDrawerOpensForItsOwnShift(t *testing.T) {
	var printers [2]*rig.Thermal
	var flags []string
	for i, station := range []string{"receipt", "bar"} {
		printers[i] = rig.NewThermal()
		url, stop, err := printers[i].Listen()
		must(t, err)
		t.Cleanup(stop)
		flags = append(flags, station+"="+url)
	}
	b := newBox(t, flags...)
	boss, bar := b.hire("Boss", "manager"), b.pair("till").signIn(b.hire("Cashier", "cashier"))
	b.do("PUT /v1/printers/tills", fmt.Sprintf(`{"device":%q,"station":"bar"}`, get[access.Me](bar, "GET /v1/me", nil).Device.ID))
	pulses := func(main, own int) {
		t.Helper()
		got := func() [2]int { return [2]int{printers[0].Pulses(), printers[1].Pulses()} }
		for limit := time.Now().Add(time.Minute); got() != [2]int{main, own} && time.Now().Before(limit); {
			time.Sleep(10 * time.Millisecond)
		}
		equal(t, got(), [2]int{main, own})
	}

	mainShift, barShift := b.openShift(100), bar.openShift(200)
	pulses(1, 1)
	bar.do(barShift+"/pay-ins", cash.Movement{Amount: 5, Reason: "coins"})
	pulses(1, 2)
	bar.lent(boss, spool.NoSale).do("POST /v1/drawer/openings", `{"reason":"change"}`)
	pulses(1, 3)
	bar.sell()
	pulses(1, 4)

	bar.refused(mainShift+"/close", `{"counted":100}`, 403, "approval_needed")
	equal(t, bar.lent(boss, cash.AnyDrawer).closeShift(mainShift, 100).Expected, 100)
	bar.do(barShift+"/count", `{}`)
	pulses(1, 5)
	equal(t, bar.closeShift(barShift, 0).Expected, 3805)
	pulses(1, 6)
	equal(t, b.closeDay().NoSales, []report.Incident{
		{Kind: report.NoSale, At: *b.clock.Load(), Drawer: "bar", Reason: "change", By: "Cashier", Approver: "Boss"},
	})
}

func TestShiftCommandsHappenOnceOrAreRefused(t *testing.T) {
	b := newBox(t)
	shift := b.openShift(100)
	b.refused("POST /v1/shifts", `{"float":0}`, 409, "shift_open")
	b.refused(shift+"/pay-ins", `{"amount":5,"reason":" "}`, 422, "reason_required")
	b.refused(shift+"/pay-ins", `{"amount":-5,"reason":"x"}`, 422, "invalid_request")
	yen := get[store.Settings](b.caller, "GET /v1/settings", nil)
	yen.Currency = "JPY"
	b.refused("PUT /v1/settings", yen, 409, "currency_in_use")

	for range 2 {
		b.keyed("in").do(shift+"/pay-ins", `{"amount":5,"reason":"x"}`)
	}
	first := b.keyed("count").closeShift(shift, 105)
	equal(t, first.Expected, 105)
	equal(t, b.keyed("count").closeShift(shift, 105), first)
	b.refused(shift+"/close", `{"counted":0}`, 409, "shift_closed")
}

func TestPastShiftsAndZReportsComeInPages(t *testing.T) {
	b := newBox(t)
	for i := range money.Amount(31) {
		b.closeShift(b.openShift(i), i)
		b.closeDay()
	}
	shifts := get[books.ClosedShifts](b.caller, "GET /v1/shifts", nil)
	older := get[books.ClosedShifts](b.caller, "GET /v1/shifts?before="+shifts.Shifts[29].ID, nil)
	equal(t, []any{shifts.Shifts[0].Float, shifts.More, len(older.Shifts), older.Shifts[0].Float, older.More}, []any{money.Amount(30), true, 1, money.Amount(0), false})

	zs, first := get[books.ZReports](b.caller, "GET /v1/reports/z", nil), get[books.ZReports](b.caller, "GET /v1/reports/z?before=0002", nil)
	equal(t, []any{zs.Reports[0].Number, zs.More, len(first.Reports), first.Reports[0].Number, first.More}, []any{"0031", true, 1, "0001", false})
}
