package binaries_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/tillbox/tillbox/shared/calendar"
	"github.com/tillbox/tillbox/shared/money"
	"github.com/tillbox/tillbox/shared/order"
	"github.com/tillbox/tillbox/shared/problem"
	"github.com/tillbox/tillbox/shared/report"
	"github.com/tillbox/tillbox/test/rig"
)

// chain is a box joined to an HQ by a link that can be cut, and the tills' own record of what was answered.
type chain struct {
	t       *testing.T
	box, hq *daemon
	link    *rig.Relay
	rounds  int

	mu       sync.Mutex
	answered []order.Order
}

func newChain(t *testing.T) *chain {
	c := &chain{t: t, box: newDaemon(t, boxProgram), hq: newDaemon(t, hqProgram)}
	var err error
	c.link, err = rig.StartRelay(c.hq.addr)
	must(t, err)
	t.Cleanup(c.link.Close)

	c.hq.start()
	c.box.run("menu", "import", write(t, "menu.csv", menu))
	c.box.run("join", c.hq.run("store", "add", "One", "--tenant", "chain", "--url", "http://"+c.link.Addr()))
	c.box.Token, c.hq.Token = c.box.run("token"), c.hq.run("token", "--tenant", "chain")
	c.box.start()
	return c
}

// send repeats a sale until it is answered, as a till does.
func (c *chain) send(key string, body []byte) (o order.Order, err error) {
	till := c.box.Client
	till.Key = key
	for {
		err = till.Call(c.t.Context(), "POST /v1/orders", body, &o)
		if refusal, ok := errors.AsType[*problem.Problem](err); err == nil || ok && refusal.Status < 500 || c.t.Context().Err() != nil {
			return o, err
		}
		time.Sleep(5 * time.Millisecond)
	}
}

// till sends each sale twice at once, until ctx ends.
func (c *chain) till(ctx context.Context, name string, random *rand.Rand) {
	for n := 0; ctx.Err() == nil; n++ {
		noodles, tea := 1+random.IntN(5), 1+random.IntN(5)
		key := fmt.Sprint(name, "-", n)
		body := fmt.Appendf(nil, `{"lines":[{"item":"noodles","quantity":%d},{"item":"tea","quantity":%d}],
			"payments":[{"method":"cash","amount":20000}]}`, noodles, tea)

		var answers [2]order.Order
		var errs [2]error
		var twins sync.WaitGroup
		for i := range answers {
			twins.Go(func() { answers[i], errs[i] = c.send(key, body) })
		}
		twins.Wait()
		if err := errors.Join(errs[0], errs[1], differ(answers[0].ID, answers[1].ID), differ(answers[0].Total, money.Amount(1850*noodles+700*tea))); err != nil {
			c.t.Errorf("sale %s: %v", key, err)
			return
		}
		c.mu.Lock()
		c.answered = append(c.answered, answers[0])
		c.mu.Unlock()
	}
}

// trade has 8 tills sell throughout, and lets some more sales be answered before each of the upsets.
func (c *chain) trade(upsets ...func()) {
	c.rounds++
	ctx, closeTills := context.WithCancel(c.t.Context())
	var tills sync.WaitGroup
	for i := range 8 {
		tills.Go(func() { c.till(ctx, fmt.Sprint(c.rounds, "-", i), rand.New(rand.NewPCG(uint64(c.rounds), uint64(i)))) })
	}
	sold := func() int {
		c.mu.Lock()
		defer c.mu.Unlock()
		return len(c.answered)
	}
	for _, upset := range append(upsets, closeTills) {
		goal := sold() + 40
		eventually(c.t, func() error { return differ(sold() >= goal || c.t.Failed(), true) })
		upset()
	}
	tills.Wait()
}

func (c *chain) killBox() {
	c.box.process.Kill()
	c.box.start()
}

// outage is a cut link, with the box killed again and again, and then whatever else goes wrong before it returns.
func (c *chain) outage(meanwhile ...func()) {
	c.trade(slices.Concat([]func(){c.killBox, c.link.Cut}, slices.Repeat([]func(){c.killBox}, 5), meanwhile, []func(){c.link.Restore, c.killBox})...)
}

// audit holds both programs to the tills' record.
func (c *chain) audit() {
	t := c.t
	t.Helper()
	days, numbers := map[calendar.Date]report.Figures{}, map[string]bool{}
	for _, o := range c.answered {
		days[o.PaidDate] = days[o.PaidDate].Plus(report.Figures{Orders: 1, Total: o.Total, Tax: o.Tax})
		numbers[o.Number], numbers["receipt "+o.Receipt] = true, true
		var stored order.Order
		must(t, c.box.Call(t.Context(), "GET /v1/orders/"+o.ID, nil, &stored))
		must(t, errors.Join(differ(stored.Number, o.Number), differ(stored.Sums, o.Sums)))
	}

	// As many different numbers as sales, and each from 1 up among them: no repeat and no gap.
	must(t, differ(len(numbers), 2*len(c.answered)))
	expect := func(format string, last int64) {
		for n := range last {
			if number := fmt.Sprintf(format, n+1); !numbers[number] {
				t.Fatalf("no sale got %s", number)
			}
		}
	}
	expect("receipt %06d", int64(len(c.answered)))
	for date, want := range days {
		expect(strings.ReplaceAll(string(date), "-", "")+"%03d", want.Orders)
		for _, d := range []*daemon{c.box, c.hq} {
			eventually(t, func() error {
				var got report.Figures
				return errors.Join(d.Call(t.Context(), "GET /v1/reports/day?date="+string(date), nil, &got), differ(got, want))
			})
		}
	}
	if verdict := c.box.run("verify"); !strings.HasSuffix(verdict, fmt.Sprintf(" %d orders.", len(c.answered))) {
		t.Fatalf("after %d sales: %s", len(c.answered), verdict)
	}
	t.Logf("%d sales agree", len(c.answered))
}

// withHQDown kills HQ, does something to its data, and starts it again.
func (c *chain) withHQDown(change func() error) func() {
	return func() {
		c.hq.process.Kill()
		must(c.t, change())
		c.hq.start()
	}
}

func TestEverySaleOnce(t *testing.T) {
	c := newChain(t)
	older := filepath.Join(t.TempDir(), "older")
	deleteBrokerStore := c.withHQDown(func() error {
		store := filepath.Join(c.hq.dir, "broker")
		_, err := os.Stat(store)
		return errors.Join(err, os.RemoveAll(store))
	})
	goBack := c.withHQDown(func() error { return errors.Join(os.RemoveAll(c.hq.dir), os.CopyFS(c.hq.dir, os.DirFS(older))) })

	t.Log("the link is cut and the box is killed")
	c.outage()
	c.audit()
	must(t, c.hq.process.Stop())
	must(t, os.CopyFS(older, os.DirFS(c.hq.dir)))
	c.hq.start()

	t.Log("the broker's store is deleted, in full flow and again during an outage")
	c.trade(deleteBrokerStore)
	c.outage(deleteBrokerStore)
	c.audit()

	t.Log("HQ goes back to an older copy, during an outage and again with the store idle")
	c.outage(goBack)
	c.audit()
	goBack()
	c.audit()

	must(t, errors.Join(c.box.process.Stop(), c.hq.process.Stop()))
}
