package order_test

import (
	"testing"
	"time"

	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
)

func TestTenders(t *testing.T) {
	type (
		T = order.Tender
		P = order.Payment
	)
	for _, c := range []struct {
		price  string
		step   money.Amount
		tender T
		want   P
		due    money.Amount
	}{
		{"74900", 0, T{Method: "cash", Amount: 100000}, P{Change: 25100, Settles: 74900, Received: 74900}, 0},
		{"74900", 100, T{Method: "cash", Amount: 50050}, P{Settles: 50050, Received: 50050}, 24850},
		{"1169", 5, T{Method: "cash", Amount: 2000}, P{Change: 830, Rounding: 1, Settles: 1169, Received: 1170}, 0},
		{"2290", 100, T{Method: "cash", Amount: 2300}, P{Rounding: 10, Settles: 2290, Received: 2300}, 0},
		{"2240", 100, T{Method: "cash", Amount: 2200}, P{Rounding: -40, Settles: 2240, Received: 2200}, 0},
		{"2290", 100, T{Method: "card", Amount: 2290}, P{Settles: 2290, Received: 2290}, 0},
		{"750", 0, T{Method: "cash", Amount: 1000, WriteOff: 50}, P{Change: 300, WrittenOff: 50, Settles: 750, Received: 700}, 0},
		{"1000", 0, T{Method: "card", Amount: 1200, Tip: 200}, P{Tip: 200, Settles: 1000, Received: 1000}, 0},
		{"1000", 0, T{Method: "account", Amount: 1000}, P{Settles: 1000}, 0},
		{"15000", 0, T{Method: "voucher", Amount: 10000}, P{Settles: 10000, Received: 8800}, 5000},
		{"15000", 0, T{Method: "voucher", Amount: 20000}, P{Forfeited: 5000, Settles: 15000, Received: 17600}, 0},
	} {
		s := newShop(t)
		s.Rules.CashStep = c.step
		o := s.do(s.open(c.price), tender(c.tender))
		got := o.Payments[0]
		got.Method, got.Name, got.Kind, got.Amount = "", "", "", 0
		equal(t, []any{got, o.Due, o.Status == order.Paid, o.Lines[0].Fired}, []any{c.want, c.due, c.due == 0, c.due == 0})
	}
}

func TestAPaymentKeepsWhatReportsNeed(t *testing.T) {
	s := newShop(t)
	s.Now = s.Now.In(time.FixedZone("", 5*3600+1800))
	o := s.do(s.open("10000"), tender(order.Tender{Method: "voucher", Amount: 10000}))
	equal(t, []any{o.Payments[0].Kind, o.PaidAt.Format("15:04")}, []any{order.Voucher, "20:30"})
}

func TestAWholeBillIsCompedWithItsServiceCharge(t *testing.T) {
	s := newShop(t)
	s.Rules.Fees.Service = 10 * percent
	o := s.do(s.seat(1, "1000"), comp(all("1"), all("service")))
	equal(t, []any{len(o.Lines), o.Comped, o.Total}, []any{1, money.Amount(1000), money.Amount(0)})
}

func TestAsk(t *testing.T) {
	s := newShop(t)
	s.Rules.CashStep = 5
	equal(t, s.open("10000").Ask(&s.Rules, 3), order.Asking{Cash: 10000, Shares: amounts{3334, 3333, 3333}})
	equal(t, s.do(s.open("1230"), discount(order.Discount{Percent: 5 * percent})).Ask(&s.Rules, 0), order.Asking{
		Cash: 1170, WriteOffs: []order.WriteOff{{Amount: 9, Due: 1160, Cash: 1160}, {Amount: 69, Due: 1100, Cash: 1100}, {Amount: 169, Due: 1000, Cash: 1000}},
	})
}

