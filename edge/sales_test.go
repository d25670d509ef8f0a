package edge_test

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/tillbox/tillbox/edge"
	"github.com/tillbox/tillbox/edge/internal/bills"
	"github.com/tillbox/tillbox/edge/internal/catalog"
	"github.com/tillbox/tillbox/edge/internal/kitchen"
	"github.com/tillbox/tillbox/edge/internal/sales"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/test/rig"
)

func pay(version int, amount money.Amount) string {
	return fmt.Sprintf(`{"version":%d,"method":"cash","amount":%d}`, version, amount)
}

func TestCounterSale(t *testing.T) {
	b := newBox(t)
	next := b.listen()
	o := b.sell()

	equal(t, []string{o.Number, o.Call, string(o.BusinessDate), string(o.Status), o.Receipt}, []string{"20270102001", "001", "2027-01-02", "paid", "000001"})
	equal(t, o.Sums, order.Sums{Subtotal: 3600, Tax: 204, Total: 3600, Paid: 3600, Change: 1400})
	equal(t, get[order.Order](b.caller, "GET /v1/orders/"+o.ID, nil), o)
	equal(t, get[sales.Orders](b.caller, "GET /v1/orders?status=closed", nil).Orders, []bills.Summary{bills.Summarise(&o)})
	equal(t, b.day("").Figures, report.Figures{Orders: 1, Total: 3600, Tax: 204})
	contains(t, next("ticket"), o.Number, "牛肉面")

	id := get[kitchen.Board](b.caller, "GET /v1/kitchen/tickets", nil).Tickets[0].ID
	b.do("POST /v1/kitchen/tickets/"+id+"/bump", nil)
	b.do("POST /v1/kitchen/tickets/"+id+"/bump", nil)
	contains(t, next("bump"), id)
	equal(t, b.tickets(), nil)
}

func TestASalePrintsByStationAndOpensTheDrawerOnce(t *testing.T) {
	printers, flags := map[string]*rig.Printer{}, []string{}
	for _, station := range []string{"receipt", "kitchen", "bar"} {
		printer, err := rig.StartPrinter()
		must(t, err)
		t.Cleanup(printer.Close)
		printers[station], flags = printer, append(flags, station+"="+printer.URL())
	}
	b := newBox(t, flags...)
	const cart = `{"lines":[{"item":"noodles","quantity":2,"note":"少辣\u001bp"},{"item":"tea","quantity":1}],
		"discount":{"amount":200},"payments":[{"method":"cash","amount":10000}]}`
	b.keyed("once").place(cart)
	b.keyed("once").place(cart)
	b.place(`{"table":"last","lines":[{"item":"rice","quantity":1},{"item":"tea","quantity":1}],"payments":[{"method":"cash","amount":1900}]}`)

	paper := map[string]string{}
	for station, printer := range printers {
		tickets, err := printer.WaitTickets(t.Context(), 2)
		must(t, err)
		text, _ := simplifiedchinese.GB18030.NewDecoder().Bytes(tickets[0].Bytes)
		paper[station] = strings.Join(strings.Fields(string(text)), " ")
		contains(t, string(tickets[1].Bytes), "last")
	}
	contains(t, paper["receipt"], "20270102001", "牛肉面 x2 36.00", "优惠 -2.00", "50.00", "现金 100.00", "找零 50.00")
	contains(t, paper["kitchen"], "取餐号 001", "牛肉面 x2", "少辣")
	contains(t, paper["bar"], "茉莉花茶 x1")
	equal(t, strings.Contains(paper["kitchen"], "茶"), false)
	equal(t, bytes.Count(printers["receipt"].Received(), []byte("\x1bp")), 2)
	equal(t, bytes.Count(printers["kitchen"].Received(), []byte("\x1bp")), 0)
}

func TestACommandSentAgainGetsItsFirstAnswer(t *testing.T) {
	b := newBox(t)
	const cart = `{"table":"A1","lines":[{"item":"noodles","quantity":2}]}`
	first := get[[]byte](b.keyed("k"), "POST /v1/orders", cart)
	b.place(`{"table":"A1","lines":[{"item":"rice","quantity":1}],"payments":[{"method":"cash","amount":3900}]}`)
	b.do("POST /v1/menu/imports", "code,name,price\nnoodles,Dearer,99\n")
	b.restart()

	again := get[[]byte](b.keyed("k"), "POST /v1/orders", `{"lines": [{"quantity": 2, "item": "noodles"}], "table": "A1"}`)
	equal(t, string(again), string(first))
	equal(t, b.tickets(), []string{"kitchen: 2 Beef noodles", "kitchen: 1 Rice"})
	equal(t, b.day("").Total, 3900)
}

