package edge_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/tillbox/tillbox/edge/internal/kitchen"
	"github.com/tillbox/tillbox/edge/internal/sales"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/test/rig"
)

// cookline is a box whose kitchen and bar each have a printer.
type cookline struct {
	*box
	printers map[string]*rig.Printer
	taken    map[string]int
}

func newCookline(t *testing.T) *cookline {
	c := &cookline{printers: map[string]*rig.Printer{}, taken: map[string]int{}}
	var flags []string
	for _, station := range []string{"kitchen", "bar"} {
		printer, err := rig.StartPrinter()
		must(t, err)
		t.Cleanup(printer.Close)
		c.printers[station], flags = printer, append(flags, station+"="+printer.URL())
	}
	c.box = newBox(t, flags...)
	return c
}

// nextSlip checks the next piece of paper at a station.
func (c *cookline) nextSlip(station string, parts ...string) {
	c.t.Helper()
	c.taken[station]++
	slips, err := c.printers[station].WaitTickets(c.t.Context(), c.taken[station])
	must(c.t, err)
	decoded, _ := simplifiedchinese.GB18030.NewDecoder().Bytes(slips[c.taken[station]-1].Bytes)
	contains(c.t, strings.Join(strings.Fields(string(decoded)), " "), parts...)
}

func (c caller) kitchenBoard() kitchen.Board {
	c.t.Helper()
	return get[kitchen.Board](c, "GET /v1/kitchen/tickets", nil)
}

func (c caller) markTicket(t *kitchen.Ticket, verb string) {
	c.t.Helper()
	c.do("POST /v1/kitchen/tickets/"+t.ID+"/"+verb, nil)
}

// cookView describes what is still to be made, such as "A1: 1 Fish, 1 Fish (void: cold)".
func (c caller) cookView() (view []string) {
	for _, t := range c.kitchenBoard().Tickets {
		var dishes []string
		for _, d := range t.Dishes {
			text := d.Quantity.String() + " " + d.NameEn
			if d.For != nil {
				text += " for " + d.For.Table
			}
			switch {
			case d.Void:
				text += " (void: " + d.Reason + ")"
			case d.Made:
				text += " (made)"
			case d.Rushed:
				text += " (rush)"
			}
			dishes = append(dishes, text)
		}
		view = append(view, t.Table+": "+strings.Join(dishes, ", "))
	}
	return view
}

const fishAndTea = `{"table":"A1","lines":[{"item":"fish","quantity":3},{"item":"tea","quantity":1}]}`

func TestAVoidIsStruckAndPrintedWhateverBillItIsOn(t *testing.T) {
	c := newCookline(t)
	next := c.listen()
	part := c.act(c.place(fishAndTea), "split", `{"version":$v,"lines":[{"id":"1","quantity":2}]}`)
	part = c.act(part, "comps", `{"lines":[{"id":"1","quantity":1}],"reason":"regular"}`)
	c.act(part, "voids", `{"lines":[{"id":"2"}],"reason":"上错"}`)

	equal(t, c.cookView(), []string{"A1: 2 Fish, 1 Fish (void: 上错)", "A1: 1 Jasmine tea"})
	contains(t, next("ticket_changed"), "上错")
	c.nextSlip("kitchen", "桌号 A1", "厨房", "水煮鱼 x3")
	c.nextSlip("kitchen", "退菜", "桌号 A1", "上错", "退 水煮鱼 x1")
}

func TestHeldLinesReachTheKitchenOnlyWhenCalledFor(t *testing.T) {
	c := newCookline(t)
	o := c.place(`{"table":"A1","lines":[{"item":"rice","quantity":1},{"item":"fish","quantity":2,"hold":true}]}`)
	c.act(o, "voids", `{"lines":[{"id":"2","quantity":1}],"reason":"too much"}`)
	c.act(o, "fire", `{}`)
	c.act(o, "rush", `{"lines":["2"]}`)

	equal(t, c.cookView(), []string{"A1: 1 Rice", "A1: 1 Fish (rush)"})
	c.nextSlip("kitchen", "米饭 x1")
	c.nextSlip("kitchen", "起菜", "水煮鱼 x1")
	c.nextSlip("kitchen", "催菜", "催 水煮鱼 x1")
}

