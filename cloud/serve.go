package cloud

import (
	"context"
	"errors"
	"sync"

	"github.com/tillbox/tillbox/shared/api"
)

// Listen opens HQ's one port, which browsers, programs and boxes share.
func (hq *HQ) Listen(addr api.Address) (*api.Listener, error) { return api.Listen(addr, hq.authority) }

// Serve answers boxes, browsers and the command line until ctx ends. It closes the listener.
func (hq *HQ) Serve(ctx context.Context, listener *api.Listener) error {
	// A command that comes while the broker starts waits at the socket.
	control, err := hq.dir.ListenControl()
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	var workers sync.WaitGroup
	defer workers.Wait()
	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	defer stop()

	if err := hq.broker.Start(background); err != nil {
		return errors.Join(err, listener.Close(), control.Close())
	}
	workers.Go(func() { hq.broker.Run(background) })
	workers.Go(func() {
		if err := hq.ingest.RetryHeld(background); err != nil && background.Err() == nil {
			hq.log.Error("held entries stay held", "error", err)
		}
		hq.ingest.Run(background)
	})
	return hq.server.Serve(ctx, listener, control)
}
