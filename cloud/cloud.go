// Package cloud is HQ, the program that collects a chain's sales. This file wires its features together, lowest first.
package cloud

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/tillbox/tillbox/cloud/internal/access"
	"github.com/tillbox/tillbox/cloud/internal/broker"
	"github.com/tillbox/tillbox/cloud/internal/database"
	"github.com/tillbox/tillbox/cloud/internal/fleet"
	"github.com/tillbox/tillbox/cloud/internal/ingest"
	"github.com/tillbox/tillbox/cloud/internal/report"
	"github.com/tillbox/tillbox/shared/api"
	"github.com/tillbox/tillbox/shared/certs"
	"github.com/tillbox/tillbox/shared/datadir"
	"github.com/tillbox/tillbox/shared/link"
	"github.com/tillbox/tillbox/shared/web"
)

// Config describes an HQ. Only Dir is required.
type Config struct {
	Dir string
	// Database is a PostgreSQL URL. Without one, HQ keeps a SQLite file in Dir.
	Database string
	// Rekey has HQ go on with the keys in Dir, even if its stores trust others. They then need new codes.
	Rekey bool
	Log   *slog.Logger

	// Now and Rand are the clock and the source of ids. Tests replace them.
	Now  func() time.Time
	Rand io.Reader
}

// HQ is an open data folder. It takes commands through Local at once, and everything else once it serves.
type HQ struct {
	log       *slog.Logger
	dir       *datadir.Dir
	authority *certs.Authority
	db        *database.DB
	broker    *broker.Broker
	ingest    *ingest.Ingest
	server    *api.Server
}

// Open claims the data folder, creating it if need be, and opens the database. It starts no broker.
func Open(ctx context.Context, cfg Config) (_ *HQ, err error) {
	cfg.Log, cfg.Rand = cmp.Or(cfg.Log, slog.Default()), cmp.Or(cfg.Rand, rand.Reader)
	if cfg.Now == nil {
		cfg.Now = time.Now
	}
	hq := &HQ{log: cfg.Log}
	if hq.dir, err = datadir.Claim(cfg.Dir, "tillbox-hq", cfg.Log); err != nil {
		return nil, err
	}
	if err := hq.wire(ctx, cfg); err != nil {
		return nil, errors.Join(err, hq.Close())
	}
	return hq, nil
}

func (hq *HQ) wire(ctx context.Context, cfg Config) error {
	metrics := prometheus.NewRegistry()
	key, err := link.LoadKey(hq.dir, keyFile)
	if err != nil {
		return err
	}
	if hq.authority, err = certs.Load(hq.dir, "Tillbox HQ"); err != nil {
		return err
	}
	if err := hq.openDatabase(ctx, cfg.Database, metrics); err != nil {
		return err
	}
	tokens := &access.Access{DB: hq.db, Now: cfg.Now}
	stores := &fleet.Fleet{DB: hq.db, Key: key, Pin: link.PinOf(hq.authority.Root()), Now: cfg.Now, Rand: cfg.Rand}
	if err := checkIdentity(ctx, stores, cfg); err != nil {
		return err
	}
	reports := &report.Reports{DB: hq.db, Fleet: stores, Now: cfg.Now}
	hq.broker = broker.New(broker.Config{Dir: hq.dir.Path(brokerFolder), Log: cfg.Log, Knows: stores.Knows})
	hq.ingest = ingest.New(ingest.Config{DB: hq.db, Broker: hq.broker, Key: key, Now: cfg.Now, Log: cfg.Log, Metrics: metrics})

	s := api.New(api.Config{
		Title: "Tillbox HQ", Log: cfg.Log, Metrics: metrics, Authenticate: tokens.Authenticate, Healthy: hq.db.Readers.PingContext,
		VisibleMetrics: access.VisibleMetrics,
	})
	hq.server = s
	tokens.Routes(s)
	stores.Routes(s)
	reports.Routes(s)
	s.Mount(link.Path, hq.broker)
	web.Mount(s, web.HQ)
	return nil
}

// Local answers the command line.
func (hq *HQ) Local() http.Handler { return hq.server.Local() }

// Close gives up the database and the data folder.
func (hq *HQ) Close() (err error) {
	if hq.db != nil {
		err = hq.db.Close()
	}
	return errors.Join(err, hq.dir.Close())
}