func TestAMoveIsPrintedWhereFoodIsStillOwed(t *testing.T) {
	c := newCookline(t)
	o := c.place(fishAndTea)
	c.markTicket(c.kitchenBoard().Tickets[1], "bump")
	o = c.act(o, "details", `{"version":$v,"table":"B2"}`)
	equal(t, c.cookView(), []string{"B2: 3 Fish"})
	equal(t, []string{c.kitchenBoard().Tickets[0].MovedFrom, c.kitchenBoard().Made[0].Table}, []string{"A1", "B2"})
	c.nextSlip("kitchen")
	c.nextSlip("kitchen", "转台", "桌号 B2", "原 桌号 A1", "水煮鱼 x3")

	part := c.act(o, "split", `{"version":$v,"lines":[{"id":"1","quantity":1}]}`)
	part = c.act(part, "details", `{"version":$v,"table":"C3"}`)
	equal(t, c.cookView(), []string{"B2: 2 Fish, 1 Fish for C3"})
	c.nextSlip("kitchen", "转台", "桌号 C3", "水煮鱼 x1")

	c.act(part, "merge", fmt.Sprintf(`{"version":$v,"from":%q,"from_version":%d}`, o.ID, c.reload(o).Version))
	equal(t, c.cookView(), []string{"C3: 2 Fish, 1 Fish"})
	equal(t, c.kitchenBoard().Tickets[0].Order, part.ID)
	c.nextSlip("kitchen", "转台", "桌号 C3", "原 桌号 B2", "水煮鱼 x2")

	c.seat("Z9", "tea", 1)
	c.nextSlip("bar", "桌号 A1")
	c.nextSlip("bar", "桌号 Z9")
}

func TestSlipsArePrintedForTicketsThatTheBoardHasForgotten(t *testing.T) {
	c := newCookline(t)
	o := c.seat("A1", "fish", 2)
	c.wait(13 * time.Hour)
	c.restart()
	equal(t, c.cookView(), nil)

	c.act(c.act(c.act(o, "details", `{"version":$v,"table":"B2"}`), "rush", `{}`), "cancel", `{"version":$v,"reason":"left"}`)
	c.nextSlip("kitchen")
	for _, what := range []string{"转台", "催菜", "退菜"} {
		c.nextSlip("kitchen", what, "桌号 B2", "水煮鱼 x2")
	}
}

func TestARefundAtTheCounterCallsTheFoodOff(t *testing.T) {
	c := newCookline(t)
	o := c.sell()
	const one = `{"lines":[{"id":"1","quantity":1}],"reason":"mistake"}`
	c.act(o, "refunds", one)
	c.wait(time.Hour)
	c.act(o, "refunds", one)
	equal(t, c.cookView(), []string{": 1 Beef noodles, 1 Beef noodles (void: mistake)"})

	c.seat("Z9", "rice", 1)
	c.nextSlip("kitchen")
	c.nextSlip("kitchen", "退菜", "退 牛肉面 x1")
	c.nextSlip("kitchen", "桌号 Z9")
}

func TestBumpingByDishAndRecalling(t *testing.T) {
	b := newBox(t)
	o := b.place(`{"table":"A1","lines":[{"item":"fish","quantity":1},{"item":"rice","quantity":1}]}`)
	ticket := b.kitchenBoard().Tickets[0]
	b.markTicket(ticket, "lines/0/bump")
	equal(t, b.cookView(), []string{"A1: 1 Fish (made), 1 Rice"})
	b.markTicket(ticket, "lines/1/bump")
	equal(t, b.cookView(), nil)
	b.markTicket(ticket, "lines/1/recall")
	equal(t, b.cookView(), []string{"A1: 1 Fish (made), 1 Rice"})

	// With nothing left to make, it still waits for a cook to see that.
	b.act(o, "voids", `{"lines":[{"id":"2"}],"reason":"full"}`)
	equal(t, b.cookView(), []string{"A1: 1 Fish (made), 1 Rice (void: full)"})
	b.markTicket(ticket, "bump")
	equal(t, b.cookView(), nil)
	equal(t, b.kitchenBoard().Made[0].Dishes[1].Made, false)
	b.markTicket(ticket, "recall")
	equal(t, b.cookView(), []string{"A1: 1 Fish, 1 Rice (void: full)"})

	b.refused("POST /v1/kitchen/tickets/"+ticket.ID+"/lines/2/bump", nil, 404, "no_such_dish")
	b.refused("POST /v1/kitchen/tickets/gone/recall", nil, 404, "no_such_ticket")
	b.do("POST /v1/kitchen/tickets/gone/bump", nil)
}

