package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tillbox/tillbox/test/rig"
)

var printSeed = flag.Uint64("print-seed", 1, "the seed of the printers' faults")

var tablePattern = regexp.MustCompile(`T\d{4}`)

// service is a kitchen with a printer and a backup, and staff who answer every alarm.
type service struct {
	*testing.T
	store           *rig.PrintingStore
	printer, backup *rig.Thermal
	random          *rand.Rand
	sold            []string
	// dismissed are the tables whose tickets were alarmed, and which staff chose not to print again.
	dismissed []string
	reprints  int
}

// testAThousandTickets strikes once in every 20 tickets, when the printer has received a number of bytes that the seed
// chooses. The seed replays the faults, though not the scheduling of the two processes.
func testAThousandTickets(t *testing.T, store *rig.PrintingStore) {
	t.Logf("replay with -print-seed %d", *printSeed)
	printer, url := startThermal(t)
	backup, backupURL := startThermal(t)
	s := &service{T: t, store: store, printer: printer, backup: backup, random: rand.New(rand.NewPCG(*printSeed, 0))}
	// The backup gives the other kind of proof.
	writeOwnProfile(t, store, "inherits = 'generic-80'\nvendor = 'Own'\nmodel = 'Own'\nsource = 'a test'\nproof = 'id'\n")
	for _, args := range [][]string{{url}, {backupURL + "?profile=own", "--backup"}} {
		_, err := store.Run(t.Context(), append([]string{"printers", "add", "kitchen"}, args...)...)
		printingMust(t, err)
	}
	printingMust(t, store.Start(t.Context()))

	runOut := func() { printer.Set(rig.Faults{PaperOut: true}) }
	faults := []struct{ strike, then func() }{
		{printer.Drop, func() {}},
		{printer.Restart, func() {}},
		{s.kill, func() {}},
		{runOut, s.awaitAlarm},
		{runOut, func() { s.awaitAlarm(); printer.Restart() }},
		{runOut, func() { s.awaitAlarm(); s.kill() }},
	}
	for round := range 50 {
		// Every kind comes up, whatever the seed.
		fault := faults[round%len(faults)]
		if round >= len(faults) {
			fault = faults[s.random.IntN(len(faults))]
		}
		s.round(fault.strike, fault.then)
	}
	printingMust(t, store.Process.Stop())
	_, err := store.Run(t.Context(), "verify")
	printingMust(t, err)
	s.audit()
}

func (s *service) kill() { s.store.Process.Kill() }

// revive starts the box again if it has been killed.
func (s *service) revive() {
	if _, err := s.store.Status(s.Context()); err != nil {
		printingMust(s.T, s.store.Start(s.Context()))
	}
}

func (s *service) round(strike, then func()) {
	struck := make(chan struct{})
	awaitStrike := func() {
		select {
		case <-struck:
		case <-time.After(time.Minute):
			s.Fatalf("the printer was sent too little:\n%s", s.store.Process.Output())
		}
		s.revive()
	}
	s.printer.After(1+s.random.IntN(2000), func() { strike(); close(struck) })
	for range 20 {
		table := fmt.Sprintf("T%04d", len(s.sold))
		if s.store.Sell(s.Context(), table, 1) != nil {
			awaitStrike()
			printingMust(s.T, s.store.Sell(s.Context(), table, 1))
		}
		s.sold = append(s.sold, table)
	}
	awaitStrike()
	then()
	s.printer.Set(rig.Faults{})
	s.revive()
	s.answerAlarms()
}

func (s *service) awaitAlarm() {
	printingMust(s.T, s.store.Process.WaitReady(s.Context(), func(ctx context.Context) error {
		status, err := s.store.Status(ctx)
		if err == nil && status.Printers[0].State == "ready" {
			err = errors.New("there is no alarm")
		}
		return err
	}))
}

// answerAlarms returns once nothing is waiting, and nothing is unknown.
func (s *service) answerAlarms() {
	for {
		status, err := s.store.Await(s.Context(), "kitchen ready 0", "kitchen (backup) ready 0")
		printingMust(s.T, err)
		if len(status.Unknown) == 0 {
			return
		}
		for _, job := range status.Unknown {
			// This draws nothing from the seed, since how many are unknown varies from run to run.
			verb := "reprint"
			if (len(s.dismissed)+s.reprints)%3 == 0 {
				verb, s.dismissed = "dismiss", append(s.dismissed, tablePattern.FindString(job.Title))
			} else {
				s.reprints++
			}
			printingMust(s.T, s.store.Call(s.Context(), "POST /v1/print-jobs/"+job.ID+"/"+verb, nil, nil))
		}
	}
}

// audit judges by the paper alone. Even a torn piece counts as a copy if it names its table.
func (s *service) audit() {
	whole, unmarked := map[string]int{}, map[string]int{}
	for _, piece := range slices.Concat(s.printer.Paper(), s.backup.Paper()) {
		text := strings.Join(piece.Lines, "\n")
		table := tablePattern.FindString(text)
		if piece.Whole && strings.Contains(text, "牛肉面") {
			whole[table]++
		}
		if !strings.Contains(text, "补打") {
			unmarked[table]++
		}
	}
	for _, table := range s.sold {
		if whole[table] == 0 && !slices.Contains(s.dismissed, table) {
			s.Errorf("%s was neither printed nor alarmed", table)
		}
		if unmarked[table] > 1 {
			s.Errorf("%s printed %d times with no mark", table, unmarked[table])
		}
	}
	s.Logf("%d tickets: %d reprinted, %d dismissed, %d on the backup", len(s.sold), s.reprints, len(s.dismissed), len(s.backup.Paper()))
	if s.reprints == 0 {
		s.Error("no fault met a ticket, so the run proves nothing")
	}
}
