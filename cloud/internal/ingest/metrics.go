package ingest

import (
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tillbox/tillbox/cloud/internal/access"
)

type metrics struct {
	// These are by tenant.
	stored, held *prometheus.CounterVec
	batch, lag   *prometheus.HistogramVec
	// These count what may be nobody's, so only an operator sees them.
	dropped, failed prometheus.Counter
}

func newMetrics(registry prometheus.Registerer) metrics {
	factory, byTenant := promauto.With(registry), []string{access.TenantLabel}
	counter := func(name, help string) prometheus.CounterOpts { return prometheus.CounterOpts{Name: name, Help: help} }
	return metrics{
		stored:  factory.NewCounterVec(counter("tillbox_ingest_entries_total", "Journal entries stored."), byTenant),
		held:    factory.NewCounterVec(counter("tillbox_ingest_held_entries_total", "Entries set aside as they came."), byTenant),
		dropped: factory.NewCounter(counter("tillbox_ingest_dropped_messages_total", "Messages that were unsigned, foreign or malformed.")),
		failed:  factory.NewCounter(counter("tillbox_ingest_failed_uploads_total", "Uploads that the database did not take.")),
		batch: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tillbox_ingest_batch_size", Help: "New entries in a batch.", Buckets: prometheus.ExponentialBuckets(1, 2, 12),
		}, byTenant),
		lag: factory.NewHistogramVec(prometheus.HistogramOpts{
			Name: "tillbox_ingest_lag_seconds", Help: "Age of a batch's oldest entry when it was committed, by the box's clock.",
			Buckets: []float64{.01, .025, .05, .1, .2, .5, 1, 5, 60, 3600, 86400},
		}, byTenant),
	}
}

// observe counts an upload. Even a heartbeat makes its tenant's series, so that they start from zero.
func (m metrics) observe(o *outcome, now time.Time) {
	tenant := o.store.Tenant
	m.stored.WithLabelValues(tenant).Add(float64(len(o.stored)))
	m.held.WithLabelValues(tenant).Add(float64(len(o.held)))
	batch, lag := m.batch.WithLabelValues(tenant), m.lag.WithLabelValues(tenant)
	if len(o.stored) > 0 {
		batch.Observe(float64(len(o.stored)))
		lag.Observe(max(0, now.Sub(o.stored[0].At()).Seconds()))
	}
}
