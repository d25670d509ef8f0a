package rig_test

import (
	"context"
	"io"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/tillbox/tillbox/test/rig"
)

const cut = "\x1dVB\x03"

func dial(t *testing.T, addr string) net.Conn {
	t.Helper()
	conn := must(new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(addr, "tcp://")))(t)
	t.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(time.Now().Add(10 * time.Second))
	return conn
}

func startPrinter(t *testing.T) *rig.Printer {
	t.Helper()
	printer := must(rig.StartPrinter())(t)
	t.Cleanup(printer.Close)
	return printer
}

func waitTickets(t *testing.T, printer *rig.Printer, n int) []rig.Ticket {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 10*time.Second)
	defer cancel()
	return must(printer.WaitTickets(ctx, n))(t)
}

func TestPrinterCutsTicketsHoweverTheyArrive(t *testing.T) {
	printer := startPrinter(t)
	conn := dial(t, printer.URL())

	must(io.WriteString(conn, "one"+cut+"two"+cut+"three"+cut[:3]))(t)
	if n := len(waitTickets(t, printer, 2)); n != 2 {
		t.Fatalf("%d tickets before the third cut is whole, want 2", n)
	}
	beforeLastByte := time.Now()
	must(io.WriteString(conn, cut[3:]))(t)
	waitTickets(t, printer, 3)
	must(io.WriteString(dial(t, printer.URL()), "four"+cut))(t)

	tickets := waitTickets(t, printer, 4)
	var all string
	for i, text := range []string{"one", "two", "three", "four"} {
		all += text + cut
		if got := string(tickets[i].Bytes); got != text+cut {
			t.Errorf("ticket %d = %q, want %q", i, got, text+cut)
		}
	}
	if tickets[2].At.Before(beforeLastByte) {
		t.Error("a ticket was timed before its last byte")
	}
	if got := string(printer.Received()); got != all {
		t.Errorf("received %q, want %q", got, all)
	}
}
