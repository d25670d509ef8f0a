package printer

import (
	"cmp"
	"context"
	"errors"
	"net"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// tcp is raw printing, usually on port 9100.
type tcp struct{ address string }

var hostName = regexp.MustCompile(`^[\w.:%-]+$`)

func parseTCP(place string, _ url.Values) (Address, error) {
	place, slashes := strings.CutPrefix(place, "//")
	place, path, _ := strings.Cut(place, "/")
	host, portText, _ := net.SplitHostPort(place)
	port, err := strconv.ParseUint(portText, 10, 16)
	switch {
	case !slashes || place == "":
		return Address{}, Invalid("host", "there is none; write tcp://HOST:PORT")
	case err != nil || port == 0:
		return Address{}, Invalid("port", "%q is not from 1 to 65535; most printers use 9100", portText)
	case !hostName.MatchString(host):
		return Address{}, Invalid("host", "%q is not a name or an IP address", host)
	case path != "":
		return Address{}, Invalid("path", "a network printer has none")
	}
	address := net.JoinHostPort(strings.ToLower(host), strconv.FormatUint(port, 10))
	return Address{Device: "tcp://" + address, Transport: tcp{address}}, nil
}

func (t tcp) Open(ctx context.Context) (Link, error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", t.address)
	if err != nil {
		return nil, err
	}
	l := &tcpLink{conn: conn.(*net.TCPConn)}
	// With no lingering, the kernel drops what is undelivered even if this program is killed.
	if err = l.conn.SetLinger(0); err == nil {
		l.raw, err = l.conn.SyscallConn()
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	return l, nil
}

// tcpLink is a [SharedLink]: a printer serves one connection at a time, and the others wait for it to close.
type tcpLink struct {
	conn       *net.TCPConn
	raw        syscall.RawConn
	halfClosed bool
}

func (l *tcpLink) Write(data []byte) (n int, err error) {
	closed := l.raw.Control(func(fd uintptr) { n, err = nonblocking(unix.Write(int(fd), data)) })
	return n, cmp.Or(closed, err)
}

func (l *tcpLink) Read(buf []byte, wait time.Duration) (int, error) {
	if err := l.conn.SetReadDeadline(time.Now().Add(wait)); err != nil {
		return 0, err
	}
	n, err := l.conn.Read(buf)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = nil
	}
	return n, err
}

func (l *tcpLink) Undelivered() (n int, err error) {
	closed := l.raw.Control(func(fd uintptr) {
		// A reset that follows the printer's own close never shows in a read.
		if errno, _ := unix.GetsockoptInt(int(fd), unix.SOL_SOCKET, unix.SO_ERROR); errno != 0 {
			err = unix.Errno(errno)
			return
		}
		n, err = unacknowledged(int(fd))
	})
	if l.halfClosed {
		n = max(n-1, 0) // The half-close counts as a byte.
	}
	return n, cmp.Or(closed, err)
}

func (l *tcpLink) CloseWrite() error {
	l.halfClosed = true
	return l.conn.CloseWrite()
}

func (l *tcpLink) Close() error {
	// A reset could make the printer drop what it has acknowledged but not read.
	if n, err := l.Undelivered(); n == 0 && err == nil {
		_ = l.conn.SetLinger(-1) // This fails only if the connection is gone already.
	}
	return l.conn.Close()
}

// nonblocking turns "try again" from a read or a write into no bytes and no error.
func nonblocking(n int, err error) (int, error) {
	if errors.Is(err, unix.EAGAIN) || errors.Is(err, unix.EINTR) {
		err = nil
	}
	return max(n, 0), err
}
