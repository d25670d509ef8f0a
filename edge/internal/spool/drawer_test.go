package spool

import (
	"testing"
	"time"

	"github.com/tillbox/tillbox/test/rig"
)

const openDrawer = "POST /v1/drawer/openings"

func TestFault20OnlyCashOpensTheDrawer(t *testing.T) {
	p := newThermal(t, rig.Faults{})
	b := newBox(t, "receipt="+p.url)
	b.start()
	b.print(Receipt, "bill")
	b.ended("confirmed bill")
	equal(t, p.Pulses(), 0)
	b.takeCash("receipt")
	b.ended("confirmed bill", "confirmed receipt")
	equal(t, b.decide("reprint", ask[PrintJobs](b, "GET /v1/print-jobs", nil).Jobs[0].ID), "")
	p.has("bill", "receipt", mark+"|receipt")
	equal(t, p.Pulses(), 1)
}

func TestFault21ADeadPrinterDelaysNoDrawer(t *testing.T) {
	gone, hung, till := newThermal(t, rig.Faults{}), newThermal(t, rig.Faults{}), newThermal(t, rig.Faults{})
	gone.switchOff()
	b := newBox(t, "bar="+gone.url, "kitchen="+hung.url, "receipt="+till.url)
	hanging, resume := make(chan struct{}), make(chan struct{})
	defer close(resume)
	hung.After(checkBytes+1, func() { close(hanging); <-resume })
	b.print("bar", "tea")
	b.print("kitchen", "noodles")
	b.start()
	<-hanging
	b.takeCash("receipt")
	till.has("receipt")
	equal(t, till.Pulses(), 1)
	b.shows("bar unreachable 1", "kitchen ready 1", "receipt ready 0")
}

func TestTheDrawerNeverOpensLate(t *testing.T) {
	for name, delay := range map[string]func(b *box, flag string){
		"after a wait":              func(b *box, _ string) { b.advance(pulseLife + time.Millisecond) },
		"after the clock went back": func(b *box, _ string) { b.advance(-time.Hour) },
		"after a quick restart":     func(b *box, flag string) { b.reopen(flag) },
	} {
		t.Run(name, func(t *testing.T) {
			p := newThermal(t, rig.Faults{})
			b := newBox(t, "receipt="+p.url)
			b.takeCash("old")
			delay(b, "receipt="+p.url)
			b.takeCash("new")
			b.start()
			p.has("old", "new")
			equal(t, p.Pulses(), 1)
			b.hasMetrics(`tillbox_print_jobs_total{outcome="failed"} 1`)
		})
	}
}

func TestAPulseGoesAheadOfABacklog(t *testing.T) {
	p := newThermal(t, rig.Faults{})
	b := newBox(t, "receipt="+p.url)
	b.print(Receipt, "a", "b")
	b.takeCash("c")
	pulses := make(chan int, 1)
	p.After(checkBytes+5, func() { pulses <- p.Pulses() })
	b.start()
	equal(t, <-pulses, 1)
}

func TestAPulseFollowsNoBackupOrRedirect(t *testing.T) {
	till, other := newThermal(t, rig.Faults{PaperOut: true}), newThermal(t, rig.Faults{})
	b := newBox(t, "receipt="+till.url, "bar="+other.url)
	b.add(Receipt, other.url, true)
	b.start()
	b.shows("receipt paper_out 0", "bar ready 0")
	b.takeCash("a")
	b.ended("confirmed a")
	ask[any](b, "PUT /v1/printers/redirects", PrintRedirect{Receipt, "bar"})
	b.takeCash("b")
	b.ended("confirmed a", "confirmed b")
	equal(t, b.try(b.as("manager"), openDrawer, drawerRequest{"change"}), "drawer_unavailable")

	// Nor does it wait in the buffer of a printer that has no paper.
	b.advance(time.Minute)
	till.Set(rig.Faults{})
	eventually(t, b.jobs, nil)
	equal(t, []int{till.Pulses(), other.Pulses(), len(other.whole())}, []int{0, 0, 2})
}

