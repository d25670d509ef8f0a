package broker

import (
	"fmt"
	"log/slog"
	"strings"
)

// logger passes the server's words to HQ's log, and turns what would end a process into the end of a node.
type logger struct {
	log  *slog.Logger
	fail func(error)
}

func (l logger) Fatalf(format string, args ...any) { l.fail(fmt.Errorf(format, args...)) }

func (l logger) Errorf(format string, args ...any) {
	l.log.Warn("broker", "message", fmt.Sprintf(format, args...))
}

func (l logger) Warnf(format string, args ...any) {
	// That listener is on loopback, behind HQ's own TLS.
	if !strings.HasPrefix(format, "Websocket not configured with TLS") {
		l.Errorf(format, args...)
	}
}

func (logger) Noticef(string, ...any) {}
func (logger) Debugf(string, ...any)  {}
func (logger) Tracef(string, ...any)  {}
