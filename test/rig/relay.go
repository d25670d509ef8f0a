package rig

import (
	"context"
	"io"
	"net"
	"sync"
)

// A Relay forwards TCP connections to one address. It stands for a store's link
// to the internet, and can be cut and restored.
type Relay struct {
	target string
	server *server

	mu   sync.Mutex
	link context.Context // ends when the link is cut
	cut  context.CancelFunc
}

// StartRelay forwards a free loopback port to target, given as HOST:PORT.
// Nothing need listen there yet.
func StartRelay(target string) (*Relay, error) {
	r := &Relay{target: target}
	r.Restore()
	var err error
	if r.server, err = serve(r.forward); err != nil {
		return nil, err
	}
	return r, nil
}

// Addr returns the HOST:PORT to dial in place of the target.
func (r *Relay) Addr() string { return r.server.addr() }

// Cut drops every connection, and hangs up on new ones until Restore. The port
// stays bound, so that no other program can take it meanwhile.
func (r *Relay) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cut()
}

// Restore lets connections through again.
func (r *Relay) Restore() {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.link == nil || r.link.Err() != nil {
		r.link, r.cut = context.WithCancel(context.Background())
	}
}

// IsCut reports whether the link is cut.
func (r *Relay) IsCut() bool { return r.currentLink().Err() != nil }

// Close drops every connection and frees the port.
func (r *Relay) Close() {
	r.Cut()
	r.server.close()
}

func (r *Relay) currentLink() context.Context {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.link
}

func (r *Relay) forward(_ context.Context, near net.Conn) {
	link := r.currentLink()
	far, err := new(net.Dialer).DialContext(link, "tcp", r.target)
	if err != nil {
		return
	}
	defer closeWith(link, near)()
	defer closeWith(link, far)()

	var directions sync.WaitGroup
	directions.Go(func() { pipe(link, far, near) })
	directions.Go(func() { pipe(link, near, far) })
	directions.Wait()
}

// pipe copies until either end fails, then closes dst, which ends the other
// direction too.
func pipe(link context.Context, dst, src net.Conn) {
	_, _ = io.Copy(linkWriter{link, dst}, src)
	_ = dst.Close()
}

// A linkWriter passes nothing on once its link is cut. Connections are closed a
// moment after Cut returns, and a test must not see bytes cross in that moment.
type linkWriter struct {
	link context.Context
	conn net.Conn
}

func (w linkWriter) Write(p []byte) (int, error) {
	if err := w.link.Err(); err != nil {
		return 0, err
	}
	return w.conn.Write(p)
}