func TestOpeningWithNoSaleNeedsARightAndIsJournalled(t *testing.T) {
	main, own := newThermal(t, rig.Faults{}), newThermal(t, rig.Faults{})
	b := newBox(t, "receipt="+main.url)
	b.add("till 2", own.url, false)
	ask[any](b, "PUT /v1/printers/tills", TillBinding{"cashier's till", "Till 2"})
	b.start()

	cashier := b.as("cashier")
	equal(t, b.try(cashier, openDrawer, drawerRequest{"change"}), "approval_needed")
	cashier.Approval, cashier.Key = "manager", "k"
	equal(t, b.try(cashier, openDrawer, drawerRequest{" "}), "drawer_needs_reason")
	equal(t, b.try(cashier, openDrawer, drawerRequest{"change"}), "")
	equal(t, b.try(cashier, openDrawer, drawerRequest{"change"}), "")
	eventually(t, b.jobs, nil)
	equal(t, []int{main.Pulses(), own.Pulses()}, []int{0, 1})

	// A till whose printer is removed goes back to the main drawer.
	ask[any](b, "DELETE /v1/printers?station=till+2", nil)
	cashier.Key = ""
	equal(t, b.try(cashier, openDrawer, drawerRequest{"count"}), "")
	eventually(t, main.Pulses, 1)
	equal(t, b.query(`SELECT CAST(payload AS TEXT) FROM journal WHERE type = 'drawer.opened'`), []string{
		`{"drawer":"till 2","reason":"change","by":"cashier","approver":"manager"}`,
		`{"drawer":"receipt","reason":"count","by":"cashier","approver":"manager"}`,
	})
}

func TestTheTillsHearOfAPulseThatABusyPrinterMissed(t *testing.T) {
	p := newThermal(t, rig.Faults{PrintTime: time.Hour})
	b := newBox(t)
	b.timing.Shutdown = time.Millisecond
	b.reopen("receipt=" + p.url)
	next := listen[drawerShut](b, drawerTopic.Name)
	b.start()
	b.print(Receipt, "long")
	p.has("long")
	b.takeCash("a")
	b.advance(pulseLife + time.Millisecond)
	equal(t, next(), drawerShut{Receipt})
	equal(t, b.jobs(), []string{"sent long", "queued a"})
}

func TestAPrinterWithNoDrawerIsQueuedNoPulse(t *testing.T) {
	b := newBox(t, "receipt=tcp://127.0.0.1:9100?profile=generic-label-40x30")
	b.takeCash("a")
	equal(t, b.jobs(), []string{"queued a"})
}

func TestAPulseThatComesDuringTheCheckGoesFirst(t *testing.T) {
	p := newThermal(t, rig.Faults{})
	b := newBox(t, "receipt="+p.url)
	b.print(Receipt, "a")
	pulses := make(chan int, 1)
	p.After(1, func() {
		b.takeCash("b")
		p.After(checkBytes+4, func() { pulses <- p.Pulses() })
	})
	b.start()
	equal(t, <-pulses, 1)
}

func TestAPulseGoesBetweenTheTicketsOfABacklog(t *testing.T) {
	p := newThermal(t, rig.Faults{})
	b := newBox(t)
	b.timing.Shutdown = time.Millisecond
	b.reopen("receipt=" + p.url)
	b.start()
	b.print(Receipt, numbered(3)...)
	b.ended("confirmed 1", "confirmed 2", "confirmed 3")

	// However quick it has been, the next may be slow, so only that one is given to it.
	p.Set(rig.Faults{PrintTime: time.Hour})
	b.print(Receipt, "a", "b")
	p.has("1", "2", "3", "a")
	equal(t, b.jobs(), []string{"sent a", "queued b"})
}
