// Package printer knows what a printer's URL means, and how to get bytes there.
package printer

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
)

// Printer is a device: the way to it, and the model that it is.
type Printer struct {
	// URL is the device's address in one spelling, and without the profile, so that equal devices compare equal.
	URL       string
	Profile   Profile
	Transport Transport
}

// Transport is a way to reach a printer.
type Transport interface {
	// Open gives up within seconds. It sends nothing, so it is always safe to try again.
	Open(ctx context.Context) (Link, error)
}

// Link carries one transfer.
type Link interface {
	// Send returns nil once the printer has taken all of data, which is no proof that it printed.
	// After an error, the first n bytes may have printed, and the rest have not.
	//
	// Some printers never say that they are done. Send listens for less long while hurry reports true.
	Send(ctx context.Context, data []byte, hurry func() bool) (n int, err error)
	Close() error
}

var schemes = map[string]func(*url.URL) (Printer, error){"tcp": parseTCP, "screen": parseScreen}

// Parse reads a printer's URL, and does no I/O. An error begins with the field that is wrong.
func Parse(text string) (p Printer, err error) {
	// The scheme comes first, since url.Parse has nothing helpful to say about a bare HOST:PORT.
	scheme, _, _ := strings.Cut(text, ":")
	parse := schemes[strings.ToLower(scheme)]
	if parse == nil || scheme == text {
		return Printer{}, fmt.Errorf("scheme: write %q or %q", "tcp://HOST:PORT", screenURL)
	}
	u, err := url.Parse(text)
	if err != nil {
		return Printer{}, fmt.Errorf("URL: %w", errors.Unwrap(err))
	}
	if p, err = parse(u); err != nil {
		return Printer{}, err
	}
	p.Profile, err = parseOptions(u.RawQuery)
	return p, err
}

func parseOptions(query string) (Profile, error) {
	options, err := url.ParseQuery(query)
	if err != nil {
		return Profile{}, fmt.Errorf("options: %w", err)
	}
	for name, values := range options {
		if name != "profile" {
			return Profile{}, fmt.Errorf("%s: there is no such option; there is only profile", name)
		}
		if len(values) > 1 {
			return Profile{}, fmt.Errorf("%s: give it once", name)
		}
	}
	return findProfile(cmp.Or(options.Get("profile"), defaultProfile))
}