func TestRefunds(t *testing.T) {
	s := newShop(t)
	rounded := s.do(s.open("750"), tender(order.Tender{Method: "cash", Amount: 700, WriteOff: 50}))
	equal(t, s.do(rounded, refund()).Refunded, 700)

	// A write-off is shared by the lines, even if it came with a payment of nothing.
	odd := s.do(s.open("10000", "300"), pay("card", 10000), tender(order.Tender{Method: "cash", WriteOff: 300}))
	equal(t, s.do(odd, refund(all("2"))).Refunded, 291)

	o := s.do(s.open("3x1000@6"), discount(order.Discount{Amount: 100}), pay("card", 2000), pay("cash", 5000))
	s.Date = "2027-01-05"
	var back [][]order.Return
	for range 3 {
		o = s.do(o, refund(one("1")))
		back = append(back, o.Refunds[len(o.Refunds)-1].Returns)
	}
	equal(t, back, [][]order.Return{
		{{Payment: 1, Method: "cash", Amount: 900, Received: 900}, {Method: "card", Amount: 67, Received: 67}},
		{{Method: "card", Amount: 966, Received: 966}},
		{{Method: "card", Amount: 967, Received: 967}},
	})
	equal(t, []any{o.Refunded, o.Total, string(o.Refunds[0].Date)}, []any{money.Amount(2900), money.Amount(2900), "2027-01-05"})
	s.refuses("refund_too_large", o, refund(one("1")))
	s.refuses("nothing_to_refund", o, refund())

	step, err := s.try(s.do(s.open("7000", "3000"), pay("cash", 10000)), refund(all("2")))
	s.must(err)
	equal(t, step.Cash(), -3000)
	equal(t, s.do(s.do(s.open("10000"), pay("voucher", 10000)), refund()).Refunds[0].Returns[0].Received, 8800)
}

func TestReopen(t *testing.T) {
	s := newShop(t)
	paid := s.do(s.seat(0, "1000"), pay("card", 400), tender(order.Tender{Method: "cash", Amount: 1000, Tip: 100}))
	step, err := s.try(paid, reopen)
	s.must(err)
	o := step.After
	equal(t, []any{o.Status, o.Due, o.PaidDate, o.Apart, step.Cash()}, []any{order.Open, money.Amount(1000), order.Settlement{}.PaidDate, true, money.Amount(-700)})

	s.refuses("nothing_paid", o, reopen)
	s.refuses("already_refunded", s.do(paid, refund()), reopen)
	s.Date = "2027-01-03"
	s.refuses("day_is_past", paid, reopen)
}

func TestSplits(t *testing.T) {
	s := newShop(t)
	for name, c := range map[string]struct {
		bill *order.Order
		each money.Amount
	}{
		"two combos":             {s.seat(0, "2xcombo"), 3000},
		"less 10% on the bill":   {s.do(s.seat(0, "2x5000"), discount(order.Discount{Percent: 10 * percent})), 4500},
		"less 10.00 on it":       {s.do(s.seat(0, "2x5000"), discount(order.Discount{Amount: 1000})), 4500},
		"repriced from 20 to 15": {s.do(s.seat(0, "2x2000"), discount(order.Discount{Amount: 1000}, all("1"))), 1500},
	} {
		rest, part, err := s.split(c.bill, 0, one("1"))
		s.must(err)
		// Pricing either bill again must not change it.
		for _, o := range []*order.Order{rest, part, s.do(rest, s.add("0")), s.do(part, s.add("0"))} {
			if o.Total != c.each || !o.Lines[0].Fired {
				t.Errorf("%s: %+v", name, o)
			}
		}
	}

	s.Rules.Fees = order.Fees{Service: 10 * percent, Cover: 300}
	s.Rules.Promotions = []order.Promotion{{Name: "100-20", Kind: order.Threshold, Over: 10000, Off: 2000}}
	rest, part, err := s.split(s.seat(3, "7500", "2500"), 1, all("2"))
	s.must(err)
	equal(t, []amounts{totals(rest), totals(part), totals(s.do(part, s.add("0")))}, []amounts{{6000, 600, 600}, {2000, 200, 300}, {2000, 200, 300, 0}})
}

func TestMerge(t *testing.T) {
	s := newShop(t)
	whole, emptied, err := s.merge(s.seat(1, "200"), s.do(s.seat(2, "1000"), discount(order.Discount{Percent: 50 * percent})))
	s.must(err)
	equal(t, []any{whole.Total, whole.Covers, emptied.Status, emptied.Total}, []any{money.Amount(700), 3, order.Merged, money.Amount(0)})
	equal(t, s.do(whole, s.add("100")).Total, 800)
	s.refuses("wrong_status", emptied, pay("cash", 0))

	merged := func(into, from *order.Order, more string) amounts {
		whole, _, err := s.merge(into, from)
		s.must(err)
		return totals(s.do(whole, s.add(more)))
	}
	fifthOff := s.do(s.seat(0, "10000"), discount(order.Discount{Percent: 20 * percent}))
	equal(t, merged(fifthOff, s.seat(0, "10000"), "300"), amounts{8000, 10000, 300})
	equal(t, merged(fifthOff, s.seat(2), "10000"), amounts{8000, 8000})

	s.Rules.Promotions = []order.Promotion{
		{Name: "100-10", Kind: order.Threshold, Over: 10000, Off: 1000}, {Name: "200-60", Kind: order.Threshold, Over: 20000, Off: 6000},
	}
	equal(t, merged(s.seat(0, "15000"), s.seat(2), "6000"), amounts{14000, 1000})
	equal(t, merged(s.seat(0, "20000"), s.seat(2), "20000"), amounts{14000, 20000})

	s.Rules.Fees.Service = 10 * percent
	for _, into := range []*order.Order{s.open("100"), s.do(s.seat(0, "100"), comp(all("service")))} {
		if _, _, err := s.merge(into, s.seat(0, "100")); problem.CodeOf(err) != "unlike_bills" {
			t.Errorf("a merge that would lose a fee got %v", err)
		}
	}
}

