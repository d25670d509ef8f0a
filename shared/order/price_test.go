package order_test

import (
	"testing"
	"time"

	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

func TestPrices(t *testing.T) {
	tenth := order.Discount{Percent: 10 * percent}
	for _, c := range []struct {
		name       string
		items      []string
		each, bill order.Discount
		taxAdded   bool
		lines      amounts
		tax, total money.Amount
	}{
		{"2.30 less 5%", []string{"230"}, order.Discount{Percent: 5 * percent}, order.Discount{}, false, amounts{219}, 0, 219},
		{"2.30 less 5% on the bill", []string{"230"}, order.Discount{}, order.Discount{Percent: 5 * percent}, false, amounts{219}, 0, 219},
		{"three of 9.99, each less 10%, 5% added", []string{"999@5", "999@5", "999@5"}, tenth, order.Discount{}, true, amounts{944, 944, 944}, 135, 2832},
		{"100.00 less 10%, 15% added", []string{"10000@15"}, order.Discount{}, tenth, true, amounts{10350}, 1350, 10350},
		{"8.8折", []string{"10000"}, order.Discount{}, order.Discount{Percent: 12 * percent}, false, amounts{8800}, 0, 8800},
		{"0.365 kg at 59.80", []string{"0.365xfish"}, order.Discount{}, order.Discount{}, false, amounts{2183}, 0, 2183},
		{"1.00 off three equal lines", []string{"1000", "1000", "1000"}, order.Discount{}, order.Discount{Amount: 100}, false, amounts{966, 967, 967}, 0, 2900},
		{"tax is rounded once", []string{"10@5", "10@5", "10@5"}, order.Discount{}, order.Discount{}, true, amounts{11, 11, 10}, 2, 32},
		{"two rates within the prices", []string{"10600@6", "1130@13", "500"}, order.Discount{}, order.Discount{}, false, amounts{10600, 1130, 500}, 730, 12230},
		{"a line's discount comes first", []string{"10000"}, order.Discount{Amount: 1000}, tenth, false, amounts{8100}, 0, 8100},
		{"everything off", []string{"500@6", "0"}, order.Discount{}, order.Discount{Percent: money.Whole}, false, amounts{0, 0}, 0, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newShop(t)
			s.TaxAdded = c.taxAdded
			picks := s.picks(c.items...)
			for i := range picks {
				picks[i].Discount = c.each
			}
			o := s.do(&order.Order{}, add(picks...), discount(c.bill), pay(order.Cash, c.total))
			equal(t, []any{totals(o), o.Tax, o.Total, o.Status, o.Change}, []any{c.lines, c.tax, c.total, order.Paid, money.Amount(0)})
		})
	}
}

func TestVoidsAndComps(t *testing.T) {
	s := newShop(t)
	s.TaxAdded = true
	o := s.do(s.seat(0, "10000@10", "5000@10"), void(all("2")))
	equal(t, amounts{o.Tax, o.Total}, amounts{1000, 11000})
	s.refuses("no_such_line", o, void(all("2")))

	o = s.do(s.seat(0, "3x1000@10"), void(one("1")), comp(one("1")))
	s.refuses("already_comped", o, comp(one("3")))
	equal(t, o.Sums, order.Sums{Subtotal: 2000, Comped: 1000, Tax: 100, Total: 1100, Due: 1100})
	equal(t, []string{o.OriginOf(&o.Lines[0]), o.OriginOf(&o.Lines[2])}, []string{o.ID + "/1", o.ID + "/1"})
	equal(t, s.do(o, cancel).Sums, order.Sums{})
}

func TestChoices(t *testing.T) {
	s := newShop(t)
	tea := func(size string, options ...string) func(*draft) error {
		pick := order.Pick{Item: "tea", Quantity: 2 * money.One, Size: size}
		for i := 0; i < len(options); i += 2 {
			pick.Modifiers = append(pick.Modifiers, order.Modifier{Group: options[i], Option: options[i+1]})
		}
		return add(pick)
	}
	none := &order.Order{}
	equal(t, s.do(none, tea("", "ice", "hot")).Total, 2000)
	line := s.do(none, tea("large", "extra", "pearls", "ice", "iced", "extra", "pearls")).Lines[0]
	equal(t, line.Choices, []order.Choice{{Name: "large"}, {Name: "iced"}, {Name: "pearls", Price: 200}, {Name: "pearls", Price: 200}})
	equal(t, line.Total, 3600)
	equal(t, s.do(none, tea("", "ice", "hot", "extra", "burger")).Lines[0].Parts[0].Station, "grill")
	equal(t, s.do(none, add(order.Pick{Item: "market", Quantity: money.One, Price: new(money.Amount(777))})).Total, 777)

	s.refuses("choice_count", none, tea(""))
	s.refuses("choice_count", none, tea("", "ice", "hot", "ice", "iced"))
	s.refuses("unknown_option", none, tea("huge", "ice", "hot"))
	s.refuses("unknown_option", none, tea("", "ice", "pearls"))
	s.refuses("price_required", none, s.add("market"))
	s.refuses("price_is_fixed", none, add(order.Pick{Item: "cola", Quantity: money.One, Price: new(money.Amount(1))}))

	d := order.Edit(none, &s.Situation)
	s.must(d.Add(s.picks("2xcombo")))
	_, err := d.Event()
	s.must(err)
	equal(t, d.Demand(), []menu.Part{{Item: "combo", Quantity: 2000}, {Item: "burger", Quantity: 2000}, {Item: "cola", Quantity: 4000}})
}

