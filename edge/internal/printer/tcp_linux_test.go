package printer

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"testing"
	"time"
)

// connect returns both ends of a link.
func connect(t *testing.T, stall time.Duration) (Link, *net.TCPConn) {
	t.Helper()
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	link, err := tcp{listener.Addr().String(), stall}.Open(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = link.Close() })
	device, err := listener.AcceptTCP()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = device.Close() })
	return link, device
}

func always() bool { return true }

func never() bool { return false }

// large is more than the printer's kernel takes in unread.
var large = bytes.Repeat([]byte("ticket \n"), 64<<10)

func TestStatusBytesDoNotCutATransferShort(t *testing.T) {
	link, device := connect(t, stallTimeout)
	received := make(chan []byte)
	go func() {
		_, _ = device.Write([]byte{0x14, 0, 0, 0})
		time.Sleep(2 * hurriedCloseTimeout) // Long enough for a sender that trusts its write to have closed.
		data, _ := io.ReadAll(device)
		_ = device.Close()
		received <- data
	}()
	n, err := link.Send(t.Context(), large, always)
	_ = link.Close()
	if data := <-received; err != nil || n != len(large) || !bytes.Equal(data, large) {
		t.Errorf("sent %d bytes with %v, and %d of %d arrived", n, err, len(data), len(large))
	}
}

func TestAPrinterNeedNotClose(t *testing.T) {
	link, device := connect(t, stallTimeout)
	if _, err := link.Send(t.Context(), []byte("ticket"), always); err != nil {
		t.Fatal(err)
	}
	_ = link.Close()
	if data, err := io.ReadAll(device); err != nil || string(data) != "ticket" {
		t.Errorf("received %q, %v", data, err)
	}
}

func TestAPrinterThatHangsUpIsNoticed(t *testing.T) {
	t.Run("before the first byte", func(t *testing.T) {
		link, device := connect(t, stallTimeout)
		_ = device.Close()
		if _, err := link.Send(t.Context(), []byte("ticket"), never); err == nil {
			t.Error("the transfer counted as whole")
		}
	})
	t.Run("with bytes unread", func(t *testing.T) {
		link, device := connect(t, stallTimeout)
		go func() {
			_, _ = device.Read(make([]byte, 3))
			_ = device.Close()
		}()
		if n, err := link.Send(t.Context(), []byte("ticket"), never); n != len("ticket") || err == nil {
			t.Errorf("got %d, %v", n, err)
		}
	})
}

func TestAStalledTransferIsDroppedForGood(t *testing.T) {
	link, device := connect(t, 50*time.Millisecond)
	n, err := link.Send(t.Context(), large, always)
	if n == 0 || err == nil {
		t.Fatalf("got %d, %v", n, err)
	}
	if data, err := io.ReadAll(device); err == nil || len(data) >= n {
		t.Errorf("%d of %d bytes still arrived, and then %v", len(data), n, err)
	}
}

func TestSendEndsWithItsContext(t *testing.T) {
	link, device := connect(t, time.Hour)
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		_, _ = device.Read(make([]byte, 1))
		cancel()
	}()
	if _, err := link.Send(ctx, large, always); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
