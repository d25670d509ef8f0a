package spool

import (
	"context"
	"slices"
)

// shift is a worker's goroutine.
type shift struct {
	worker *worker
	stop   context.CancelFunc
	// stopping is closed when it is told to stop, and done when it has.
	stopping <-chan struct{}
	done     chan struct{}
}

// supervise keeps a goroutine for each worker of the plan until ctx ends, and then waits for them all.
func (s *Spool) supervise(ctx context.Context) {
	var shifts []shift
	var logged []string
	for {
		p := s.plan()
		shifts = slices.DeleteFunc(shifts, func(sh shift) bool { return closed(sh.done) && closed(sh.stopping) })
		for _, sh := range shifts {
			if !slices.Contains(p.workers, sh.worker) {
				sh.stop()
			}
		}
		for _, w := range p.workers {
			if !slices.ContainsFunc(shifts, func(sh shift) bool { return sh.worker == w && !closed(sh.stopping) }) {
				shifts = append(shifts, startShift(ctx, w, slices.Clone(shifts)))
			}
		}
		for _, problem := range p.problems() {
			if !slices.Contains(logged, problem) {
				s.cfg.Log.Error("a part of the printers' set-up is wrong, and is left out", "error", problem)
			}
		}
		logged = p.problems()

		select {
		case <-s.replanned:
		case <-ctx.Done():
			for _, sh := range shifts {
				<-sh.done
			}
			return
		}
	}
}

// startShift runs w once those of the earlier shifts that are leaving its device have ended.
func startShift(ctx context.Context, w *worker, earlier []shift) shift {
	ctx, stop := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		for _, sh := range earlier {
			if closed(sh.stopping) && sh.worker.sharesDevice(w) {
				<-sh.done
			}
		}
		w.run(ctx)
	}()
	return shift{w, stop, ctx.Done(), done}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
