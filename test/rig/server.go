package rig

import (
	"context"
	"net"
	"sync"
)

// A server accepts connections on loopback and owns a goroutine for each.
type server struct {
	listener net.Listener
	cancel   context.CancelFunc
	running  sync.WaitGroup
}

// serve calls handle for each connection, and closes the connection when handle
// returns or the server closes.
func serve(handle func(context.Context, net.Conn)) (*server, error) {
	listener, err := listen()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s := &server{listener: listener, cancel: cancel}
	s.running.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			s.running.Go(func() {
				defer closeWith(ctx, conn)()
				handle(ctx, conn)
			})
		}
	})
	return s, nil
}

func (s *server) addr() string { return s.listener.Addr().String() }

func (s *server) close() {
	_ = s.listener.Close()
	s.cancel()
	s.running.Wait()
}

// closeWith closes conn when ctx ends or the returned function is called,
// whichever is first. Closing is the only way to interrupt a blocked read.
func closeWith(ctx context.Context, conn net.Conn) func() {
	stop := context.AfterFunc(ctx, func() { _ = conn.Close() })
	return func() {
		stop()
		_ = conn.Close()
	}
}
