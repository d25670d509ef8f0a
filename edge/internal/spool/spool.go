// Package spool gets each ticket printed, or tells someone.
//
// A job is queued in the transaction of the command that it belongs to. Its printer's worker connects, commits the
// job as sent, and only then writes. A job that the printer took whole is finished, and is deleted. One that may or
// may not have printed is unknown, and only a person can send it again, as a marked copy.
package spool

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-json/jsontext"
	"github.com/goccy/go-json/v2"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/ticket"
	"github.com/tillbox/tillbox/shared/auth"
)

// The rights over printing.
const (
	// Watch is for seeing the printers' state and the printouts.
	Watch auth.Right = "printers.watch"
	// Reprint is for reprinting and dismissing jobs.
	Reprint auth.Right = "printers.reprint"
)

// Receipt is the station that prints bills and has the drawer.
const Receipt = "receipt"

// Config is everything that a spool takes from outside.
type Config struct {
	Journal *journal.Journal
	Hub     *live.Hub
	Log     *slog.Logger
	Metrics prometheus.Registerer
	// Printers are the --printer flags, each STATION=URL.
	Printers []string
	// Dir is the data folder, where a store may keep profiles of its own.
	Dir string
	// Stations returns the stations that the menu names.
	Stations func() []string
}

// Spool is the print queues of a box.
type Spool struct {
	cfg      Config
	workers  []*worker
	stations map[string]*worker
	// inherited is the last job that an earlier run left behind.
	inherited int64
	// changed is signalled when the screens' view of the printers may be out of date.
	changed  chan struct{}
	outcomes *prometheus.CounterVec
}

// Open checks the printers' URLs. Jobs can be queued at once, but nothing is dialled or printed until Run.
func Open(ctx context.Context, cfg Config) (s *Spool, err error) {
	s = &Spool{cfg: cfg, stations: map[string]*worker{}, changed: make(chan struct{}, 1)}
	for _, flag := range cfg.Printers {
		if err := s.attach(flag); err != nil {
			return nil, fmt.Errorf("--printer %q: %w", flag, err)
		}
	}
	if s.inherited, err = lastJob(ctx, cfg.Journal.Readers); err != nil {
		return nil, fmt.Errorf("read the print queue: %w", err)
	}
	s.registerMetrics()
	return s, nil
}

// Run prints until ctx ends, and then returns nil: no trouble with a printer or the disk is a reason to stop selling.
// The journal must stay open until it has returned.
func (s *Spool) Run(ctx context.Context) error {
	if s.persist(ctx, s.takeOver) {
		var running sync.WaitGroup
		for _, w := range s.workers {
			running.Go(func() { w.run(ctx) })
		}
		s.announce(ctx)
		running.Wait()
	}
	return nil
}

// Print queues a ticket. If the station has no printer it does nothing, and does not call build.
func (s *Spool) Print(tx *journal.Tx, station string, build func() ticket.Ticket) error {
	w := s.stations[station]
	if w == nil {
		return nil
	}
	t := build()
	// Bad text prints as a placeholder. It is no reason to refuse a sale.
	document, err := json.Marshal(&t, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return fmt.Errorf("encode a ticket: %w", err)
	}
	return w.enqueue(tx, job{station: station, title: strings.ToValidUTF8(t.Title, "\uFFFD"), ticket: document})
}

// ReceiptStation is where the actor's till prints its bills. It also names the drawer that the till uses.
func (*Spool) ReceiptStation(*journal.Tx) string { return Receipt }

// OpenDrawer opens the drawer of the Receipt station's printer, if there is one: within seconds, or not at all.
func (s *Spool) OpenDrawer(tx *journal.Tx) error {
	w := s.stations[Receipt]
	if w == nil {
		return nil
	}
	return w.enqueue(tx, job{station: Receipt})
}

// persist runs a command until it is committed, and reports whether it was before ctx ended.
// It tries once even after that, so that what happened during a shutdown is recorded.
func (s *Spool) persist(ctx context.Context, command func(*journal.Tx) error) bool {
	for {
		err := s.cfg.Journal.Run(context.WithoutCancel(ctx), command)
		if err == nil {
			return true
		}
		s.cfg.Log.Error("cannot update the print queue", "error", err)
		if !pause(ctx, maxBackoff) {
			return false
		}
	}
}

// pause reports whether d passed before ctx ended.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
