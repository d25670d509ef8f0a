package spool

import (
	"context"
	"errors"
	"testing"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/printer"
	"github.com/tillbox/tillbox/shared/sqlite"
)

const mark = "补打 / REPRINT"

func TestABrokenTransferWaitsForAPerson(t *testing.T) {
	d := newDevice(t).switchOn()
	b := newBox(t, "receipt="+d.url)
	next := listen[Printers](b, "printers")
	b.takeCash("a")
	b.print(Receipt, "b")
	b.start()
	d.crash()

	var listed []PrintJob
	for len(listed) == 0 {
		listed = next().Unknown
	}
	equal(t, b.jobs(), []string{"unknown a", "unknown b"})
	second, first := listed[0].ID, listed[1].ID
	equal(t, b.listed().Unknown, []PrintJob{{second, "receipt", "b", noon}, {first, "receipt", "a", noon}})
	b.print(Receipt, "c")
	d.prints("c")

	for _, c := range []struct{ verb, id, token, key, want string }{
		{"reprint", first, "cook", "k0", "forbidden"},
		{"dismiss", first, "cook", "k0", "forbidden"},
		{"reprint", first, "cashier", "", "bad_idempotency_key"},
		{"reprint", "seven", "cashier", "k0", "no_such_print_job"},
		{"reprint", first, "cashier", "k1", ""},
		{"reprint", first, "cashier", "k1", ""},
		{"reprint", second, "cashier", "k1", "idempotency_key_reused"},
		{"reprint", first, "cashier", "k2", "no_such_print_job"},
		{"dismiss", second, "cashier", "k3", ""},
		{"dismiss", second, "cashier", "k3", ""},
		{"reprint", second, "cashier", "k4", "no_such_print_job"},
	} {
		if got := b.decide(c.verb, c.id, c.token, c.key); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	d.prints(mark, "a")
	eventually(t, b.jobs, nil)
	for len(listed) > 0 {
		listed = next().Unknown
	}
	equal(t, b.query(`SELECT actor || ' ' || type || ' ' || subject FROM journal WHERE key IS NOT NULL`),
		[]string{"cashier ticket.reprinted " + first, "cashier ticket.dismissed " + second})
	b.hasMetrics(`tillbox_print_jobs_total{outcome="unknown"} 2`, `tillbox_print_jobs_total{outcome="failed"} 1`)
}

// scripted is a transport whose every transfer is a call of the function.
type scripted func(ctx context.Context, data []byte) (int, error)

func (s scripted) Open(context.Context) (printer.Link, error) { return s, nil }

func (s scripted) Send(ctx context.Context, data []byte, _ func() bool) (int, error) {
	return s(ctx, data)
}

func (scripted) Close() error { return nil }

// hold gives a box a printer that stops at each transfer, until it is told how many bytes to take before it breaks.
func hold(b *box) (reached <-chan struct{}, breakAfter chan<- int) {
	arrivals, counts := make(chan struct{}, 1), make(chan int)
	b.workers[0].printer.Transport = scripted(func(ctx context.Context, _ []byte) (int, error) {
		journal.Signal(arrivals)
		select {
		case n := <-counts:
			return n, errors.New("broken")
		case <-ctx.Done():
			return 1, ctx.Err()
		}
	})
	return arrivals, counts
}

func TestJobsThatNeverLeftStayQueued(t *testing.T) {
	const ticketBytes = 10 // Four to start, a letter, a line feed, and four to cut.
	b := newBox(t, "kitchen="+newDevice(t).url)
	reached, breakAfter := hold(b)
	b.print("kitchen", "a", "b", "c", "d")
	b.start()

	<-reached
	equal(t, b.jobs(), []string{"sent a", "sent b", "sent c", "sent d"})
	breakAfter <- 2 * ticketBytes
	<-reached
	equal(t, b.jobs(), []string{"unknown a", "unknown b", "sent c", "queued d"})
	breakAfter <- 0
	<-reached
	equal(t, b.jobs(), []string{"unknown a", "unknown b", "sent c", "queued d"})
	equal(t, b.listed().Printers[0].State, "unreachable")
	for _, id := range b.query(`SELECT id FROM print_jobs WHERE state != 'unknown'`) {
		equal(t, b.decide("reprint", id, "cashier", "k"), "print_job_pending")
		equal(t, b.decide("dismiss", id, "cashier", "k"), "print_job_pending")
	}

	b.stop() // The grace runs out.
	equal(t, b.jobs(), []string{"unknown a", "unknown b", "unknown c", "queued d"})
}

func TestAJobInFlightWhenTheBoxDiesIsNotResent(t *testing.T) {
	d := newDevice(t).switchOn()
	b := newBox(t, "receipt="+d.url)
	reached, breakAfter := hold(b)
	b.takeCash("a")
	b.start()
	<-reached
	b.print(Receipt, "b")

	// This copy is what a power cut would leave.
	disk, err := sqlite.OpenWriter(b.path)
	must(t, err)
	b.path += ".copy"
	_, err = disk.Exec(`VACUUM INTO ?`, b.path)
	must(t, errors.Join(err, disk.Close()))
	close(breakAfter)

	b.reopen("receipt=" + d.url)
	equal(t, b.jobs(), []string{"sent pulse", "sent a", "queued b"})
	b.start()
	d.prints("b")
	eventually(t, b.jobs, []string{"unknown a"})
}

func TestJobsOfAnEarlierEpochAreUnknown(t *testing.T) {
	restore := func(tx *journal.Tx) error { return tx.BeginEpoch("restore") }
	d := newDevice(t)
	b := newBox(t, "receipt="+d.url)
	b.takeCash("before the start")
	b.do(restore)
	b.reopen("receipt=" + d.url)
	b.start()
	eventually(t, b.jobs, []string{"unknown before the start"})

	b.takeCash("while running")
	b.do(restore)
	b.print(Receipt, "since")
	d.switchOn().prints("since")
	eventually(t, b.jobs, []string{"unknown before the start", "unknown while running"})
}

func TestJobsOutliveTheirPrinter(t *testing.T) {
	b := newBox(t, "bar=screen:")
	b.print("bar", "a", "b")
	b.reopen()
	b.start()
	status := b.listed()
	equal(t, status.Printers, []Printer{{Name: "bar", Stations: []string{"bar"}, State: "missing", Waiting: 2}})
	equal(t, len(status.Unknown), 2)
	equal(t, b.decide("reprint", status.Unknown[0].ID, "cashier", "k"), "no_printer")
	equal(t, b.decide("dismiss", status.Unknown[0].ID, "cashier", "k"), "")

	d := newDevice(t).switchOn()
	b.reopen("bar=" + d.url)
	b.start()
	d.prints("a")
	eventually(t, b.jobs, nil)
}

func TestADamagedTicketHoldsUpNoOther(t *testing.T) {
	d := newDevice(t).switchOn()
	b := newBox(t, "kitchen="+d.url)
	b.print("kitchen", "a", "b")
	b.do(func(tx *journal.Tx) error { return tx.Exec(`UPDATE print_jobs SET ticket = x'7b' WHERE title = 'a'`) })
	b.start()
	d.prints("b")
	eventually(t, b.jobs, []string{"unknown a"})
}
