package test_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/goccy/go-json/v2"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/menu"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
)

var moneySeeds = flag.Uint64("money-seeds", 2, "how many seeds TestMoneyAddsUp plays")

// TestMoneyAddsUp plays random commands on a real box that is joined to a real HQ. What the reports should say is
// worked out in money_audit_test.go, from the orders that the box answered and the cash that changed hands.
func TestMoneyAddsUp(t *testing.T) {
	for seed := range *moneySeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			s := &service{
				clockedStore: newChain(t).storeInMexico("2027-03-01T11:00:00-06:00"), random: rand.New(rand.NewPCG(seed, 7)),
				bills: map[string]*order.Order{}, counted: map[calendar.Date]*tally{}, finals: map[string]report.Z{}, done: map[string]int{},
			}
			s.stock()
			s.changeRules()
			var deck []string
			for _, name := range slices.Sorted(maps.Keys(plays)) {
				deck = append(deck, slices.Repeat([]string{name}, plays[name].weight)...)
			}
			for round := range 4 {
				for range 300 {
					s.play(oneOf(s, deck...))
				}
				if round == 1 {
					s.whileStopped(func() { s.pass(49 * time.Hour) })
				}
				s.pass(time.Duration(s.random.IntN(24)) * time.Hour)
			}
			// A command that was always refused would have been tested by nothing.
			for tries := 0; len(s.done) < len(plays); tries++ {
				if s.play(oneOf(s, deck...)); tries > 5000 {
					t.Fatalf("only these ever went through: %v", s.done)
				}
			}
			s.audit()
		})
	}
}

// service is a restaurant at work, and what an observer has noted.
type service struct {
	*clockedStore
	random *rand.Rand
	// bills are as the box last answered them, and ids are in the order that they were opened.
	bills map[string]*order.Order
	ids   []string
	// shift is the open one's id, and inDrawer what its drawer holds.
	shift    string
	inDrawer money.Amount
	counted  map[calendar.Date]*tally
	// finals are the Z reports as they were when they were made.
	finals map[string]report.Z
	done   map[string]int
	// story is the latest commands that went through, to explain a failure.
	story []string
}

// plays are every command. Each reports whether it went through.
var plays = map[string]struct {
	weight int
	run    func(*service) bool
}{
	"counter sale": {10, func(s *service) bool {
		cart := s.cart()
		cart["payments"] = []order.Tender{{Method: "cash", Amount: 200_000, Tip: maybe(s, 5, s.amount(500))}}
		return s.place(cart)
	}},
	"park": {4, func(s *service) bool { return s.place(s.cart()) }},
	"table": {10, func(s *service) bool {
		return s.place(fields{"lines": s.picks(), "table": s.table(), "covers": s.random.IntN(5)})
	}},
	"add":   {5, onBill(order.Open, "lines", func(s *service, _ *order.Order) fields { return fields{"lines": s.picks()} })},
	"fire":  {2, onBill(order.Open, "fire", func(*service, *order.Order) fields { return fields{} })},
	"rush":  {1, onBill(order.Open, "rush", func(*service, *order.Order) fields { return fields{} })},
	"print": {1, onBill(order.Open, "print", func(*service, *order.Order) fields { return fields{} })},
	"copy":  {1, onBill(order.Paid, "print", func(*service, *order.Order) fields { return fields{} })},
	"void":  {4, onBill(order.Open, "voids", (*service).correction)},
	"comp":  {4, onBill(order.Open, "comps", (*service).correction)},
	"discount": {6, onBill(order.Open, "discounts", func(s *service, o *order.Order) fields {
		off := s.discount()
		return fields{"amount": off.Amount, "percent": off.Percent, "lines": maybe(s, 2, s.some(o))}
	})},
	"describe": {3, onBill(order.Open, "details", func(s *service, o *order.Order) fields {
		return fields{"version": o.Version, "mode": s.mode(), "table": maybe(s, 2, s.table()), "covers": s.random.IntN(5)}
	})},
	"split": {7, onBill(order.Open, "split", func(s *service, o *order.Order) fields {
		return fields{"version": o.Version, "lines": s.some(o), "covers": s.random.IntN(3)}
	})},
	"merge":  {4, (*service).merge},
	"pay":    {26, onBill(order.Open, "payments", (*service).tender)},
	"cancel": {1, onBill(order.Open, "cancel", undoing)},
	"unpay":  {2, onBill(order.Open, "reopen", undoing)},
	"reopen": {4, onBill(order.Paid, "reopen", undoing)},
	"refund": {8, onBill(order.Paid, "refunds", (*service).correction)},
	"refund all": {3, onBill(order.Paid, "refunds", func(*service, *order.Order) fields {
		return fields{"all": true, "reason": "all of it"}
	})},

	"open shift":  {3, (*service).openShift},
	"pay in":      {1, func(s *service) bool { return s.moveCash("pay-ins", report.PayIn) }},
	"pay out":     {2, func(s *service) bool { return s.moveCash("pay-outs", report.PayOut) }},
	"close shift": {2, (*service).closeShift},
	"close day":   {1, (*service).closeDay},
	"rules":       {2, (*service).changeRules},
	"menu":        {1, (*service).stock},
	"wait":        {3, func(s *service) bool { s.pass(time.Duration(s.random.IntN(180)) * time.Minute); return true }},
}

