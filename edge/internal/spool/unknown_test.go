package spool

import (
	"context"
	"errors"
	"image"
	"sync"
	"testing"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/sqlite"
	"github.com/tillbox/tillbox/test/rig"
)

// checkBytes is how much a printer is sent before the first job of a visit.
const checkBytes = 6

func TestABrokenTransferWaitsForAPerson(t *testing.T) {
	p := newThermal(t, rig.Faults{})
	b := newBox(t, "kitchen="+p.url)
	b.print("kitchen", "a")
	p.After(checkBytes+1, p.Drop)
	b.start()
	b.ended("unknown a")
	b.print("kitchen", "b")
	b.ended("unknown a", "confirmed b")

	id := b.listed().Unknown[0].ID
	for _, c := range []struct{ verb, id, token, key, want string }{
		{"reprint", id, "cook", "k0", "forbidden"},
		{"dismiss", id, "cook", "k0", "forbidden"},
		{"reprint", "seven", "cashier", "k0", "no_such_print_job"},
		{"reprint", id, "cashier", "k1", ""},
		{"reprint", id, "cashier", "k1", ""},
		{"reprint", id, "cashier", "k2", "no_such_print_job"},
		{"dismiss", id, "cashier", "k3", "no_such_print_job"},
	} {
		client := b.as(c.token)
		client.Key = c.key
		if got := b.try(client, "POST /v1/print-jobs/"+c.id+"/"+c.verb, nil); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
	b.ended("confirmed b", "confirmed a")
	p.has("b", mark+"|a")
	equal(t, b.query(`SELECT actor || ' ' || type || ' ' || subject FROM journal WHERE key IS NOT NULL`), []string{"cashier ticket.reprinted " + id})
}

// printPicture queues a ticket that is nearly all image.
func (b *box) printPicture() {
	ask[any](b, "PUT /v1/logo", Logo{pngOf(b.t, image.NewGray(image.Rect(0, 0, 400, 100)))})
	b.do(func(tx *journal.Tx) error {
		return b.Print(tx, "kitchen", func() ticket.Ticket { return ticket.Ticket{Title: "picture", Rows: []ticket.Row{{Logo: true}}} })
	})
}

func TestFault18TheTicketAfterATornImageIsClean(t *testing.T) {
	p := newThermal(t, rig.Faults{})
	b := newBox(t, "kitchen="+p.url)
	b.printPicture()
	b.print("kitchen", "next")
	p.After(1000, p.Drop)
	b.start()
	b.ended("unknown picture", "confirmed next")
	p.has("next")
}

func TestAJobInFlightWhenTheBoxDiesIsNotResent(t *testing.T) {
	p := newThermal(t, rig.Faults{})
	b := newBox(t, "kitchen="+p.url)
	b.printPicture()
	b.print("kitchen", "next")
	// This copy is what a power cut in the middle of the image would leave.
	copied, dead := make(chan error), make(chan struct{})
	p.After(1000, func() {
		disk, err := sqlite.OpenWriter(b.path)
		if err == nil {
			_, err = disk.Exec(`VACUUM INTO ?`, b.path+".copy")
			err = errors.Join(err, disk.Close())
		}
		copied <- err
		<-dead
		p.Drop()
	})
	ctx, die := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = b.Run(ctx) })
	must(t, <-copied)
	die()
	close(dead)
	running.Wait()

	b.path += ".copy"
	b.reopen("kitchen=" + p.url)
	equal(t, b.jobs(), []string{"sent picture", "queued next"})
	b.start()
	b.ended("unknown picture", "confirmed next")
	p.has("next")
}

func TestJobsOfAnEarlierEpochAreUnknown(t *testing.T) {
	restore := func(tx *journal.Tx) error { return tx.BeginEpoch("restore") }
	p := newThermal(t, rig.Faults{PaperOut: true})
	b := newBox(t, "receipt="+p.url)
	b.takeCash("before the start")
	b.do(restore)
	b.reopen("receipt=" + p.url)
	b.start()
	b.shows("receipt paper_out 0")

	b.takeCash("while running")
	b.do(restore)
	b.print(Receipt, "since")
	p.Set(rig.Faults{})
	b.ended("unknown before the start", "unknown while running", "confirmed since")
	equal(t, p.Pulses(), 0)
}

func TestJobsOutliveTheirPrinter(t *testing.T) {
	b := newBox(t, "bar=screen:")
	b.print("bar", "a", "b")
	b.reopen()
	b.start()
	b.shows("bar missing 2")
	first := b.listed().Printers[0].Tickets[0].ID
	equal(t, b.decide("reprint", first), "no_printer")
	equal(t, b.decide("dismiss", first), "")

	p := newThermal(t, rig.Faults{})
	b.add("bar", p.url, false)
	p.has("b")
}

func TestADamagedTicketHoldsUpNoOther(t *testing.T) {
	p := newThermal(t, rig.Faults{})
	b := newBox(t, "kitchen="+p.url)
	b.print("kitchen", "a", "b")
	b.do(func(tx *journal.Tx) error { return tx.Exec(`UPDATE print_jobs SET ticket = x'7b' WHERE title = 'a'`) })
	b.start()
	b.ended("failed a", "confirmed b")
	equal(t, b.listed().Unknown[0].Title, "a")
}
