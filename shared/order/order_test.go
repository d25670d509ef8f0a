package order_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/goccy/go-json/v2"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
)

const percent = money.Whole / 100

// priced makes a menu and one pick of each item from such as "230" or "999@5": a price and a tax rate.
func priced(specs ...string) (m menu.Menu, picks []order.Pick) {
	var items []menu.Item
	for _, spec := range specs {
		price, rate, _ := strings.Cut(spec, "@")
		amount, _ := strconv.Atoi(price)
		tax, _ := money.ParsePercent(rate)
		items = append(items, menu.Item{Code: spec, Name: spec, Price: money.Amount(amount), Tax: tax, Station: menu.Kitchen})
		picks = append(picks, order.Pick{Item: spec, Quantity: money.One})
	}
	m, _ = m.With(items)
	return m, picks
}

// carryOut goes by way of the stored form, as HQ does.
func carryOut(o order.Order, m menu.Menu, c order.Command) (order.Order, error) {
	e, err := order.Decide(o, m, c)
	if err != nil {
		return o, err
	}
	payload, err := json.Marshal(e)
	if err != nil {
		return o, err
	}
	return order.Fold(o, &event.Entry{Kind: order.Placed, Subject: "1", Payload: payload})
}

func cash(amounts ...money.Amount) (tenders []order.Tender) {
	for _, a := range amounts {
		tenders = append(tenders, order.Tender{Method: order.Cash, Amount: a})
	}
	return tenders
}

func TestPrices(t *testing.T) {
	type amounts = []money.Amount
	for _, c := range []struct {
		name       string
		items      []string
		discount   order.Discount
		taxAdded   bool
		lines      amounts
		tax, total money.Amount
	}{
		{"2.30 less 5%", []string{"230"}, order.Discount{Percent: 5 * percent}, false, amounts{219}, 0, 219},
		{"three of 9.99 less 10%, 5% added", []string{"999@5", "999@5", "999@5"}, order.Discount{Percent: 10 * percent}, true, amounts{944, 944, 944}, 135, 2832},
		{"100.00 less 10%, 15% added", []string{"10000@15"}, order.Discount{Percent: 10 * percent}, true, amounts{10350}, 1350, 10350},
		{"8.8折", []string{"10000"}, order.Discount{Percent: 12 * percent}, false, amounts{8800}, 0, 8800},
		{"1.00 off three equal lines", []string{"1000", "1000", "1000"}, order.Discount{Amount: 100}, false, amounts{966, 967, 967}, 0, 2900},
		{"tax is rounded once, not on each line", []string{"10@5", "10@5", "10@5"}, order.Discount{}, true, amounts{11, 11, 10}, 2, 32},
		{"two rates within the prices", []string{"10600@6", "1130@13", "500"}, order.Discount{}, false, amounts{10600, 1130, 500}, 730, 12230},
		{"everything off", []string{"500@6", "0"}, order.Discount{Percent: money.Whole}, false, amounts{0, 0}, 0, 0},
	} {
		m, picks := priced(c.items...)
		o, err := carryOut(order.Order{}, m, order.Command{Open: order.Heading{TaxAdded: c.taxAdded}, Picks: picks, Discount: &c.discount})
		if err != nil {
			t.Fatalf("%s: %v", c.name, err)
		}
		var lines amounts
		for _, line := range o.Lines {
			lines = append(lines, line.Total)
		}
		if !cmp.Equal(lines, c.lines) || o.Tax != c.tax || o.Total != c.total {
			t.Errorf("%s: lines %v, tax %d, total %d; want %v, %d, %d", c.name, lines, o.Tax, o.Total, c.lines, c.tax, c.total)
		}
	}
}

func TestPayments(t *testing.T) {
	m, picks := priced("74900")
	for _, c := range []struct {
		tendered    []money.Amount
		status      order.Status
		due, change money.Amount
	}{
		{nil, order.Open, 74900, 0},
		{[]money.Amount{50000}, order.Open, 24900, 0},
		{[]money.Amount{74900}, order.Paid, 0, 0},
		{[]money.Amount{100000}, order.Paid, 0, 25100},
		{[]money.Amount{50000, 50000}, order.Paid, 0, 25100},
	} {
		o, err := carryOut(order.Order{}, m, order.Command{Picks: picks, Tenders: cash(c.tendered...)})
		if err != nil || o.Status != c.status || o.Due != c.due || o.Change != c.change || o.Lines[0].Fired != (c.status == order.Paid) {
			t.Errorf("tendering %v gave %+v, %v", c.tendered, o, err)
		}
	}
}

