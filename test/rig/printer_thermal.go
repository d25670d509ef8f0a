package rig

import (
	"bytes"
	"context"
	"io"
	"net"
	"slices"
	"sync"
	"time"
)

// bufferBytes is how much a stopped Thermal takes in before it stops reading.
const bufferBytes = 4 << 10

// A Thermal is an ESC/POS printer that can go wrong. It answers status requests
// as they arrive, and everything else waits in its buffer while it is stopped.
// It is a model built from manuals, and shares no code with the box.
type Thermal struct {
	// serving is held for the one link that it listens to. Others wait, as on port 9100.
	serving sync.Mutex

	mu sync.Mutex
	// changed is signalled when there may be room in the buffer, or the link has gone.
	changed *sync.Cond
	faults  Faults
	link    io.ReadWriteCloser
	recent  [3]byte
	buffer  []byte
	engine  engine
	// printing is whether it is busy with the paper of a ticket.
	printing bool

	upset            func()
	upsetIn          int
	links, mostLinks int
}

// Faults are what is wrong with a Thermal.
type Faults struct {
	PaperOut, CoverOpen bool
	// Mute keeps it from saying anything, and NoProof only from answering GS r and GS ( H.
	Mute, NoProof bool
	// Latency delays each reply. PrintTime is how long all else in the buffer waits behind a cut.
	Latency, PrintTime time.Duration
}

// NewThermal returns a printer that is well, and is connected to nothing.
func NewThermal() *Thermal {
	p := new(Thermal)
	p.changed = sync.NewCond(&p.mu)
	return p
}

// Listen puts the printer on a free loopback port, and returns its URL and a function that takes it off again.
func (p *Thermal) Listen() (url string, stop func(), err error) {
	s, err := serve(func(ctx context.Context, conn net.Conn) {
		defer context.AfterFunc(ctx, p.Drop)()
		p.Serve(conn)
	})
	if err != nil {
		return "", nil, err
	}
	return "tcp://" + s.addr(), s.close, nil
}

// Serve obeys what comes over link until that ends or is dropped.
func (p *Thermal) Serve(link io.ReadWriteCloser) {
	p.locked(func() { p.links++; p.mostLinks = max(p.mostLinks, p.links) })
	p.serving.Lock()
	defer p.serving.Unlock()
	p.locked(func() { p.link = link })
	defer p.locked(p.forget)

	buf := make([]byte, bufferBytes)
	for {
		n, err := link.Read(buf)
		if !p.receive(buf[:n]) || err != nil {
			return
		}
	}
}

// receive reports whether the link is still up.
func (p *Thermal) receive(data []byte) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, b := range data {
		for p.link != nil && p.stopped() && len(p.buffer) >= bufferBytes {
			p.changed.Wait()
		}
		if p.link == nil {
			break
		}
		p.buffer, p.recent = append(p.buffer, b), [3]byte{p.recent[1], p.recent[2], b}
		if bytes.HasPrefix(p.recent[:], []byte(statusRequest)) {
			p.say(p.faults.status(b))
		}
		p.work()
		if p.upsetIn--; p.upsetIn == 0 {
			upset := p.upset
			p.mu.Unlock()
			upset()
			p.mu.Lock()
		}
	}
	return p.link != nil
}

func (p *Thermal) stopped() bool { return p.faults.PaperOut || p.faults.CoverOpen }

// status answers DLE EOT n.
func (f Faults) status(n byte) byte {
	status := byte(0x12)
	for _, bit := range []struct {
		n, bits byte
		set     bool
	}{{1, 0x08, f.PaperOut || f.CoverOpen}, {2, 0x04, f.CoverOpen}, {2, 0x20, f.PaperOut}, {4, 0x60, f.PaperOut}} {
		if bit.n == n && bit.set {
			status |= bit.bits
		}
	}
	return status
}

func (p *Thermal) work() {
	for !p.stopped() && !p.printing {
		n, proof := p.engine.obey(p.buffer)
		if n == 0 {
			return
		}
		if p.faults.PrintTime > 0 && bytes.HasPrefix(p.buffer, []byte(cut)) {
			p.printing = true
			time.AfterFunc(p.faults.PrintTime, func() { p.locked(func() { p.printing = false; p.work() }) })
		}
		if p.buffer = p.buffer[n:]; proof != nil && !p.faults.NoProof {
			p.say(proof...)
		}
	}
}

func (p *Thermal) say(reply ...byte) {
	link := p.link
	if link == nil || p.faults.Mute {
		return
	}
	write := func() { _, _ = link.Write(reply) } // The next read meets the error.
	if p.faults.Latency > 0 {
		time.AfterFunc(p.faults.Latency, write)
	} else {
		write()
	}
}

func (p *Thermal) locked(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	p.changed.Broadcast()
}

// Set replaces the faults. Once it is no longer stopped, the printer goes on from where it was.
func (p *Thermal) Set(f Faults) { p.locked(func() { p.faults = f; p.work() }) }

// After has upset called once n more bytes have arrived, and before the next is looked at.
func (p *Thermal) After(n int, upset func()) { p.locked(func() { p.upsetIn, p.upset = n, upset }) }

// Drop breaks the link, and loses what was on its way. A command that was half received stays so.
func (p *Thermal) Drop() { p.locked(p.drop) }

func (p *Thermal) drop() {
	if conn, ok := p.link.(*net.TCPConn); ok {
		_ = conn.SetLinger(0) // Either way it is closed.
	}
	if p.link != nil {
		_ = p.link.Close()
		p.forget()
	}
}

func (p *Thermal) forget() {
	if p.link != nil {
		p.link, p.links = nil, p.links-1
	}
}

// Restart switches the printer off and on, which also loses its buffer.
func (p *Thermal) Restart() { p.locked(func() { p.drop(); p.buffer = nil }) }

// Paper returns what has been printed, oldest first.
func (p *Thermal) Paper() (pieces []Piece) {
	p.locked(func() { pieces = slices.Clone(p.engine.pieces) })
	return pieces
}

// Pulses returns how often the drawer has been opened.
func (p *Thermal) Pulses() (n int) {
	p.locked(func() { n = p.engine.pulses })
	return n
}

// Links returns how many links are open, and the most that ever were at once.
func (p *Thermal) Links() (now, most int) {
	p.locked(func() { now, most = p.links, p.mostLinks })
	return now, most
}
