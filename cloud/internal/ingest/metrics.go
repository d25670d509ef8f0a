package ingest

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
)

// metrics have no labels: every tenant's token can read them, so they must name no tenant and no store.
type metrics struct {
	stored, held, dropped, failed prometheus.Counter
	batch, lag                    prometheus.Histogram
}

func newMetrics(registry prometheus.Registerer) metrics {
	factory := promauto.With(registry)
	counter := func(name, help string) prometheus.Counter {
		return factory.NewCounter(prometheus.CounterOpts{Name: name, Help: help})
	}
	return metrics{
		stored:  counter("tillbox_ingest_entries_total", "Journal entries stored."),
		held:    counter("tillbox_ingest_held_entries_total", "Entries set aside as they came."),
		dropped: counter("tillbox_ingest_dropped_messages_total", "Messages that were unsigned, foreign or malformed."),
		failed:  counter("tillbox_ingest_failed_uploads_total", "Uploads that the database did not take."),
		batch: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "tillbox_ingest_batch_size", Help: "New entries in a batch.", Buckets: prometheus.ExponentialBuckets(1, 2, 12),
		}),
		lag: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "tillbox_ingest_lag_seconds", Help: "Age of a batch's oldest entry when it was committed, by the box's clock.",
			Buckets: []float64{.01, .025, .05, .1, .2, .5, 1, 5, 60, 3600, 86400},
		}),
	}
}

func (m metrics) observe(o *outcome, now time.Time) {
	if len(o.stored) == 0 {
		return
	}
	m.stored.Add(float64(len(o.stored)))
	m.held.Add(float64(len(o.held)))
	m.batch.Observe(float64(len(o.stored)))
	m.lag.Observe(max(0, now.Sub(o.stored[0].At()).Seconds()))
}