func (s *service) play(name string) {
	if plays[name].run(s) {
		s.done[name]++
	}
}

func oneOf[T any](s *service, choices ...T) T { return choices[s.random.IntN(len(choices))] }

// maybe returns v one time in n, and otherwise nothing.
func maybe[T any](s *service, n int, v T) (none T) {
	if s.random.IntN(n) == 0 {
		return v
	}
	return none
}

func (s *service) amount(most money.Amount) money.Amount {
	return money.Amount(s.random.Int64N(int64(most) + 1))
}

func (s *service) pass(d time.Duration) { s.now.Store(new(s.now.Load().Add(d))) }

// send reports whether a command went through. The rules may refuse a random one, but nothing else may go wrong.
func (s *service) send(route string, body, answer any) bool {
	s.t.Helper()
	err := s.local.Call(s.t.Context(), route, body, answer)
	if p, ok := errors.AsType[*problem.Problem](err); ok && p.Code != "invalid_request" &&
		(p.Status == http.StatusConflict || p.Status == http.StatusUnprocessableEntity) {
		return false
	}
	text, _ := json.Marshal(body)
	if s.story = append(s.story[max(0, len(s.story)-20):], route+" "+string(text)); err != nil {
		s.failf("%v", err)
	}
	return true
}

func (s *service) failf(format string, args ...any) {
	s.t.Helper()
	s.t.Fatalf("%s\nafter:\n%s", fmt.Sprintf(format, args...), strings.Join(s.story, "\n"))
}

const percent = money.Whole / 100

// stock sets the menu, at new prices.
func (s *service) stock() bool {
	items := []menu.Item{
		{Code: "noodles", Tax: 6 * percent, Packing: 150},
		{Code: "rice", Packing: 50},
		{Code: "tea", Tax: 6 * percent},
		{Code: "beer", Tax: 13 * percent},
		{Code: "fish", Tax: 8875 * percent / 1000, Unit: "kg"},
		{Code: "combo", Tax: 6 * percent, Parts: []menu.Part{{Item: "rice", Quantity: money.One}, {Item: "tea", Quantity: money.One}}},
		{Code: "special", Tax: 13 * percent, OpenPrice: true},
	}
	for i := range items {
		item := &items[i]
		if item.Name = item.Code; !item.OpenPrice {
			item.Price = s.amount(6000)
		}
	}
	items[0].Sizes = []menu.Option{{Name: "small", Price: items[0].Price}, {Name: "large", Price: items[0].Price + 599}}
	ask[[]byte](s.program, "POST /v1/menu/changes", menu.Change{Put: items})
	return true
}

