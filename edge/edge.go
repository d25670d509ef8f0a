// Package edge is the program that runs in a store. This file wires its features together, lowest first.
package edge

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tillbox/tillbox/edge/internal/access"
	"github.com/tillbox/tillbox/edge/internal/catalog"
	"github.com/tillbox/tillbox/edge/internal/journal"
	"github.com/tillbox/tillbox/edge/internal/kitchen"
	"github.com/tillbox/tillbox/edge/internal/live"
	"github.com/tillbox/tillbox/edge/internal/sales"
	"github.com/tillbox/tillbox/edge/internal/schema"
	"github.com/tillbox/tillbox/edge/internal/sequence"
	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/edge/internal/store"
	"github.com/tillbox/tillbox/edge/internal/uplink"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/auth"
	"github.com/tillbox/tillbox/shared/certs"
	"github.com/tillbox/tillbox/shared/datadir"
	"github.com/tillbox/tillbox/shared/web"
)

// The files in a data folder.
const (
	databaseFile = "tillbox.db"
	numbersFile  = "numbers.bolt"
	keyFile      = "box.key"
)

// Config describes a box. Only Dir is required.
type Config struct {
	Dir string
	// Printers are STATION=URL.
	Printers []string
	// Demo serves a sample restaurant with on-screen printers.
	Demo bool
	Log  *slog.Logger

	// Now, Rand and Dial are the clock, the source of ids and the way to HQ. Tests replace them.
	Now  func() time.Time
	Rand io.Reader
	Dial func(ctx context.Context, network, addr string) (net.Conn, error)
}

// Box is an open data folder. It takes commands through Local at once, and everything else once it serves.
type Box struct {
	cfg Config
	url string

	dir       *datadir.Dir
	authority *certs.Authority
	journal   *journal.Journal
	numbers   *sequence.Sequence
	store     *store.Store
	catalog   *catalog.Catalog
	access    *access.Access
	spool     *spool.Spool
	uplink    *uplink.Uplink
	server    *api.Server
}

// Open claims the data folder, creating it if need be. It touches no network and no printer.
func Open(ctx context.Context, cfg Config) (_ *Box, err error) {
	cfg.Log, cfg.Rand = cmp.Or(cfg.Log, slog.Default()), cmp.Or(cfg.Rand, rand.Reader)
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	if cfg.Demo {
		cfg.Printers = withDemoPrinters(cfg.Printers)
	}
	b := &Box{cfg: cfg}
	if b.dir, err = datadir.Claim(cfg.Dir); err != nil {
		return nil, err
	}
	if err := b.wire(ctx); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b, nil
}

func (b *Box) wire(ctx context.Context) error {
	cfg, hub, metrics := b.cfg, new(live.Hub), prometheus.NewRegistry()
	key, err := b.loadKey()
	if err != nil {
		return err
	}
	if b.authority, err = certs.Load(b.dir, "Tillbox"); err != nil {
		return err
	}
	if b.journal, err = journal.Open(ctx, journal.Config{
		Path: b.dir.Path(databaseFile), Migrations: schema.Migrations, Now: cfg.Now, Rand: cfg.Rand, Log: cfg.Log, Metrics: metrics,
	}); err != nil {
		return err
	}
	j := b.journal
	if b.numbers, err = sequence.Open(ctx, b.dir.Path(numbersFile), j, sales.LastCount, cfg.Log); err != nil {
		return err
	}
	if b.store, err = store.Open(ctx, j, hub); err != nil {
		return err
	}
	if b.catalog, err = catalog.Open(ctx, j, b.store, hub); err != nil {
		return err
	}
	if b.access, err = access.Open(ctx, access.Config{
		Journal: j, Secret: key.Seed(),
		Cashier: []auth.Right{catalog.Read, sales.Sell, kitchen.Cook, spool.Watch, spool.Reprint},
		Kitchen: []auth.Right{kitchen.Cook, spool.Watch},
	}); err != nil {
		return err
	}
	if b.spool, err = spool.Open(ctx, spool.Config{
		Journal: j, Hub: hub, Log: cfg.Log, Metrics: metrics, Printers: cfg.Printers, Dir: cfg.Dir,
		Stations: func() []string { return b.catalog.Load().Stations() },
	}); err != nil {
		return err
	}
	if b.uplink, err = uplink.Open(ctx, uplink.Config{
		Journal: j, Hub: hub, Log: cfg.Log, Metrics: metrics, Key: key, Dial: cfg.Dial, Today: b.store.Today, Currency: b.store.Currency,
	}); err != nil {
		return err
	}
	cooks := &kitchen.Kitchen{Journal: j, Store: b.store, Spool: b.spool, Hub: hub}
	tills := &sales.Sales{Journal: j, Store: b.store, Catalog: b.catalog, Numbers: b.numbers, Kitchen: cooks, Spool: b.spool, Hub: hub}
	b.store.OnCurrency = append(b.store.OnCurrency, tills.FollowCurrency, b.catalog.FollowCurrency)

	s := api.New(api.Config{Title: "Tillbox", Log: cfg.Log, Metrics: metrics, Authenticate: b.access.Authenticate, Healthy: j.Healthy})
	b.server = s
	hub.Routes(s, cfg.Log, b.access.Unchanged)
	b.access.Routes(s, func() string { return b.url })
	b.store.Routes(s)
	b.catalog.Routes(s)
	b.spool.Routes(s)
	b.uplink.Routes(s)
	cooks.Routes(s)
	tills.Routes(s)
	api.Download(s, api.Op{ID: "authority", Route: "GET /ca.crt", Right: auth.Anyone, Summary: "The certificate for a tablet to trust"},
		"application/x-x509-ca-cert",
		func(context.Context, *struct{}) (api.File, error) { return api.File{Data: b.authority.RootPEM()}, nil })
	web.Mount(s, web.Box)
	return nil
}

// loadKey returns the key by which HQ knows this box.
func (b *Box) loadKey() (ed25519.PrivateKey, error) {
	seed, err := b.dir.Keep(keyFile, func() ([]byte, error) {
		_, key, err := ed25519.GenerateKey(nil)
		return key.Seed(), err
	})
	if err != nil {
		return nil, err
	}
	if len(seed) != ed25519.SeedSize {
		return nil, fmt.Errorf("%s is damaged", b.dir.Path(keyFile))
	}
	return ed25519.NewKeyFromSeed(seed), nil
}

// Local answers the command line.
func (b *Box) Local() http.Handler { return b.server.Local() }

// Close finishes the commands that have been admitted, and gives up the data folder.
func (b *Box) Close() (err error) {
	if b.journal != nil {
		err = b.journal.Close()
	}
	if b.numbers != nil {
		err = errors.Join(err, b.numbers.Close())
	}
	return errors.Join(err, b.dir.Close())
}
