package edge_test

import (
	"fmt"
	"testing"

	"github.com/tillbox/tillbox/edge/internal/sales"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

const dimesAndVouchers = `{"fees":{},"cash_step":10,"discount_limit":20,"promotions":[],"methods":[
	{"code":"card","name":"Card","kind":"external"},{"code":"v","name":"Voucher","kind":"voucher","face":4000,"brings":3500}]}`

func TestAQuoteWorksOutTheNextPayment(t *testing.T) {
	b := newBox(t)
	b.do("PUT /v1/rules", dimesAndVouchers)
	vouchers := func(amounts ...money.Amount) map[string][]money.Amount {
		return map[string][]money.Amount{"v": amounts}
	}
	for terms, want := range map[string]order.Collection{
		`"shares":1`:                 {Last: true, Amount: 10000, Cash: 10000, Vouchers: vouchers(4000, 8000, 12000)},
		`"tip":555,"write_off":2004`: {Last: true, Amount: 8551, Cash: 8555, WriteOff: 2004, Vouchers: vouchers(4000, 8000)},
		`"shares":3,"write_off":4`:   {Amount: 3334, Cash: 3330, CashPart: 3330, Vouchers: vouchers(4000)},
		`"part":1,"tip":100`:         {Amount: 101, Cash: 110, CashPart: 10, Vouchers: vouchers(4000)},
		`"part":20000`:               {Last: true, Amount: 10000, Cash: 10000, Vouchers: vouchers(4000, 8000, 12000)},
	} {
		equal(t, get[sales.Quote](b.caller, "POST /v1/quotes", `{"lines":[{"item":"fish","quantity":2}],`+terms+`}`).Next, want)
	}
}

func TestAShareIsPaidWithALargerNote(t *testing.T) {
	b := newBox(t)
	o := b.place(`{"lines":[{"item":"fish","quantity":2}],"cash_part":3334,"payments":[{"method":"cash","amount":10000,"tip":100}]}`)
	o = b.act(o, "payments", `{"version":$v,"method":"cash","amount":5000,"cash_part":3333}`)
	o = b.act(o, "payments", `{"version":$v,"method":"cash","amount":5000,"cash_part":9999}`)
	equal(t, o.Payments, []order.Payment{
		{Method: "cash", Amount: 10000, Change: 6566, Tip: 100, Settles: 3334, Received: 3334},
		{Method: "cash", Amount: 5000, Change: 1667, Settles: 3333, Received: 3333},
		{Method: "cash", Amount: 5000, Change: 1667, Settles: 3333, Received: 3333},
	})
	equal(t, o.Status, order.Paid)
}

func TestARefundIsQuotedAsItWillBeMade(t *testing.T) {
	b := newBox(t)
	o := b.settle(b.act(b.seat("A1", "fish", 3), "discounts", `{"percent":10}`))
	const one = `"lines":[{"id":"1","quantity":1}]`
	quoted := get[order.Refund](b.caller, "POST /v1/refund-quotes", fmt.Sprintf(`{"order":%q,%s}`, o.ID, one))
	equal(t, []money.Amount{quoted.Amount, b.reload(o).Refunded}, []money.Amount{4500, 0})
	equal(t, b.act(o, "refunds", `{"reason":"cold",`+one+`}`).Refunds[0].Returns, quoted.Returns)
}
