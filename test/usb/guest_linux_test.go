//go:build system

package usb

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tillbox/tillbox/test/rig"
)

// longOrder is how many lines make a ticket of many USB transfers.
const longOrder = 150

// guest is the real box, inside the virtual machine.
type guest struct {
	*testing.T
	*rig.PrintingStore
}

func TestInGuest(t *testing.T) {
	if os.Getenv(guestVariable) == "" {
		t.Skip("TestThroughARealKernel runs this inside a virtual machine")
	}
	store, err := rig.NewPrintingStore(t.Context(), "/tillbox", t.TempDir())
	must(t, err)
	t.Cleanup(store.Close)
	must(t, store.Start(t.Context()))
	run := func(name string, test func(guest)) {
		t.Run(name, func(t *testing.T) {
			defer func() { _ = store.Call(t.Context(), "DELETE /v1/printers?station=kitchen", nil, nil) }()
			test(guest{t, store})
		})
	}

	run("Fault11 usblp", func(g guest) {
		p := newClassPrinter(g.T, "04b8:0e15", "A7", "MFG:EPSON;MDL:TM-T20II;")
		p.plug(0)
		g.finds("usb://04b8:0e15?serial=A7 epson-tm-t20ii")
		g.exercise(p, "usb://04b8:0e15?serial=A7", "usblp")
	})
	run("Fault10 usbfs", func(g guest) {
		p := newVendorPrinter(g.T, "04b8:0202")
		p.plug(0)
		g.exercise(p, "usb://04b8:0202", "usbfs")
	})
	run("a silent printer is unplugged within a job", func(g guest) {
		p := newClassPrinter(g.T, "0416:5011", "", "")
		p.Set(rig.Faults{Mute: true})
		p.plug(0)
		g.add("kitchen", "usb://0416:5011")
		g.sell("mute-1", longOrder)
		g.printed(p, "mute-1")
		g.unplugWithinAJob(p, "mute-2")
	})
	run("twins keep their identities", func(g guest) {
		kitchen, receipt := newClassPrinter(g.T, "0416:5011", "Printer", ""), newClassPrinter(g.T, "0416:5011", "Printer", "")
		kitchen.plug(0)
		receipt.plug(1)
		g.finds("usb://0416:5011?port=1-1", "usb://0416:5011?port=2-1")
		g.add("kitchen", "usb://0416:5011?port=1-1")
		g.add("receipt", "usb://0416:5011?port=2-1")
		g.await("kitchen ready 0", "receipt ready 0")

		// They come back in the other order, and so swap their device files.
		kitchen.unplug()
		receipt.unplug()
		g.await("kitchen unreachable 0", "receipt unreachable 0")
		receipt.plug(1)
		g.await("kitchen unreachable 0", "receipt ready 0")
		g.sell("twins", 1)
		kitchen.plug(0)
		g.printed(kitchen, "twins")
		g.printed(receipt, "twins")
		if kitchen.Pulses() != 0 || strings.Contains(fmt.Sprint(kitchen.Paper()), "18.00") || !strings.Contains(fmt.Sprint(receipt.Paper()), "18.00") {
			g.Errorf("the kitchen has %v and the till %v", kitchen.Paper(), receipt.Paper())
		}
	})
	must(t, store.Process.Stop())
}

// exercise takes a printer through a long ticket, an empty roll, a restart of the box and an unplugging.
func (g guest) exercise(p *gadget, url, driver string) {
	g.add("kitchen", url)
	g.sell(driver+"-1", longOrder)
	g.printed(p, driver+"-1")
	g.await("kitchen ready 0")
	var latest struct {
		Jobs []struct {
			State string `json:"state"`
		} `json:"jobs"`
	}
	must(g.T, g.Call(g.Context(), "GET /v1/print-jobs", nil, &latest))
	if bound, _ := filepath.Glob("/sys/bus/usb/drivers/" + driver + "/1-1:*"); len(bound) != 1 || latest.Jobs[0].State != "confirmed" {
		g.Errorf("%s holds %q, and the job is %s", driver, bound, latest.Jobs[0].State)
	}

	p.Set(rig.Faults{PaperOut: true})
	g.await("kitchen paper_out 0")
	g.sell(driver+"-2", 1)
	g.Process.Kill()
	must(g.T, g.Start(g.Context()))
	g.await("kitchen paper_out 1")
	p.Set(rig.Faults{})
	g.printed(p, driver+"-1", driver+"-2")
	g.unplugWithinAJob(p, driver+"-3")
}

func (g guest) unplugWithinAJob(p *gadget, table string) {
	g.await("kitchen ready 0")
	before := wholeTickets(p)
	p.After(1000, p.unplug)
	g.sell(table, longOrder)
	status := g.await("kitchen unreachable 0")
	if len(status.Unknown) != 1 || !strings.Contains(status.Unknown[0].Title, table) {
		g.Fatalf("the unknown tickets are %+v", status.Unknown)
	}
	g.sell(table+"-next", 1)
	p.plug(0)
	must(g.T, g.Call(g.Context(), "POST /v1/print-jobs/"+status.Unknown[0].ID+"/reprint", nil, nil))
	g.printed(p, append(before, table+"-next", "补打")...)
}

func (g guest) add(station, url string) {
	g.Helper()
	must(g.T, g.Call(g.Context(), "POST /v1/printers", map[string]string{"station": station, "url": url}, nil))
}

func (g guest) sell(table string, lines int) {
	g.Helper()
	must(g.T, g.Sell(g.Context(), table, lines))
}

func (g guest) await(want ...string) rig.PrintStatus {
	g.Helper()
	status, err := g.Await(g.Context(), want...)
	must(g.T, err)
	return status
}

// finds waits until the command line lists these devices.
func (g guest) finds(want ...string) {
	g.Helper()
	must(g.T, g.Process.WaitReady(g.Context(), func(ctx context.Context) error {
		out, err := g.PrintingStore.Run(ctx, "printers", "list")
		listed := strings.Join(strings.Fields(out), " ")
		if err == nil && slices.ContainsFunc(want, func(device string) bool { return !strings.Contains(listed, device+" ") }) {
			err = fmt.Errorf("%q are not all in:\n%s", want, out)
		}
		return err
	}))
}

func wholeTickets(p *gadget) (texts []string) {
	for _, piece := range p.Paper() {
		if piece.Whole {
			texts = append(texts, strings.Join(piece.Lines, "\n"))
		}
	}
	return texts
}

// printed waits until there is one whole ticket for each of want, which holds that text and has lost no line.
func (g guest) printed(p *gadget, want ...string) {
	g.Helper()
	must(g.T, g.Process.WaitReady(g.Context(), func(context.Context) error {
		got := wholeTickets(p)
		if !slices.EqualFunc(got, want, func(text, part string) bool {
			lines := strings.Count(text, "for guest")
			return strings.Contains(text, part) && (lines == 1 || lines == longOrder)
		}) {
			return fmt.Errorf("the printer has %.80q, not %.80q", got, want)
		}
		return nil
	}))
}
