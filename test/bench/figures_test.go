package main

import (
	"math/rand/v2"
	"testing"
)

func TestPercentileIsTheNearestRank(t *testing.T) {
	for _, c := range []struct{ samples, p, want int }{
		{1, 99, 0},
		{5, 50, 2},
		{4, 50, 1},
		{100, 99, 98},
		{101, 99, 99},
		{2000, 99, 1979},
	} {
		if got := percentile(rand.Perm(c.samples), c.p); got != c.want {
			t.Errorf("p%d of 0..%d = %d, want %d", c.p, c.samples-1, got, c.want)
		}
	}
}