func TestThePickupBoard(t *testing.T) {
	b := newBox(t)
	guests := b.pair("pickup")
	shown := func() string {
		board := get[kitchen.PickupBoard](guests, "GET /v1/pickup", nil)
		return strings.Join(strings.Fields(fmt.Sprint(board.Preparing, board.Ready)), "")
	}
	next := guests.listen()
	b.place(`{"lines":[{"item":"rice","quantity":1},{"item":"tea","quantity":1}],"payments":[{"method":"cash","amount":1900}]}`)
	b.seat("A1", "fish", 1)
	b.sell()
	equal(t, next("pickup"), "{}")
	guests.refused("GET /v1/kitchen/tickets", nil, 403, "forbidden")

	tickets := b.kitchenBoard().Tickets
	b.markTicket(tickets[0], "bump")
	equal(t, shown(), "[{001}{003}][]")
	b.markTicket(tickets[1], "bump")
	equal(t, shown(), "[{003}][{001}]")

	handover := kitchen.Handover{Tickets: []string{tickets[0].ID, tickets[1].ID}}
	b.do("POST /v1/kitchen/pass/serve", handover)
	equal(t, shown(), "[{003}][]")
	b.do("POST /v1/kitchen/pass/recall", handover)
	equal(t, shown(), "[{003}][{001}]")
	b.wait(11 * time.Minute)
	equal(t, shown(), "[{003}][]")
	b.wait(time.Hour)
	equal(t, shown(), "[][]")
}

func (b *box) keepsItsBoardThroughARestart() {
	b.t.Helper()
	boards := func() []string {
		kitchen, pickup := get[[]byte](b.caller, "GET /v1/kitchen/tickets", nil), get[[]byte](b.caller, "GET /v1/pickup", nil)
		return strings.Split(string(kitchen)+string(pickup), `{"id"`)
	}
	before := boards()
	b.restart()
	equal(b.t, boards(), before)
}

// meddle does something at random to an open bill or a ticket. Others do so too, so it may be refused.
func (c caller) meddle(random *rand.Rand) error {
	var open sales.Orders
	var board kitchen.Board
	if err := c.try("GET /v1/orders?status=open", nil, &open); err != nil {
		return err
	}
	if err := c.try("GET /v1/kitchen/tickets", nil, &board); err != nil {
		return err
	}
	table, tickets := fmt.Sprint("T", random.IntN(12)), slices.Concat(board.Tickets, board.Made)
	if len(open.Orders) < 2 || len(tickets) == 0 || random.IntN(4) == 0 {
		const cart = `{"table":%q,"lines":[{"item":"fish","quantity":4,"hold":%t},{"item":"tea","quantity":3},{"item":"rice","quantity":2}]}`
		return c.try("POST /v1/orders", fmt.Sprintf(cart, table, random.IntN(3) == 0), nil)
	}
	if t := tickets[random.IntN(len(tickets))]; random.IntN(3) == 0 {
		if random.IntN(4) == 0 {
			return c.try("POST /v1/kitchen/pass/"+[]string{"serve", "recall"}[random.IntN(2)], kitchen.Handover{Tickets: []string{t.ID}}, nil)
		}
		dish := []string{"", fmt.Sprintf("lines/%d/", random.IntN(len(t.Dishes)))}[random.IntN(2)]
		return c.try("POST /v1/kitchen/tickets/"+t.ID+"/"+dish+[]string{"bump", "recall"}[random.IntN(2)], nil, nil)
	}

	var bills [2]order.Order
	for i := range bills {
		if err := c.try("GET /v1/orders/"+open.Orders[random.IntN(len(open.Orders))].ID, nil, &bills[i]); err != nil || len(bills[i].Lines) == 0 {
			return err
		}
	}
	one := fmt.Sprintf(`"lines":[{"id":%q,"quantity":1}]`, bills[0].Lines[random.IntN(len(bills[0].Lines))].ID)
	commands := [][2]string{
		{"voids", `{` + one + `,"reason":"why"}`},
		{"comps", `{` + one + `,"reason":"why"}`},
		{"split", `{"version":$v,` + one + `}`},
		{"details", `{"version":$v,"table":"` + table + `"}`},
		{"details", `{"version":$v,"mode":"takeaway"}`},
		{"merge", fmt.Sprintf(`{"version":$v,"from":%q,"from_version":%d}`, bills[1].ID, bills[1].Version)},
		{"fire", `{}`},
		{"rush", `{}`},
	}
	command := commands[random.IntN(len(commands))]
	route, body := on(bills[0], command[0], command[1])
	return c.try(route, body, nil)
}

