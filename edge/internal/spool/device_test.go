package spool

import (
	"fmt"
	"io"
	"net"
	"os"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/tillbox/tillbox/edge/internal/escpos"
)

// device is a network printer that a test works by hand, one connection at a time.
type device struct {
	t        *testing.T
	url      string
	socket   *os.File
	listener *net.TCPListener
}

// newDevice returns a printer that is switched off. Its port is bound, so that no other program can take it.
func newDevice(t *testing.T) *device {
	t.Helper()
	fd, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	must(t, err)
	d := &device{t: t, socket: os.NewFile(uintptr(fd), "printer")}
	t.Cleanup(func() { _ = d.socket.Close() })
	must(t, syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}))
	address, err := syscall.Getsockname(fd)
	must(t, err)
	d.url = fmt.Sprintf("tcp://127.0.0.1:%d", address.(*syscall.SockaddrInet4).Port)
	return d
}

func (d *device) switchOn() *device {
	d.t.Helper()
	must(d.t, syscall.Listen(int(d.socket.Fd()), 16))
	listener, err := net.FileListener(d.socket)
	must(d.t, err)
	d.t.Cleanup(func() { _ = listener.Close() })
	d.listener = listener.(*net.TCPListener)
	return d
}

func (d *device) accept() net.Conn {
	d.t.Helper()
	must(d.t, d.listener.SetDeadline(time.Now().Add(patience)))
	conn, err := d.listener.Accept()
	must(d.t, err)
	d.t.Cleanup(func() { _ = conn.Close() })
	must(d.t, conn.SetDeadline(time.Now().Add(patience)))
	return conn
}

// read returns the lines of one transfer, after a "pulse" for each pulse in it, and leaves the connection open.
func (d *device) read(conn net.Conn) []string {
	d.t.Helper()
	data, err := io.ReadAll(conn)
	must(d.t, err)
	out, err := escpos.Decode(data)
	must(d.t, err)
	return append(slices.Repeat([]string{"pulse"}, out.Pulses), texts(out.Lines)...)
}

// prints behaves well until it has printed as much as it should have, and checks that that was all.
func (d *device) prints(want ...string) {
	d.t.Helper()
	var got []string
	for len(got) < len(want) {
		conn := d.accept()
		got = append(got, d.read(conn)...)
		must(d.t, conn.Close())
	}
	equal(d.t, got, want)
}

// crash takes the first byte of a transfer, and resets the connection.
func (d *device) crash() {
	d.t.Helper()
	conn := d.accept()
	_, err := conn.Read(make([]byte, 1))
	must(d.t, err)
	must(d.t, conn.Close())
}

func texts(lines []escpos.PrintedLine) (texts []string) {
	for _, line := range lines {
		texts = append(texts, line.Text)
	}
	return texts
}

// numbered returns "1" to "n".
func numbered(n int) (numbers []string) {
	for i := range n {
		numbers = append(numbers, strconv.Itoa(i+1))
	}
	return numbers
}
