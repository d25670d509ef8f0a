package rig_test

import (
	"errors"
	"io"
	"net"
	"os"
	"strings"
	"testing"

	"github.com/tillbox/tillbox/test/rig"
)

func TestRelayPassesNothingWhileCut(t *testing.T) {
	printer := startPrinter(t)
	relay := must(rig.StartRelay(strings.TrimPrefix(printer.URL(), "tcp://")))(t)
	t.Cleanup(relay.Close)

	live := dial(t, relay.Addr())
	must(io.WriteString(live, "before"+cut))(t)
	waitTickets(t, printer, 1)

	relay.Cut()
	if !relay.IsCut() {
		t.Error("IsCut is false after Cut")
	}
	for name, conn := range map[string]net.Conn{"live": live, "new": dial(t, relay.Addr())} {
		_, _ = io.WriteString(conn, "during"+cut) // may already be refused
		if _, err := conn.Read(make([]byte, 1)); errors.Is(err, os.ErrDeadlineExceeded) {
			t.Errorf("the %s connection stayed open", name)
		}
	}

	relay.Restore()
	must(io.WriteString(dial(t, relay.Addr()), "after"+cut))(t)
	waitTickets(t, printer, 2)
	if got, want := string(printer.Received()), "before"+cut+"after"+cut; got != want {
		t.Errorf("received %q, want %q", got, want)
	}
}