func TestSeveralWaitersOneTable(t *testing.T) {
	b := newBox(t)
	stale := b.place(`{"table":"A1","lines":[{"item":"rice","quantity":1}]}`)
	b.place(`{"table":" A1 ","lines":[{"item":"tea","quantity":1}]}`)
	b.do("POST /v1/menu/imports", "code,name,price\nrice,米饭,4\n")
	o := get[order.Order](b.caller, "POST /v1/orders/"+stale.ID+"/lines", `{"lines":[{"item":"fish","quantity":1}]}`)
	equal(t, o.Total, 6900)
	equal(t, b.tickets(), []string{"kitchen: 1 Rice", "bar: 1 Jasmine tea", "kitchen: 1 Fish"})
	equal(t, get[sales.Orders](b.caller, "GET /v1/orders", nil).Orders, []bills.Summary{bills.Summarise(&o)})
	equal(t, get[order.Order](b.caller, "POST /v1/quotes", `{"table":"A1","lines":[{"item":"rice","quantity":1}]}`).Total, 7300)
	b.refused("POST /v1/orders/"+o.ID+"/payments", pay(stale.Version, 300), 409, "stale_version")

	outcomes := make([]string, 8)
	var cashiers sync.WaitGroup
	for i := range outcomes {
		cashiers.Go(func() {
			outcomes[i] = problem.CodeOf(b.try("POST /v1/orders/"+o.ID+"/payments", pay(o.Version, 7000), nil))
		})
	}
	cashiers.Wait()
	equal(t, strings.Count(strings.Join(outcomes, " "), "stale_version"), 7)
	equal(t, b.day("").Figures, report.Figures{Orders: 1, Total: 6900, Tax: 391})
	equal(t, len(b.tickets()), 3)
	equal(t, b.place(`{"table":"A1","lines":[{"item":"rice","quantity":1}]}`).Number, "20270102002")
}

func TestACounterOrderWaitsForItsPayment(t *testing.T) {
	b := newBox(t)
	o := b.place(`{"lines":[{"item":"noodles","quantity":1}],"payments":[{"method":"cash","amount":1000}]}`)
	equal(t, []any{o.Status, o.Due, len(b.tickets()), b.day("").Orders}, []any{order.Open, money.Amount(800), 0, int64(0)})
	b.do("POST /v1/orders/"+o.ID+"/payments", pay(1, 800))
	equal(t, b.tickets(), []string{"kitchen: 1 Beef noodles"})
}

