package cloud_test

import (
	"crypto/ed25519"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/goccy/go-json/v2"
	"github.com/nats-io/nats.go"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/event"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
)

// box is a journal in memory and the box's end of the protocol. It sends only what a test tells it to.
type box struct {
	t *testing.T
	link.Client
	h         *hq
	admission []byte
	today     calendar.Date
	currency  money.Currency
	journal   []event.Entry
	heads     link.Cursors
}

// newBox returns a box that has a code, and has not used it.
func (h *hq) newBox(code link.Code) *box {
	_, key, err := ed25519.GenerateKey(nil)
	check(h.t, err)
	b := &box{t: h.t, h: h, Client: link.Client{Code: code, Key: key, Dial: h.dial}, today: today, currency: "CNY"}
	b.beginEpoch()
	return b
}

func (h *hq) joined(tenant, name string) *box {
	h.t.Helper()
	b := h.newBox(h.invite(tenant, name))
	check(h.t, b.join())
	return b
}

func (b *box) join() error {
	admission, err := b.Join(b.t.Context(), b.admission)
	if err == nil {
		b.admission = admission
	}
	return err
}

func (b *box) key() link.Key { return link.KeyOf(b.Key) }

// clone copies the box's disk.
func (b *box) clone() *box {
	c := *b
	c.journal, c.heads = slices.Clone(b.journal), slices.Clone(b.heads)
	return &c
}

func (b *box) beginEpoch() {
	b.heads = append(b.heads, event.Cursor{Epoch: event.Epoch(rand.Int64() | 1)})
}

func (b *box) record(kind event.Kind, subject string, payload any) event.Entry {
	head := &b.heads[len(b.heads)-1]
	e := event.Entry{
		Epoch: head.Epoch, Seq: head.Seq + 1, AtMillis: b.h.now().UnixMilli(), Actor: "cashier",
		Kind: kind, Subject: subject, Payload: must(json.Marshal(payload))(b.t),
	}
	e.Hash = e.Chain(head.Hash)
	*head, b.journal = e.Cursor(), append(b.journal, e)
	return e
}

// opening is a bill of one line, a tenth of which is tax.
func (b *box) opening(total money.Amount) order.Event {
	return order.Event{
		Version: 1,
		Opened:  &order.Heading{BusinessDate: b.today, Currency: b.currency},
		Added:   []order.Line{{ID: "1", State: order.State{Quantity: money.One, Price: total, Amount: total, Charge: order.Charge{Tax: total / 10, Total: total}}}},
	}
}

func (b *box) paying(e order.Event, total money.Amount) order.Event {
	e.Payments, e.Settled = []order.Payment{{Method: order.Cash, Amount: total, Settles: total}}, &order.Settlement{PaidDate: b.today}
	e.Date = b.today
	return e
}

func (b *box) open(id string, total money.Amount) event.Entry {
	return b.record(order.Placed.Kind(), id, b.opening(total))
}

func (b *box) pay(id string, total money.Amount) event.Entry {
	return b.record(order.Tendered.Kind(), id, b.paying(order.Event{Version: 2}, total))
}

func (b *box) sell(id string, total money.Amount) event.Entry {
	return b.record(order.Placed.Kind(), id, b.paying(b.opening(total), total))
}

// before returns the place that an entry follows.
func (b *box) before(e event.Entry) event.Cursor {
	if i := slices.IndexFunc(b.journal, func(x event.Entry) bool { return x.Epoch == e.Epoch && x.Seq == e.Seq-1 }); i >= 0 {
		return b.journal[i].Cursor()
	}
	return event.Cursor{Epoch: e.Epoch}
}

func (b *box) upload(entries ...event.Entry) link.Upload {
	u := link.Upload{Today: b.today, Currency: b.currency, Heads: slices.Clone(b.heads)}
	if len(entries) > 0 {
		u.After = b.before(entries[0])
	}
	for i := range entries {
		u.Data = link.AppendEntry(u.Data, &entries[i])
	}
	return u
}

func (b *box) try(u link.Upload) (link.Confirmation, error) {
	conn, err := b.Connect(b.t.Context())
	if err != nil {
		return link.Confirmation{}, err
	}
	defer conn.Close()
	return conn.Send(u)
}

// send uploads these entries. With none it is a heartbeat.
func (b *box) send(entries ...event.Entry) link.Confirmation {
	b.t.Helper()
	return must(b.try(b.upload(entries...)))(b.t)
}

// sendAll uploads the whole journal, an epoch at a time, and checks that HQ has it.
func (b *box) sendAll() (last link.Confirmation) {
	b.t.Helper()
	for _, head := range b.heads {
		last = b.send(slices.DeleteFunc(slices.Clone(b.journal), func(e event.Entry) bool { return e.Epoch != head.Epoch })...)
	}
	equal(b.t, last.Cursors, b.heads)
	return last
}

// turnedAway checks that the broker refuses a login. It hangs up as it does so, which a client may notice first.
func turnedAway(t *testing.T, who string, connect func() error) {
	t.Helper()
	eventually(t, who+" was turned away", func() bool {
		err := connect()
		if err == nil {
			t.Fatalf("%s was let in", who)
		}
		return errors.Is(err, link.ErrUnknownBox)
	})
}

func (b *box) isTurnedAway() {
	b.t.Helper()
	turnedAway(b.t, "the box", func() error { _, err := b.try(b.upload()); return err })
}

// raw connects a plain NATS client.
func (h *hq) raw(options ...nats.Option) (*nats.Conn, error) {
	conn, err := nats.Connect("ws://"+h.addr+link.Path, append(options, nats.NoReconnect(), nats.Timeout(rawTimeout))...)
	if err == nil {
		h.t.Cleanup(conn.Close)
	}
	return conn, err
}
