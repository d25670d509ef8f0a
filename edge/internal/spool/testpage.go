package spool

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/tillbox/tillbox/edge/internal/driver"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/menu"
)

// A person waits so long for a test page to start, and then for it to end: a logo is slow on a serial line.
const testStartTimeout, testTimeout = 5 * time.Second, 20 * time.Second

// PrinterTest is what became of a test page.
type PrinterTest struct {
	Outcome JobState     `json:"outcome" enum:"confirmed,sent,unknown,failed"`
	State   driver.State `json:"state" enum:"ready,paper_low,paper_out,cover_open,error,stalled,no_answer,unreachable,misconfigured"`
	Detail  string       `json:"detail"`
	Answers bool         `json:"answers" doc:"Whether the printer tells its status. If not, no alarm can say that it is out of paper."`
}

// test asks a worker for a test page. A page is never queued: it is for this printer, and for now.
type test struct {
	page   job
	result chan<- PrinterTest
}

func (s *Spool) test(ctx context.Context, slot PrinterSlot) (PrinterTest, error) {
	if err := s.reloadProfiles(ctx); err != nil {
		return PrinterTest{}, err
	}
	w := s.plan().worker(slot)
	if w == nil {
		return PrinterTest{}, errNoSuchPrinter(slot)
	}
	if w.fault != nil {
		c := w.condition()
		return PrinterTest{Outcome: Failed, State: c.State, Detail: c.Detail}, nil
	}
	page, err := w.testPage(ctx, menu.StationName(slot.Station))
	if err != nil {
		return PrinterTest{}, err
	}
	if s.driving.TryLock() {
		defer s.driving.Unlock()
		defer w.hangUp()
		return w.test(ctx, page), nil
	}

	result := make(chan PrinterTest, 1)
	select {
	case w.tests <- test{page, result}:
		return <-result, nil
	case <-time.After(testStartTimeout):
		c := w.condition()
		return PrinterTest{Outcome: Failed, State: c.State, Detail: "the printer is busy with other tickets"}, nil
	case <-ctx.Done():
		return PrinterTest{}, ctx.Err()
	}
}

func (w *worker) test(ctx context.Context, page job) PrinterTest {
	ctx, cancel := context.WithTimeout(ctx, testTimeout)
	defer cancel()
	never := func() bool { return false }
	if c := w.check(ctx, never); c.State.Stopped() {
		w.release(ctx)
		return w.tested(Failed, c)
	}
	pulses := w.claim(ctx, nil)
	outcome := w.transfer(ctx, append(pulses, page), never)[len(pulses)]
	if outcome == Queued {
		outcome = Failed
	}
	return w.tested(outcome, w.condition())
}

func (w *worker) tested(outcome JobState, c driver.Condition) PrinterTest {
	return PrinterTest{outcome, c.State, c.Detail, w.address.OnScreen() || w.driver != nil && w.driver.Memory().Answers}
}

// testPage lets a person confirm the three things in which a profile is most often wrong.
func (w *worker) testPage(ctx context.Context, station string) (job, error) {
	cut := "3. 此行完整，下方切纸 The cut is below this line"
	if !w.profile.Cutter {
		cut = "3. 此行应在撕纸口之外 This line clears the tear bar"
	}
	page, err := newJob(station, ticket.Ticket{Title: "测试页 Test page", Rows: []ticket.Row{
		{Logo: true},
		{Text: "测试页 TEST", Size: ticket.Large, Bold: true, Center: true},
		{Text: station, Right: w.profile.Name},
		{Text: w.address.Device},
		{},
		{Text: "1. 箭头占满一行 One full line:"},
		{Text: "<" + strings.Repeat("=", w.profile.Columns-2) + ">"},
		{},
		{Text: "2. 中文 Chinese:"},
		{Text: "宫保鸡丁 少辣", Right: "￥38.50", Size: ticket.Tall},
		{},
		{Text: cut},
	}})
	if err != nil {
		return job{}, err
	}
	err = w.spool.cfg.Journal.Run(ctx, func(tx *journal.Tx) (err error) {
		page.id, err = strconv.ParseInt(tx.NewID(), 10, 64)
		return err
	})
	return page, err
}
