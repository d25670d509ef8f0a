package spool

import (
	"context"
	"slices"
)

// shift is a worker's goroutine.
type shift struct {
	stop context.CancelFunc
	done chan struct{}
}

// supervise keeps a goroutine for each worker of the plan until ctx ends, and then waits for them all.
func (s *Spool) supervise(ctx context.Context) {
	shifts := map[*worker]shift{}
	defer endShifts(shifts, nil)
	var logged []string
	for {
		p := s.plan()
		// A worker ends before its successor begins, since they may want the same device.
		endShifts(shifts, p.workers)
		for _, w := range p.workers {
			if _, running := shifts[w]; !running {
				shifts[w] = startShift(ctx, w)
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
			return
		}
	}
}

func startShift(ctx context.Context, w *worker) shift {
	ctx, stop := context.WithCancel(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		w.run(ctx)
	}()
	return shift{stop, done}
}

// endShifts stops every worker but those to keep, and waits for them.
func endShifts(shifts map[*worker]shift, keep []*worker) {
	var ending []shift
	for w, sh := range shifts {
		if !slices.Contains(keep, w) {
			sh.stop()
			ending = append(ending, sh)
			delete(shifts, w)
		}
	}
	for _, sh := range ending {
		<-sh.done
	}
}
