package main

import (
	"context"
	"fmt"
	"regexp"
	"strconv"
	"time"

	"github.com/tillbox/tillbox/test/rig"
)

const (
	goalRender      = time.Millisecond
	goalTicketBytes = 2000

	// A byte at 8N1 takes ten bits.
	slowLineBytesPerSecond = 9600 / 10
)

var renderResult = regexp.MustCompile(`(?m)^BenchmarkReceipt/(\S+)\s+\d+\s+([\d.]+) ns/op\s+([\d.]+) bytes`)

// rendering times a receipt. The renderer is internal to the box, so this runs its own benchmark.
func rendering(ctx context.Context, b *bench) error {
	// With one processor, a benchmark's name has no suffix.
	out, err := rig.Run(ctx, "go", "test", "-run=^$", "-bench=^BenchmarkReceipt$", "-cpu=1", "github.com/tillbox/tillbox/edge/internal/render")
	if err != nil {
		return fmt.Errorf("%w%s", err, out)
	}
	results := renderResult.FindAllStringSubmatch(out, -1)
	if len(results) == 0 {
		return fmt.Errorf("no figures are in %q", out)
	}

	rows := [][]string{{"profile", "time", "bytes", "at 9600 baud", "goal"}}
	for _, result := range results {
		nanos, _ := strconv.ParseFloat(result[2], 64) // matched as numbers
		size, _ := strconv.ParseFloat(result[3], 64)
		name, took, goal := result[1], time.Duration(nanos), "none: Chinese goes as images"
		if name == "generic-80" {
			goal = verdict(fmt.Sprintf("under %s and %d bytes", goalRender, goalTicketBytes), took < goalRender && size <= goalTicketBytes)
		}
		rows = append(rows, []string{name, millis(took), fmt.Sprintf("%.0f", size), fmt.Sprintf("%.1f s", size/slowLineBytesPerSecond), goal})
	}
	b.printf("\nRendering: a Chinese receipt of 20 lines\n\n%s\n", table(rows))
	return nil
}
