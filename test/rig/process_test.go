package rig_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/tillbox/tillbox/test/rig"
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

// startScript returns once the script has printed something.
func startScript(t *testing.T, script string) *rig.Process {
	t.Helper()
	p := must(rig.Start("sh", "-c", script))(t)
	t.Cleanup(p.Kill)
	err := p.WaitReady(t.Context(), func(context.Context) error {
		if p.Output() == "" {
			return errors.New("no output yet")
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func wantErrorWith(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("error = %v, want one with %q", err, text)
	}
}

func TestRunKeepsTheStreamsApart(t *testing.T) {
	out, err := rig.Run(t.Context(), "sh", "-c", "echo result; echo $((6*7)) >&2; exit 3")
	if out != "result" {
		t.Errorf("output = %q, want result", out)
	}
	wantErrorWith(t, err, "exit status 3\n42")
}

func TestStopJudgesTheExit(t *testing.T) {
	const idle = "echo up; while :; do sleep 0.01; done"
	if err := startScript(t, "trap 'exit 0' TERM; "+idle).Stop(); err != nil {
		t.Errorf("a clean exit: %v", err)
	}
	wantErrorWith(t, startScript(t, "trap 'echo disk full; exit 1' TERM; "+idle).Stop(), "disk full")
}

func TestWaitHealthyReportsAnEarlyExit(t *testing.T) {
	p := must(rig.Start("sh", "-c", "echo bad flag; exit 2"))(t)
	wantErrorWith(t, p.WaitHealthy(t.Context(), "http://"+must(rig.FreeAddr())(t)), "bad flag")
}
