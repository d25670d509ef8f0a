package printer

import (
	"bytes"
	"errors"
	"io"
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/tillbox/tillbox/test/rig"
)

func open(t *testing.T, url string) (Link, error) {
	t.Helper()
	a, err := Parse(url)
	must(t, err)
	return a.Transport.Open(t.Context())
}

// hears reads until the link has said as much as want.
func hears(t *testing.T, link Link, want string) {
	t.Helper()
	var got []byte
	for start := time.Now(); len(got) < len(want) && time.Since(start) < patience; {
		buf := make([]byte, 512)
		n, err := link.Read(buf, time.Second)
		must(t, err)
		got = append(got, buf[:n]...)
	}
	equal(t, string(got), want)
}

func TestWhatTCPHasNotDeliveredIsDroppedForGood(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	defer listener.Close()
	link, err := open(t, "tcp://"+listener.Addr().String())
	must(t, err)
	var written int
	for n := 1; n > 0; written += n {
		n, err = link.Write(make([]byte, 64<<10))
		must(t, err)
	}
	left, err := link.Undelivered()
	must(t, errors.Join(err, link.Close()))

	device, err := listener.Accept()
	must(t, err)
	defer device.Close()
	if data, err := io.ReadAll(device); left == 0 || err == nil || len(data) >= written {
		t.Errorf("%d of %d bytes were undelivered; %d arrived, and then %v", left, written, len(data), err)
	}
}

func newCable(t *testing.T, options string) (*rig.Cable, Link) {
	t.Helper()
	cable, err := rig.NewCable()
	must(t, err)
	t.Cleanup(func() { _ = cable.Close() })
	must(t, cable.SetDeadline(time.Now().Add(patience)))
	link, err := open(t, "serial://"+cable.Port.Name()+options)
	must(t, err)
	t.Cleanup(func() { _ = link.Close() })
	return cable, link
}

func TestASerialLinePassesEveryByteBothWays(t *testing.T) {
	cable, link := newCable(t, "?baud=38400&flow=rtscts")
	line, err := unix.IoctlGetTermios(int(cable.Port.Fd()), unix.TCGETS)
	must(t, err)
	equal(t, line.Cflag&(unix.CBAUD|unix.CSIZE|unix.CRTSCTS), unix.B38400|unix.CS8|unix.CRTSCTS)

	all := make([]byte, 256)
	for i := range all {
		all[i] = byte(i)
	}
	_, err = cable.Write(all)
	must(t, err)
	hears(t, link, string(all))
	_, err = link.Write(all)
	must(t, err)
	got := make([]byte, len(all))
	_, err = io.ReadFull(cable, got)
	equal(t, bytes.Equal(got, all) && err == nil, true)

	_, err = open(t, cable.URL())
	equal(t, errors.Is(err, unix.EBUSY), true)
	must(t, cable.Close())
	_, err = link.Read(got, patience)
	equal(t, errors.Is(err, errUnplugged), true)
}

func TestASerialLineObeysXoff(t *testing.T) {
	cable, link := newCable(t, "?flow=xonxoff")
	for _, c := range []struct {
		signal string
		taken  int
	}{{"\x13", 0}, {"\x11", len("ticket")}} {
		_, err := cable.WriteString(c.signal + "!")
		must(t, err)
		hears(t, link, "!")
		n, err := link.Write([]byte("ticket"))
		must(t, err)
		equal(t, n, c.taken)
	}
}

func TestASerialURLOpensNothingButATerminal(t *testing.T) {
	dir := t.TempDir()
	plant(t, dir, "books=the books", "link>books")
	must(t, unix.Mkfifo(filepath.Join(dir, "pipe"), 0o600))
	for _, name := range []string{"books", "link", "pipe", "."} {
		url := "serial://" + filepath.Join(dir, name)
		a, _ := Parse(url)
		_, err := open(t, url)
		equal(t, []string{fieldOf(a.Check()), fieldOf(err)}, []string{"path", "path"})
	}
	books, err := os.ReadFile(filepath.Join(dir, "books"))
	must(t, err)
	equal(t, string(books), "the books\n")
	// These are the null device, the controlling terminal and the first console.
	equal(t, isSerialPort(1, 3) || isSerialPort(5, 0) || isSerialPort(4, 1), false)

	// An adapter that is not plugged in yet is no mistake in the URL.
	a, _ := Parse("serial://" + filepath.Join(dir, "later"))
	must(t, a.Check())
	_, err = a.Transport.Open(t.Context())
	equal(t, errors.Is(err, os.ErrNotExist) && fieldOf(err) == "", true)
}
