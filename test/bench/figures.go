package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// percentile returns the least sample that p percent of them do not exceed. It
// sorts the samples, of which there must be at least one.
func percentile[T cmp.Ordered](samples []T, p int) T {
	slices.Sort(samples)
	rank := (len(samples)*p + 99) / 100
	return samples[rank-1]
}

func millis(d time.Duration) string {
	return fmt.Sprintf("%.2f ms", d.Seconds()*1000)
}

func verdict(goal string, met bool) string {
	if met {
		return goal + ": met"
	}
	return goal + ": MISSED"
}

func table(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // a Builder takes any write
	}
	_ = columns.Flush()
	return text.String()
}
