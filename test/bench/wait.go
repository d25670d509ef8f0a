package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"
	"time"
)

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// waitIdle waits until a process has all but stopped using the processor.
func waitIdle(ctx context.Context, pid int) error {
	const idleTicks = 1 // of 10 ms; a server's timers alone may cost one
	before, err := cpuTicks(pid)
	for err == nil {
		if err := sleep(ctx, settlePoll); err != nil {
			return err
		}
		var now int
		if now, err = cpuTicks(pid); err == nil && now-before <= idleTicks {
			return nil
		}
		before = now
	}
	return err
}

func cpuTicks(pid int) (int, error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if err != nil {
		return 0, err
	}
	// utime and stime are the 12th and 13th fields after the name; see proc(5).
	_, afterName, _ := strings.Cut(string(stat), ") ")
	fields := strings.Fields(afterName)
	user, userErr := strconv.Atoi(fields[11])
	system, systemErr := strconv.Atoi(fields[12])
	return user + system, errors.Join(userErr, systemErr)
}
