package uplink

import (
	"context"
	"math"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

const scrapeTimeout = 5 * time.Second

// registerMetrics adds gauges that are worked out when they are read, so that they cost nothing otherwise.
func (u *Uplink) registerMetrics() {
	gauge := func(name, help string, read func(context.Context) (float64, error)) {
		promauto.With(u.cfg.Metrics).NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 {
			ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
			defer cancel()
			value, err := read(ctx)
			if err != nil {
				return math.NaN()
			}
			return value
		})
	}
	gauge("tillbox_sync_backlog_entries", "Journal entries that HQ has not confirmed.", u.backlog)
	gauge("tillbox_sync_lag_seconds", "Age of the oldest journal entry that HQ has not confirmed.", u.lagSeconds)
}

func (u *Uplink) backlog(ctx context.Context) (float64, error) {
	status, err := u.status(ctx)
	return float64(status.Backlog), err
}

func (u *Uplink) lagSeconds(ctx context.Context) (float64, error) {
	heads, err := u.cfg.Journal.Heads(ctx)
	after, behind := u.snapshot().Confirmed.Next(heads)
	if err != nil || !behind || !u.Joined() {
		return 0, err
	}
	oldest, err := u.cfg.Journal.Entries(ctx, after.Epoch, after.Seq+1, 1)
	if err != nil || len(oldest) == 0 {
		return 0, err
	}
	return max(0, u.cfg.Journal.Now().Sub(oldest[0].At()).Seconds()), nil
}