// meddleAtOnce has several tills at work together, so that bumps share batches with the changes to their tickets.
func (b *box) meddleAtOnce(seed uint64) {
	var tills sync.WaitGroup
	for till := range uint64(4) {
		tills.Go(func() {
			random := rand.New(rand.NewPCG(seed, till))
			for range 25 {
				if err := b.meddle(random); err != nil && (problem.CodeOf(err) == "" || problem.CodeOf(err) == "internal") {
					b.t.Error(err)
				}
			}
		})
	}
	tills.Wait()
}

func TestTheBoardAgreesWithTheBills(t *testing.T) {
	b := newBox(t)
	for seed := range uint64(3) {
		b.meddleAtOnce(seed)
	}
	ordered, shown := map[string]money.Quantity{}, map[string]money.Quantity{}
	for _, summary := range get[sales.Orders](b.caller, "GET /v1/orders?status=open", nil).Orders {
		o := b.reload(order.Order{ID: summary.ID})
		for _, l := range o.Lines {
			if l.Fired && !l.Void {
				ordered[o.Table+" "+l.NameEn] += l.Quantity
			}
		}
	}
	board := b.kitchenBoard()
	for _, ticket := range slices.Concat(board.Tickets, board.Made) {
		for _, d := range ticket.Dishes {
			table := ticket.Table
			if d.For != nil {
				table = d.For.Table
			}
			if !d.Void {
				shown[table+" "+d.NameEn] += d.Quantity
			}
		}
	}
	equal(t, len(ordered) > 10, true)
	equal(t, shown, ordered)
}

func TestTheBoardIsTheSameAfterARestart(t *testing.T) {
	b := newBox(t)
	// Bills stay open throughout, so the later starts begin to fold in the middle of their lives.
	for seed := range uint64(4) {
		b.wait(7 * time.Hour)
		b.meddleAtOnce(seed)
		b.keepsItsBoardThroughARestart()
	}
}

func TestTheBoardForgetsTheSameTicketsAsARestartDoes(t *testing.T) {
	b := newBox(t)
	b.seat("A1", "fish", 1)
	b.seat("A2", "fish", 1)
	var tills sync.WaitGroup
	for range 37 {
		tills.Go(func() {
			for range 81 {
				if err := b.try("POST /v1/orders", `{"lines":[{"item":"rice","quantity":1}]}`, nil); err != nil {
					t.Error(err)
				}
			}
		})
	}
	tills.Wait()
	b.seat("A3", "fish", 1) // This is step 3,000.
	equal(t, b.cookView(), []string{"A1: 1 Fish", "A2: 1 Fish", "A3: 1 Fish"})
	b.keepsItsBoardThroughARestart()

	b.wait(time.Millisecond) // Or this life could draw an id from among the 3,000 that the last gave in the same one.
	b.seat("A4", "fish", 1)
	equal(t, b.cookView(), []string{"A2: 1 Fish", "A3: 1 Fish", "A4: 1 Fish"})
	b.keepsItsBoardThroughARestart()
}
