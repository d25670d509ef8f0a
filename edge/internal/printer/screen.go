package printer

import (
	"context"
	"errors"
	"net/url"
)

const screenURL = "screen:"

// OnScreen reports whether the printer has no paper, so that whoever sends to it should show what was sent.
func (p Printer) OnScreen() bool { return p.URL == screenURL }

// screen has no wire, so it is always in reach and takes everything.
type screen struct{}

func parseScreen(u *url.URL) (Printer, error) {
	if u.Opaque+u.Host+u.Path != "" {
		return Printer{}, errors.New("address: an on-screen printer has none")
	}
	return Printer{URL: screenURL, Transport: screen{}}, nil
}

func (s screen) Open(context.Context) (Link, error) { return s, nil }

func (screen) Send(_ context.Context, data []byte, _ func() bool) (int, error) { return len(data), nil }

func (screen) Close() error { return nil }
