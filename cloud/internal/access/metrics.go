package access

import (
	"slices"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/tillbox/tillbox/shared/auth"
)

// TenantLabel marks a series as one tenant's.
const TenantLabel = "tenant"

// impersonal are the only other metrics that a tenant sees. Memory, pools and call counts all follow the others' trade.
var impersonal = []string{"go_info", "process_start_time_seconds"}

// VisibleMetrics is an api.Config.VisibleMetrics. Only an operator, or the command line, has no tenant.
func VisibleMetrics(actor auth.Actor, all prometheus.Gatherer) prometheus.Gatherer {
	if actor.Tenant == "" {
		return all
	}
	own := func(label *dto.LabelPair) bool {
		return label.GetName() == TenantLabel && label.GetValue() == actor.Tenant
	}
	return prometheus.GathererFunc(func() (visible []*dto.MetricFamily, err error) {
		families, err := all.Gather()
		for _, family := range families {
			if !slices.Contains(impersonal, family.GetName()) {
				family.Metric = slices.DeleteFunc(family.Metric, func(m *dto.Metric) bool { return !slices.ContainsFunc(m.Label, own) })
			}
			if len(family.Metric) > 0 {
				visible = append(visible, family)
			}
		}
		return visible, err
	})
}
