package spool

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tillbox/tillbox/edge/internal/escpos"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/ticket"
)

func TestABadFlagIsNamedWithItsField(t *testing.T) {
	for _, c := range []struct{ flags, field string }{
		{"screen:", "station"},
		{"=screen:", "station"},
		{"screen:?profile=generic-58", "station"},
		{"bar=screen: bar=tcp://printer.test:9100", "station"},
		{"bar=tcp://printer.test", "port"},
		{"bar=tcp://printer.test:9100 grill=tcp://printer.test:9100?profile=generic-58", "profile"},
	} {
		flags := strings.Fields(c.flags)
		_, err := Open(t.Context(), Config{Printers: flags})
		if want := fmt.Sprintf("--printer %q: %s: ", flags[len(flags)-1], c.field); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestOnlyCommittedJobsForAPrinterAreQueued(t *testing.T) {
	b := newBox(t, "kitchen=screen:")
	b.do(b.OpenDrawer)
	b.do(func(tx *journal.Tx) error {
		return b.Print(tx, "bar", func() ticket.Ticket { panic("built for no printer") })
	})
	refusal := errors.New("refused")
	err := b.cfg.Journal.Run(t.Context(), func(tx *journal.Tx) error { return errors.Join(b.Print(tx, "kitchen", saying("a")), refusal) })
	equal(t, errors.Is(err, refusal), true)
	b.print("kitchen", "b\xff")
	equal(t, b.jobs(), []string{"queued b\uFFFD"})
}

func TestStationsShareAPrinterInOrder(t *testing.T) {
	d := newDevice(t).switchOn()
	b := newBox(t, "kitchen="+d.url, "bar="+d.url+"/")
	want := numbered(3*maxTransfer + 1)
	for i, text := range want {
		b.print([]string{"bar", "kitchen", "kitchen"}[i%3], text)
		b.advance(-time.Minute) // Order owes nothing to the clock.
	}
	equal(t, b.listed().Printers, []Printer{
		{Name: "kitchen+bar", Stations: []string{"kitchen", "bar"}, URL: d.url, State: "ready", Waiting: len(want)},
	})
	b.start()
	d.prints(want...)
	eventually(t, b.jobs, nil)
	b.hasMetrics(`tillbox_print_jobs_total{outcome="sent"} 49`, `tillbox_print_queue_length{printer="kitchen+bar"} 0`)
}

func TestADeadPrinterIsReportedAndDelaysNoOther(t *testing.T) {
	kitchen, till := newDevice(t), newDevice(t).switchOn()
	b := newBox(t, "kitchen="+kitchen.url, "receipt="+till.url)
	next := listen[Printers](b, "printers")
	hears := func(state string, waiting int) {
		for p := next().Printers[0]; p.State != state || p.Waiting != waiting; {
			p = next().Printers[0]
		}
	}
	b.start()

	b.print("kitchen", "1")
	hears("unreachable", 1)
	b.print("kitchen", "2", "3")
	hears("unreachable", 3)
	b.hasMetrics(`tillbox_print_queue_length{printer="kitchen"} 3`)
	b.takeCash("bill")
	till.prints("pulse", "bill")

	kitchen.switchOn().prints("1", "2", "3")
	hears("ready", 0)
	eventually(t, b.jobs, nil)
}

func TestAPrinterThatNeverClosesGetsEachTicketOnce(t *testing.T) {
	d := newDevice(t).switchOn()
	b := newBox(t, "kitchen="+d.url)
	b.start()
	for _, text := range numbered(3) {
		b.print("kitchen", text)
		equal(t, d.read(d.accept()), []string{text})
	}
	b.stop()
	equal(t, b.jobs(), nil)
}

func TestTheDrawerNeverOpensLate(t *testing.T) {
	for name, delay := range map[string]func(b *box, flag string){
		"after a wait":              func(b *box, _ string) { b.advance(pulseLife + time.Millisecond) },
		"after the clock went back": func(b *box, _ string) { b.advance(-time.Hour) },
		"after a quick restart":     func(b *box, flag string) { b.reopen(flag) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDevice(t).switchOn()
			b := newBox(t, "receipt="+d.url)
			b.takeCash("old")
			delay(b, "receipt="+d.url)
			b.takeCash("new")
			b.start()
			d.prints("pulse", "old", "new")
			eventually(t, b.jobs, nil)
			b.hasMetrics(`tillbox_print_jobs_total{outcome="failed"} 1`)
		})
	}
}

func TestScreensShowTheBytesOfARealPrinter(t *testing.T) {
	flags := []string{"receipt=screen:", "kitchen=screen:?profile=generic-58"}
	b := newBox(t, flags...)
	equal(t, len(b.listed().Printers), 2)
	next := listen[Printout](b, "printout")
	b.start()

	b.takeCash("荣 ¥8")
	receipt := next()
	equal(t, receipt, Printout{
		ID: receipt.ID, Station: "receipt", PrintedAt: noon, Columns: 48, Drawer: true,
		Bytes: []byte("\x1bp\x00\x19\xfa\x1b@\x1c&\xc8\xd9 \xa3\xa48\n\x1dVB\x00"),
		Lines: []escpos.PrintedLine{{Text: "荣 ￥8", Width: 1, Height: 1, Align: "left"}},
	})
	b.print("kitchen", strings.Repeat("x", 33))
	slip := next()
	equal(t, texts(slip.Lines), []string{strings.Repeat("x", 32), "x"})
	b.do(b.OpenDrawer)
	pulse := next()
	equal(t, pulse.Drawer && len(pulse.Lines) == 0, true)
	b.hasMetrics(`tillbox_print_jobs_total{outcome="confirmed"} 4`)

	b.reopen(flags...)
	equal(t, b.paper(), []Printout{pulse, slip, receipt})
	equal(t, b.jobs(), nil)

	next = listen[Printout](b, "printout")
	b.start()
	equal(t, b.decide("reprint", pulse.ID, "cashier", "k1"), "no_such_print_job")
	equal(t, b.decide("reprint", receipt.ID, "cashier", "k2"), "")
	second := next()
	equal(t, texts(second.Lines), []string{mark, "荣 ￥8"})
	equal(t, second.Drawer, false)
}

func TestOnlyTheLatestPrintoutsAreKept(t *testing.T) {
	b := newBox(t, "kitchen=screen:")
	want := numbered(keptPrintouts + 20)
	b.print("kitchen", want...)
	b.start()
	eventually(t, b.jobs, nil)
	var got []string
	for _, p := range slices.Backward(b.paper()) {
		got = append(got, texts(p.Lines)...)
	}
	equal(t, got, want[20:])
}
