// Package printer knows what a printer's URL means, and how to get bytes there and back.
package printer

import (
	"context"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"
)

// Transport is a way to reach a printer.
type Transport interface {
	// Open sends nothing, so it is always safe to try again.
	Open(ctx context.Context) (Link, error)
}

// Link is an open way to a printer, for one goroutine. No call blocks for longer than it is told to, so a link needs
// no goroutine of its own. After an error it is good only for closing.
type Link interface {
	// Write takes as much of data as there is room for, which may be nothing.
	Write(data []byte) (n int, err error)
	// Read returns what the printer says within wait, which may be nothing. It may return early.
	Read(buf []byte, wait time.Duration) (n int, err error)
	// Undelivered is how many of the bytes that Write took may not have reached the printer yet.
	Undelivered() (n int, err error)
	// Close discards those bytes. Delivered later, they would print twice or open the drawer for a stranger.
	Close() error
}

// SharedLink is a link that other programs may be waiting for, so it is held only while there is something to say.
type SharedLink interface {
	Link
	// CloseWrite says that there is no more. Read returns io.EOF once the printer has taken it all and hung up.
	CloseWrite() error
}

// Address is a printer's URL, understood.
type Address struct {
	// Device is the same for all the URLs that name one device, whatever their options.
	Device string
	// Profile is empty if the URL names none.
	Profile string
	// Transport is nil for an on-screen printer. Transports can be compared.
	Transport Transport

	// settings are the options that say how to speak to the device, as a query.
	settings string
}

const screenURL = "screen:"

// OnScreen reports whether the printer has no paper, so that whoever prints on it should show what was printed.
func (a Address) OnScreen() bool { return a.Device == screenURL }

// String returns the URL in its one spelling.
func (a Address) String() string {
	text := withQuery(a.Device, a.settings)
	if a.Profile != "" {
		text = withQuery(text, "profile="+url.QueryEscape(a.Profile))
	}
	return text
}

// Check looks for what Parse cannot see: that the URL names something which is there, and is no printer.
func (a Address) Check() error {
	if s, ok := a.Transport.(serial); ok {
		return s.check()
	}
	return nil
}

func withQuery(text, query string) string {
	switch {
	case query == "":
		return text
	case strings.Contains(text, "?"):
		return text + "&" + query
	default:
		return text + "?" + query
	}
}

// FieldError is what is wrong with one part of a printer's description.
type FieldError struct{ Field, Problem string }

func (e *FieldError) Error() string { return e.Field + ": " + e.Problem }

// Invalid returns a [*FieldError].
func Invalid(field, format string, args ...any) error {
	return &FieldError{field, fmt.Sprintf(format, args...)}
}

// schemes holds the parser of what follows each scheme's colon, and the options that it takes besides the profile.
var schemes = map[string]struct {
	parse   func(place string, options url.Values) (Address, error)
	options []string
}{
	"tcp":    {parseTCP, nil},
	"serial": {parseSerial, []string{"baud", "flow"}},
	"usb":    {parseUSB, []string{"serial", "port"}},
	"screen": {parseScreen, nil},
}

// Parse reads a printer's URL, and does no I/O. Its error is a [*FieldError].
func Parse(text string) (Address, error) {
	// url.Parse would take the product in usb://VID:PID for a bad port.
	text, query, _ := strings.Cut(strings.TrimSpace(text), "?")
	name, place, found := strings.Cut(text, ":")
	scheme, known := schemes[strings.ToLower(name)]
	if !found || !known {
		return Address{}, Invalid("scheme", "write tcp://HOST:PORT, serial:///dev/ttyS0?baud=9600, usb://VID:PID or screen:")
	}
	options, err := parseOptions(query, append([]string{"profile"}, scheme.options...))
	if err != nil {
		return Address{}, err
	}
	a, err := scheme.parse(place, options)
	a.Profile = options.Get("profile")
	return a, err
}

func parseOptions(query string, allowed []string) (url.Values, error) {
	options, err := url.ParseQuery(query)
	if err != nil {
		return nil, Invalid("options", "%v", err)
	}
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if !slices.Contains(allowed, name) {
			return nil, Invalid(name, "there is no such option; use %s", strings.Join(allowed, ", "))
		}
		if len(options[name]) > 1 || options.Get(name) == "" {
			return nil, Invalid(name, "give it one value")
		}
	}
	return options, nil
}

func parseScreen(place string, _ url.Values) (Address, error) {
	if strings.Trim(place, "/") != "" {
		return Address{}, Invalid("address", "an on-screen printer has none")
	}
	return Address{Device: screenURL}, nil
}