func TestRefusals(t *testing.T) {
	m, picks := priced("1000", "10000000000")
	one := picks[:1]
	open, _ := carryOut(order.Order{}, m, order.Command{Picks: one, Tenders: cash(600)})
	paid, _ := carryOut(open, m, order.Command{Tenders: cash(400)})
	quantity := func(q money.Quantity) order.Command {
		return order.Command{Picks: []order.Pick{{Item: "1000", Quantity: q}}}
	}
	for _, c := range []struct {
		order   order.Order
		command order.Command
		code    string
	}{
		{open, order.Command{Picks: []order.Pick{{Item: "nope", Quantity: money.One}}}, "unknown_item"},
		{open, quantity(0), "bad_quantity"},
		{open, quantity(-money.One), "bad_quantity"},
		{open, quantity(1500), "bad_quantity"},
		{open, quantity(order.MaxQuantity + money.One), "bad_quantity"},
		{open, order.Command{Picks: []order.Pick{{Item: "10000000000", Quantity: 100 * money.One}}}, "bill_too_large"},
		{open, order.Command{Discount: &order.Discount{Amount: 1001}}, "discount_too_large"},
		{open, order.Command{Discount: &order.Discount{Amount: 1, Percent: 1}}, "bad_discount"},
		{open, order.Command{Discount: &order.Discount{Amount: 401}}, "below_paid"},
		{open, order.Command{Version: 2, Tenders: cash(400)}, "stale_version"},
		{open, order.Command{Tenders: cash(0)}, "bad_amount"},
		{open, order.Command{Tenders: cash(400, 1)}, "wrong_status"},
		{open, order.Command{Tenders: []order.Tender{{Method: order.WeChat, Amount: 400}}}, "wallet_not_configured"},
		{open, order.Command{Tenders: []order.Tender{{Method: "shells", Amount: 400}}}, "unknown_method"},
		{paid, order.Command{Version: 1, Tenders: cash(400)}, "wrong_status"},
		{paid, order.Command{Picks: one}, "wrong_status"},
	} {
		if _, err := order.Decide(c.order, m, c.command); problem.CodeOf(err) != c.code {
			t.Errorf("%+v: got %v, want %s", c.command, err, c.code)
		}
	}
}

func TestFoldRefusesWhatItDoesNotWhollyUnderstand(t *testing.T) {
	const opens = `{"version":1,"opened":{}`
	for name, entry := range map[string]event.Entry{
		"a newer type":       {Kind: event.Kind{Type: "order.teleported", Version: 1}, Payload: []byte(opens + `}`)},
		"a newer version":    {Kind: event.Kind{Type: order.Placed.Type, Version: 2}, Payload: []byte(opens + `}`)},
		"a newer part":       {Kind: order.Placed, Payload: []byte(opens + `,"surcharge":5}`)},
		"a missing event":    {Kind: order.Added, Payload: []byte(`{"version":2}`)},
		"an unpaid settling": {Kind: order.Placed, Payload: []byte(opens + `,"added":[{"id":"1","total":5}],"settled":{}}`)},
	} {
		if _, err := order.Fold(order.Order{}, &entry); err == nil {
			t.Errorf("%s was applied", name)
		}
	}
}

func TestMoneyAddsUp(t *testing.T) {
	m, all := priced("1@6", "230@6", "999@8.875", "3850@13", "0", "12345")
	picks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) order.Pick {
		pick := rapid.SampledFrom(all).Draw(t, "item")
		pick.Quantity *= money.Quantity(rapid.IntRange(1, 9).Draw(t, "quantity"))
		return pick
	}), 1, 4)
	commands := rapid.Custom(func(t *rapid.T) order.Command {
		amount := money.Amount(rapid.IntRange(0, 30000).Draw(t, "amount"))
		return rapid.SampledFrom([]order.Command{
			{Picks: picks.Draw(t, "picks")},
			{Discount: &order.Discount{Amount: amount / 10}},
			{Discount: &order.Discount{Percent: money.Percent(amount) * 33}},
			{Tenders: cash(amount)},
		}).Draw(t, "command")
	})

	rapid.Check(t, func(t *rapid.T) {
		heading := order.Heading{Table: "A1", TaxAdded: rapid.Bool().Draw(t, "tax added")}
		o, _ := carryOut(order.Order{}, m, order.Command{Open: heading, Picks: picks.Draw(t, "first")})
		for _, c := range rapid.SliceOfN(commands, 1, 12).Draw(t, "commands") {
			before, _ := json.Marshal(o)
			next, err := carryOut(o, m, c)
			if after, _ := json.Marshal(o); string(before) != string(after) {
				t.Fatal("the old order was changed")
			}
			if err != nil && problem.CodeOf(err) == "" {
				t.Fatal(err)
			}
			o = next

			want := o.Subtotal - o.Discount.Amount - (o.Subtotal - o.Subtotal.Less(o.Discount.Percent))
			if o.TaxAdded {
				want += o.Tax
			}
			if o.Total != want || o.Paid > o.Total || o.Status == order.Paid && o.Paid != o.Total {
				t.Fatalf("want a total of %d: %+v", want, o.Sums)
			}
			for _, line := range o.Lines {
				if line.Discount > line.Amount || line.Tax > line.Total || !line.Fired {
					t.Fatalf("line %+v", line)
				}
			}
		}
	})
}