func TestFees(t *testing.T) {
	s := newShop(t)
	s.Rules.Fees = order.Fees{Service: 10 * percent, Cover: 300}
	o := s.do(s.seat(4, "2xcola", "0.5xfish"), discount(order.Discount{Amount: 390}))
	equal(t, totals(o), amounts{2226, 2774, 500, 1200})

	s.Rules.Fees.Cover = 999 // An open bill keeps its terms.
	equal(t, s.do(o, comp(all("service")), describe(order.Details{Table: "A1", Covers: 5})).Total, 5000+1500)
	equal(t, totals(s.do(o, describe(order.Details{Mode: order.Takeaway}))), amounts{2226, 2774, 400})
	equal(t, s.open("cola").Total, 1200)
	s.refuses("fee_line", o, void(all("cover")))
}

func TestPromotions(t *testing.T) {
	s := newShop(t)
	s.Rules.Promotions = []order.Promotion{
		{Name: "late", Kind: order.TimedPrice, Items: []string{"burger"}, Price: 1500, From: "22:00", Until: "02:00", Weekdays: []time.Weekday{time.Saturday}},
		{Name: "second", Kind: order.SecondOff, Items: []string{"cola"}, Percent: 50 * percent},
		{Name: "100-10", Kind: order.Threshold, Over: 10000, Off: 1000},
		{Name: "200-30", Kind: order.Threshold, Over: 20000, Off: 3000, LastDate: "2027-01-02"},
	}
	s.must(s.Rules.Check())
	equal(t, s.open("burger").Total, 2200)
	s.Now = s.Now.Add(10 * time.Hour) // 01:00 on Sunday is still Saturday's business.
	late := s.open("2xburger")
	equal(t, late.Total, 3000)
	s.Now = s.Now.Add(time.Hour)
	equal(t, totals(s.do(late, s.add("burger"))), amounts{3000, 2200})

	colas := s.open("cola")
	colas = s.do(colas, s.add("2xcola"))
	equal(t, totals(colas), amounts{1000, 2000})
	equal(t, s.do(colas, void(all("2"))).Total, 1200)

	big := s.open("2x10000")
	equal(t, []any{big.Total, big.Rebate}, []any{money.Amount(17000), "200-30"})
	equal(t, s.do(big, void(one("1"))).Total, 9000)
	equal(t, s.open("9999").Total, 9999)
	s.Date = "2027-01-03"
	equal(t, s.open("2x10000").Total, 19000)
}

func TestHoldAndFire(t *testing.T) {
	s := newShop(t)
	picks := s.picks("100", "200", "300")
	picks[1].Hold, picks[2].Hold = true, true
	o := &order.Order{}
	for _, c := range []struct {
		acts  []func(*draft) error
		fired []string
	}{
		{[]func(*draft) error{describe(order.Details{Table: "A1"}), add(picks...)}, []string{"1"}},
		{[]func(*draft) error{func(d *draft) error { return d.Fire([]string{"1", "3"}) }}, []string{"3"}},
		{[]func(*draft) error{func(d *draft) error { return d.Rush(nil) }}, nil},
		{[]func(*draft) error{pay(order.Cash, 600)}, []string{"2"}},
	} {
		step, err := s.try(o, c.acts...)
		s.must(err)
		equal(t, step.Fired, c.fired)
		o = step.After
	}
	s.refuses("nothing_to_fire", o, func(d *draft) error { return d.Fire(nil) })
	s.refuses("nothing_to_rush", s.open("100"), func(d *draft) error { return d.Rush(nil) })
}

func TestOverstep(t *testing.T) {
	s := newShop(t)
	bill := s.seat(0, "10000", "10000")
	fifth, half := s.do(bill, discount(order.Discount{Amount: 4000})), s.do(bill, discount(order.Discount{Percent: 50 * percent}))
	free := s.picks("10000")
	free[0].Discount.Percent = money.Whole
	for i, c := range []struct {
		o    *order.Order
		act  func(*draft) error
		over bool
	}{
		{bill, discount(order.Discount{Percent: 20 * percent}), false},
		{bill, discount(order.Discount{Percent: 21 * percent}), true},
		{bill, discount(order.Discount{Percent: 50 * percent}, all("1")), true},
		{bill, tender(order.Tender{Method: order.Cash, Amount: 100, WriteOff: 19900}), true},
		{fifth, void(all("1")), true},
		{half, s.add("10000"), false},
		{half, pay(order.Cash, 10000), false},
		{half, add(free...), true},
	} {
		step, err := s.try(c.o, c.act)
		s.must(err)
		if step.Oversteps(20*percent, c.o) != c.over {
			t.Errorf("case %d: want %v", i, c.over)
		}
	}
}
