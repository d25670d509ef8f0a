package journal

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tillbox/tillbox/shared/api"
)

type metrics struct {
	batch, commit prometheus.Histogram
}

func newMetrics(registry prometheus.Registerer, j *Journal) metrics {
	registry.MustRegister(collectors.NewDBStatsCollector(j.Readers, "readers"))
	factory := promauto.With(registry)
	factory.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "tillbox_writer_queue_length", Help: "Commands waiting for the writer.",
	}, func() float64 { return float64(len(j.queue)) })
	return metrics{
		batch: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "tillbox_writer_batch_size", Help: "Commands that shared a commit.", Buckets: prometheus.ExponentialBuckets(1, 2, 9),
		}),
		commit: factory.NewHistogram(prometheus.HistogramOpts{
			Name: "tillbox_writer_fsync_seconds", Help: "Time to write a batch to the log and sync it.", Buckets: api.LatencyBuckets,
		}),
	}
}