func TestBadInputChangesNothing(t *testing.T) {
	b := newBox(t)
	o := b.keyed("used").sell()
	before, err := edge.Verify(t.Context(), b.cfg.Dir)
	must(t, err)

	quantity := func(q string) string { return `{"lines":[{"item":"rice","quantity":` + q + `}]}` }
	for _, c := range []struct {
		body        string
		status      int
		code, cause string
	}{
		{`{"lines":[`, 400, "malformed_request", "EOF"},
		{``, 400, "malformed_request", "body is required"},
		{quantity("1") + `}`, 400, "malformed_request", "after top-level value"},
		{`{"lines":[],"lines":[]}`, 400, "malformed_request", "duplicate"},
		{"{\"table\":\"\xff\"}", 400, "malformed_request", "UTF-8"},
		{strings.Repeat("[", 100_000), 400, "malformed_request", "depth"},
		{`{"lines":[]}`, 422, "no_lines", "lines"},
		{`{"table":"1","lines":[]}`, 422, "no_lines", "lines"},
		{`null`, 422, "invalid_request", "object"},
		{`{"lines":[{"item":"rice","quantity":1,"price":1}]}`, 422, "price_is_fixed", "price"},
		{`{"lines":[{"item":"rice","quantity":1,"total":1}]}`, 422, "invalid_request", "total"},
		{`{"lines":[{"item":"rice","quantity":1},{"item":"caviar","quantity":1}]}`, 422, "unknown_item", "caviar"},
		{quantity("0"), 422, "invalid_request", "quantity"},
		{quantity("-1"), 422, "invalid_request", "quantity"},
		{quantity("10000"), 422, "invalid_request", "quantity"},
		{quantity("99999999999999999999"), 422, "invalid_request", "quantity"},
		{quantity(`"1"`), 422, "invalid_request", "quantity"},
		{quantity("1.5"), 422, "bad_quantity", "whole number"},
		{quantity("1.0001"), 422, "invalid_request", "decimal places"},
		{`{"lines":[{"item":"rice","quantity":1}],"discount":{"percent":101}}`, 422, "invalid_request", "percent"},
		{`{"lines":[{"item":"rice","quantity":1}],"payments":[{"method":"cash","amount":3.5}]}`, 422, "invalid_request", "amount"},
		{`{"lines":[{"item":"rice","quantity":1}],"payments":[{"method":"alipay","amount":300}]}`, 409, "wallet_not_configured", "alipay"},
		{`{"table":"` + strings.Repeat("x", 2<<20) + `"}`, 413, "body_too_large", "too large"},
	} {
		contains(t, b.refused("POST /v1/orders", c.body, c.status, c.code), c.cause)
	}
	b.keyed("used").refused("POST /v1/orders", quantity("1"), 422, "idempotency_key_reused")
	b.keyed("used").refused("POST /v1/orders/"+o.ID+"/lines", quantity("1"), 422, "idempotency_key_reused")
	b.keyed(strings.Repeat("k", 300)).refused("POST /v1/orders", sale, 400, "bad_idempotency_key")
	b.refused("POST /v1/orders/"+o.ID+"/lines", quantity("1"), 409, "wrong_status")
	b.refused("POST /v1/orders/nope/lines", quantity("1"), 404, "no_such_order")
	b.refused("GET /v1/reports/day?date=tomorrow", nil, 422, "invalid_request")
	b.refused("GET /v1/nothing", nil, 404, "no_such_route")
	b.refused("POST /v1/menu/imports", "code,name,price\nrice,米饭,9\nx,y,z\n", 422, "menu_faults")
	equal(t, get[catalog.Imported](b.caller, "POST /v1/menu/imports?dry_run=true", "code,name,price\nrice,米饭,9\n").Updated, 1)

	after, err := edge.Verify(t.Context(), b.cfg.Dir)
	must(t, err)
	equal(t, after, before)
	equal(t, b.sell().Number, "20270102002")
}

func TestDaysEndAtTheCutOff(t *testing.T) {
	b := newBox(t)
	b.setClock("2027-01-02T23:30:00+08:00")
	b.sell()
	b.setClock("2027-01-03T01:30:00+08:00")
	equal(t, b.sell().Number, "20270102002")
	late := b.place(`{"table":"A1","lines":[{"item":"fish","quantity":1}]}`)
	b.setClock("2027-01-03T04:00:00+08:00")
	equal(t, b.sell().Number, "20270103001")
	late = get[order.Order](b.caller, "POST /v1/orders/"+late.ID+"/payments", pay(1, 5000))
	equal(t, []string{late.Number, string(late.PaidDate), late.Receipt}, []string{"20270102003", "2027-01-03", "000004"})
	equal(t, []money.Amount{b.day("2027-01-02").Total, b.day("2027-01-03").Total}, []money.Amount{7200, 8600})

	b.setClock("2027-01-02T20:00:00+08:00") // A clock that goes back repeats no number.
	equal(t, b.sell().Number, "20270102004")
	b.wait(24 * time.Hour)
	equal(t, b.tickets(), nil)
}

func TestChangingTheCurrency(t *testing.T) {
	b := newBox(t)
	b.sell()
	yen := get[store.Settings](b.caller, "GET /v1/settings", nil)
	yen.Currency = "JPY"
	b.refused("PUT /v1/settings", yen, 409, "currency_in_use")
	b.wait(24 * time.Hour)
	b.do("POST /v1/menu/imports", "code,name,price\nrice,米饭,2.50\n")
	b.refused("PUT /v1/settings", yen, 409, "price_does_not_fit")
	b.do("POST /v1/menu/imports", "code,name,price\nrice,米饭,3\n")
	b.do("PUT /v1/settings", yen)

	equal(t, b.sell().Total, 36)
	equal(t, []money.Currency{b.day("2027-01-02").Currency, b.day("").Currency}, []money.Currency{"CNY", "JPY"})
}
