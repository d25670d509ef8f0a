package main

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"
)

const fsyncSamples = 200

// describeMachine prints what a reader needs to compare this run with another.
func describeMachine(b *bench) error {
	syncs, err := timeSyncs(b.dir)
	if err != nil {
		return fmt.Errorf("time the disk: %w", err)
	}
	b.printf("Machine: %s, %d cores shared with the load generator, %s of memory, %s %s/%s\n",
		procField("/proc/cpuinfo", "model name"), runtime.NumCPU(), procField("/proc/meminfo", "MemTotal"),
		runtime.Version(), runtime.GOOS, runtime.GOARCH)
	b.printf("Disk:    a 4 KiB append and fsync in %s takes %s (p50), %s (p99)\n",
		b.parent, millis(percentile(syncs, 50)), millis(percentile(syncs, 99)))
	return nil
}

func timeSyncs(dir string) (syncs []time.Duration, err error) {
	file, err := os.CreateTemp(dir, "fsync-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, file.Close()) }()

	page := make([]byte, 4096)
	for range fsyncSamples {
		start := time.Now()
		if _, err := file.Write(page); err != nil {
			return nil, err
		}
		if err := file.Sync(); err != nil {
			return nil, err
		}
		syncs = append(syncs, time.Since(start))
	}
	return syncs, nil
}

// procField reads a "name: value" line. Not every kernel has every one.
func procField(path, name string) string {
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		if key, value, ok := strings.Cut(line, ":"); ok && strings.TrimSpace(key) == name {
			return strings.TrimSpace(value)
		}
	}
	return "unknown " + name
}
