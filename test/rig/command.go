package rig

import (
	"context"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
)

// Run runs a program to its end and returns its standard output, without the
// space around it. An error includes the standard error, and wraps the
// [exec.ExitError].
func Run(ctx context.Context, program string, args ...string) (string, error) {
	return run(command(ctx, program, args...))
}

func run(cmd *exec.Cmd) (string, error) {
	// The kernel ties a child to the thread that made it, not to the process.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if err != nil {
		err = fmt.Errorf("%s: %w\n%s", cmd, err, stderr.String())
	}
	return strings.TrimSpace(stdout.String()), err
}

func command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.SysProcAttr = childAttributes()
	return cmd
}