func TestRefusals(t *testing.T) {
	s := newShop(t)
	open := s.do(s.open("1000"), pay("cash", 600))
	paid := s.do(open, pay("cash", 400))
	quantity := func(q money.Quantity) func(*draft) error { return add(order.Pick{Item: "1000", Quantity: q}) }
	for _, c := range []struct {
		order *order.Order
		act   func(*draft) error
		code  string
	}{
		{open, s.add("caviar"), "unknown_item"},
		{open, quantity(0), "bad_quantity"},
		{open, quantity(-money.One), "bad_quantity"},
		{open, quantity(1500), "bad_quantity"},
		{open, quantity(order.MaxQuantity + money.One), "bad_quantity"},
		{open, s.add("100x10000000000"), "bill_too_large"},
		{open, discount(order.Discount{Amount: 1001}), "discount_too_large"},
		{open, discount(order.Discount{Amount: 1, Percent: 1}), "bad_discount"},
		{open, discount(order.Discount{Amount: 401}), "below_paid"},
		{open, cancel, "below_paid"},
		{open, void(order.Some{ID: "1", Quantity: 2 * money.One}), "bad_share"},
		{open, func(d *draft) error { return d.Void([]order.Some{all("1")}, " ") }, "reason_required"},
		{open, func(d *draft) error { return d.Expect(1) }, "stale_version"},
		{open, describe(order.Details{Platform: "x"}), "not_a_delivery"},
		{open, pay("cash", 0), "bad_amount"},
		{open, pay("card", 401), "overpaid"},
		{open, pay("voucher", 400), "voucher_amount"},
		{open, pay("voucher", 20000), "voucher_amount"},
		{open, tender(order.Tender{Method: "cash", Amount: 100, WriteOff: 100}), "bad_write_off"},
		{open, pay(order.WeChat, 400), "wallet_not_configured"},
		{open, pay("shells", 400), "unknown_method"},
		{open, refund(), "wrong_status"},
		{s.do(s.open("1000"), void(all("1"))), pay("cash", 0), "empty_bill"},
		{paid, pay("cash", 400), "wrong_status"},
		{paid, s.add("1000"), "wrong_status"},
		{paid, refund(all("1"), all("1")), "refund_too_large"},
	} {
		s.refuses(c.code, c.order, c.act)
	}
}

func TestFoldRefusesWhatItDoesNotWhollyUnderstand(t *testing.T) {
	const opens = `{"version":1,"opened":{}`
	placed := order.Placed.Kind()
	for name, entry := range map[string]event.Entry{
		"a newer type":       {Kind: event.Kind{Type: "order.teleported", Version: 1}, Payload: []byte(opens + `}`)},
		"a newer version":    {Kind: event.Kind{Type: placed.Type, Version: 2}, Payload: []byte(opens + `}`)},
		"a newer part":       {Kind: placed, Payload: []byte(opens + `,"surcharge":5}`)},
		"a newer status":     {Kind: placed, Payload: []byte(opens + `,"ended":"lost"}`)},
		"a missing event":    {Kind: placed, Payload: []byte(`{"version":2}`)},
		"a missing line":     {Kind: placed, Payload: []byte(opens + `,"voided":["1"]}`)},
		"an unpaid settling": {Kind: placed, Payload: []byte(opens + `,"added":[{"id":"1","total":5}],"settled":{}}`)},
	} {
		if _, err := order.Fold(&order.Order{}, &entry); err == nil {
			t.Errorf("%s was applied", name)
		}
	}
}