func (s *service) changeRules() bool {
	s.configure("tax_added", s.random.IntN(2) == 0)
	ask[[]byte](s.program, "PUT /v1/rules", order.Rules{
		Fees:     order.Fees{Service: oneOf(s, 0, 10*percent, 125*percent/10), Cover: oneOf[money.Amount](s, 0, 333), Tax: oneOf(s, 0, 6*percent)},
		CashStep: oneOf[money.Amount](s, 0, 5, 100),
		Methods: []order.Method{
			{Code: "card", Name: "Card", Kind: order.External},
			{Code: "account", Name: "Account", Kind: order.Account},
			{Code: "voucher", Name: "Voucher", Kind: order.Voucher, Face: 5000, Brings: oneOf[money.Amount](s, 4400, 0)},
		},
		Promotions: []order.Promotion{
			{Name: "Happy hour", Kind: order.TimedPrice, Percent: 33 * percent, Items: []string{"beer", "rice"}, From: "14:00", Until: "02:00"},
			{Name: "Second at half", Kind: order.SecondOff, Percent: 50 * percent, Items: []string{"tea"}},
			{Name: "Big table", Kind: order.Threshold, Over: 15000, Off: 1999},
		}[s.random.IntN(2):],
	})
	return true
}

func (s *service) table() string    { return fmt.Sprint(s.random.IntN(6)) }
func (s *service) mode() order.Mode { return oneOf(s, order.DineIn, order.Takeaway, order.Delivery) }

func (s *service) discount() order.Discount {
	return oneOf(s, order.Discount{Amount: s.amount(1500)}, order.Discount{Percent: money.Percent(s.random.IntN(1001)) * money.Whole / 1000})
}

func (s *service) picks() (picks []order.Pick) {
	for range 1 + s.random.IntN(3) {
		pick := order.Pick{
			Item: oneOf(s, "noodles", "rice", "tea", "beer", "fish", "combo", "special"), Quantity: money.Quantity(1+s.random.IntN(4)) * money.One,
			Discount: maybe(s, 8, s.discount()), Hold: s.random.IntN(6) == 0,
		}
		switch pick.Item {
		case "noodles":
			pick.Size = oneOf(s, "small", "large")
		case "fish":
			pick.Quantity = money.Quantity(1 + s.random.IntN(2000))
		case "special":
			pick.Price = new(oneOf(s, 0, 1, s.amount(5000)))
		}
		picks = append(picks, pick)
	}
	return picks
}

func (s *service) cart() fields {
	return fields{"lines": s.picks(), "mode": s.mode(), "discount": maybe(s, 4, s.discount())}
}

func (s *service) place(cart fields) bool {
	o := new(order.Order)
	return s.send("POST /v1/orders", cart, o) && s.observe(o)
}

