package printer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"net"
	"net/url"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	dialTimeout = 2 * time.Second
	// stallTimeout is how long a printer may take in nothing, as it does when it is out of paper and its buffer is full.
	stallTimeout = 10 * time.Second
	// A printer that has every byte gets closeTimeout to close or to break the connection, or hurriedCloseTimeout.
	closeTimeout        = 2 * time.Second
	hurriedCloseTimeout = 100 * time.Millisecond
	// pollInterval is how often to ask the kernel what has been acknowledged, which it does not announce.
	pollInterval = 10 * time.Millisecond
	// writeBytes is how much shares one deadline, so that a long transfer is not taken for a stalled one.
	writeBytes = 4 << 10
)

var errStalled = errors.New("the printer stopped taking data")

// tcp is raw printing, usually on port 9100. Each transfer has a connection of its own: a printer serves one at a
// time, so a held one shuts other programs out, and one that died while idle would swallow the next ticket.
type tcp struct {
	address string
	stall   time.Duration
}

func parseTCP(u *url.URL) (Printer, error) {
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	switch {
	case u.Hostname() == "":
		return Printer{}, errors.New("host: there is none; write tcp://HOST:PORT")
	case err != nil || port == 0:
		return Printer{}, fmt.Errorf("port: %q is not from 1 to 65535; most printers use 9100", u.Port())
	case u.User != nil:
		return Printer{}, errors.New("user: a printer takes none")
	case u.Path != "" && u.Path != "/":
		return Printer{}, errors.New("path: a printer has none")
	}
	address := net.JoinHostPort(strings.ToLower(u.Hostname()), strconv.FormatUint(port, 10))
	return Printer{URL: "tcp://" + address, Transport: tcp{address, stallTimeout}}, nil
}

func (t tcp) Open(ctx context.Context) (Link, error) {
	conn, err := (&net.Dialer{Timeout: dialTimeout}).DialContext(ctx, "tcp", t.address)
	if err != nil {
		return nil, err
	}
	return tcpLink{conn.(*net.TCPConn), t.stall}, nil
}

type tcpLink struct {
	conn  *net.TCPConn
	stall time.Duration
}

func (l tcpLink) Close() error { return l.conn.Close() }

func (l tcpLink) Send(ctx context.Context, data []byte, hurry func() bool) (n int, err error) {
	defer context.AfterFunc(ctx, l.abort)()
	if n, err = l.write(data); err == nil {
		err = l.finish(hurry)
	}
	if err != nil {
		l.abort()
		return n, cmp.Or(ctx.Err(), err)
	}
	return n, nil
}

// abort drops what the kernel still holds. It would otherwise deliver that minutes later, drawer pulse and all.
func (l tcpLink) abort() {
	_ = l.conn.SetLinger(0) // This fails only if the connection is gone already.
	_ = l.conn.Close()
}

func (l tcpLink) write(data []byte) (written int, err error) {
	for piece := range slices.Chunk(data, writeBytes) {
		if err := l.conn.SetWriteDeadline(time.Now().Add(l.stall)); err != nil {
			return written, err
		}
		n, err := l.conn.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

// finish half-closes, and reads until the printer has acknowledged everything and closed too. A write that succeeds
// has reached only the kernel, and a close with status bytes unread would reset the connection and lose it.
func (l tcpLink) finish(hurry func() bool) error {
	if err := l.conn.CloseWrite(); err != nil {
		return err
	}
	least, progressed := math.MaxInt, time.Now()
	for {
		closed, err := l.listen()
		if err != nil {
			return err
		}
		left, err := unacknowledged(l.conn)
		if err != nil {
			return err
		}
		if left < least {
			least, progressed = left, time.Now()
		}
		switch quiet := time.Since(progressed); {
		case left == 0 && (closed || quiet > closeTimeout || quiet > hurriedCloseTimeout && hurry()):
			return nil
		case left > 0 && quiet > l.stall:
			return errStalled
		case closed:
			time.Sleep(pollInterval) // There is nothing more to read, so listen no longer waits.
		}
	}
}

// listen discards what the printer says for one pollInterval, or until it has closed its side.
func (l tcpLink) listen() (closed bool, err error) {
	if err := l.conn.SetReadDeadline(time.Now().Add(pollInterval)); err != nil {
		return false, err
	}
	if _, err = io.Copy(io.Discard, l.conn); errors.Is(err, os.ErrDeadlineExceeded) {
		return false, nil
	}
	return err == nil, err
}
