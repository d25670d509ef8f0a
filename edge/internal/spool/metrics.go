package spool

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/tillbox/tillbox/edge/internal/journal"
)

const scrapeTimeout = 2 * time.Second

var queueLength = prometheus.NewDesc("tillbox_print_queue_length", "Tickets waiting for a printer.", []string{"printer"}, nil)

func (s *Spool) registerMetrics() {
	s.outcomes = promauto.With(s.cfg.Metrics).NewCounterVec(prometheus.CounterOpts{
		Name: "tillbox_print_jobs_total", Help: "Tickets and drawer pulses, by how they ended.",
	}, []string{"outcome"})
	for _, o := range []JobState{Sent, Confirmed, Unknown, Failed} {
		s.outcomes.WithLabelValues(string(o)) // A series that starts at zero lets its first rise be seen.
	}
	s.cfg.Metrics.MustRegister(queueCollector{s})
}

func (s *Spool) count(tx *journal.Tx, ended JobState) {
	tx.OnCommit(s.outcomes.WithLabelValues(string(ended)).Inc)
}

// queueCollector counts the queues when it is asked, so that no tally in memory can drift from them.
type queueCollector struct{ spool *Spool }

func (queueCollector) Describe(out chan<- *prometheus.Desc) { out <- queueLength }

func (c queueCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	printers, err := c.spool.printers(ctx, c.spool.plan())
	if err != nil {
		// An invalid metric would fail the whole scrape, just when the others are needed.
		c.spool.cfg.Log.Error("cannot count the print queues", "error", err)
		return
	}
	for _, p := range printers {
		out <- prometheus.MustNewConstMetric(queueLength, prometheus.GaugeValue, float64(p.Waiting), p.Name)
	}
}