// recent picks one of the latest bills that have a status, or returns nil.
func (s *service) recent(status order.Status) *order.Order {
	var found []*order.Order
	for i := len(s.ids) - 1; i >= 0 && len(found) < 12; i-- {
		if o := s.bills[s.ids[i]]; o.Status == status {
			found = append(found, o)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return oneOf(s, found...)
}

func (s *service) reload(id string) *order.Order {
	return ask[*order.Order](s.program, "GET /v1/orders/"+id, nil)
}

func onBill(status order.Status, path string, body func(*service, *order.Order) fields) func(*service) bool {
	return func(s *service) bool {
		o, answer := s.recent(status), new(order.Order)
		if o == nil || !s.send("POST /v1/orders/"+o.ID+"/"+path, body(s, o), answer) {
			return false
		}
		if answer.ID != o.ID {
			rest := s.reload(o.ID)
			if rest.Total+answer.Total != o.Total || rest.Tax+answer.Tax != o.Tax {
				s.failf("a bill of %d was split into %d and %d", o.Total, rest.Total, answer.Total)
			}
			s.observe(rest)
		}
		return s.observe(answer)
	}
}

func (s *service) merge() bool {
	o, from, answer := s.recent(order.Open), s.recent(order.Open), new(order.Order)
	if o == nil || !s.send("POST /v1/orders/"+o.ID+"/merge", fields{"version": o.Version, "from": from.ID, "from_version": from.Version}, answer) {
		return false
	}
	if answer.Total != o.Total+from.Total || answer.Tax != o.Tax+from.Tax {
		s.failf("bills of %d and %d were merged into %d", o.Total, from.Total, answer.Total)
	}
	return s.observe(answer) && s.observe(s.reload(from.ID))
}

func undoing(_ *service, o *order.Order) fields {
	return fields{"version": o.Version, "reason": "a mistake"}
}

func (s *service) some(o *order.Order) []order.Some {
	some := []order.Some{{ID: "1"}}
	if len(o.Lines) > 0 {
		some = nil
		for range 1 + s.random.IntN(2) {
			some = append(some, order.Some{ID: oneOf(s, o.Lines...).ID, Quantity: maybe(s, 2, money.One)})
		}
	}
	return some
}

func (s *service) correction(o *order.Order) fields {
	return fields{"lines": s.some(o), "reason": "the guest asked"}
}

func (s *service) tender(o *order.Order) fields {
	method, tip, writeOff := oneOf(s, "cash", "cash", "card", "account", "voucher"), maybe(s, 5, s.amount(500)), maybe(s, 4, o.Due%100)
	amount := oneOf(s, o.Due-writeOff, o.Due-writeOff, s.amount(o.Due))
	switch method {
	case "cash":
		amount += maybe(s, 2, s.amount(5000))
	case "voucher":
		amount = oneOf[money.Amount](s, 5000, 10000)
	}
	return fields{
		"version": o.Version, "method": method, "amount": amount + tip, "tip": tip, "write_off": writeOff, "cash_part": maybe(s, 6, s.amount(o.Due)),
	}
}

func (s *service) openShift() bool {
	var shift report.Shift
	float := s.amount(50_000)
	opened := s.send("POST /v1/shifts", fields{"float": float}, &shift)
	if opened != (s.shift == "") {
		s.failf("a shift opened: %t, while %q was open", opened, s.shift)
	}
	if opened {
		s.shift, s.inDrawer = shift.ID, float
	}
	return opened
}

func (s *service) moveCash(path string, kind report.IncidentKind) bool {
	amount := 1 + s.amount(9000)
	if s.shift == "" || !s.send("POST /v1/shifts/"+s.shift+"/"+path, fields{"amount": amount, "reason": "ice"}, nil) {
		return false
	}
	if s.today().incident(kind, amount); kind == report.PayIn {
		s.today().drawer.PaidIn += amount
		s.inDrawer += amount
	} else {
		s.today().drawer.PaidOut += amount
		s.inDrawer -= amount
	}
	return true
}

func (s *service) closeShift() bool {
	var shift report.Shift
	counted := max(0, s.inDrawer+maybe(s, 2, s.amount(200)-100))
	if s.shift == "" || !s.send("POST /v1/shifts/"+s.shift+"/count", fields{}, nil) ||
		!s.send("POST /v1/shifts/"+s.shift+"/close", fields{"counted": counted}, &shift) {
		return false
	}
	s.same("what the shift expects, and its over or short", []money.Amount{shift.Expected, shift.OverShort}, []money.Amount{s.inDrawer, counted - s.inDrawer})
	s.today().incident(report.Count, 0)
	s.today().drawer.OverShort += counted - s.inDrawer
	s.shift = ""
	return true
}

func (s *service) closeDay() bool {
	x := ask[report.Sheet](s.program, "GET /v1/reports/x", nil)
	var closing report.Closing
	if !s.send("POST /v1/reports/z", nil, &closing) {
		return false
	}
	z := s.z(closing.Number)
	if s.finals[closing.Number] = z; z.Date == x.Date {
		s.same("the Z, beside the X before it", z.Sheet, x)
	}
	s.auditDay(x.Date)
	return true
}

func (s *service) z(number string) report.Z {
	return ask[report.Z](s.program, "GET /v1/reports/z/"+number, nil)
}
