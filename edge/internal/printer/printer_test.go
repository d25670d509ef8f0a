package printer

import (
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
)

// patience only keeps a failing test from hanging.
const patience = 30 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

func fieldOf(err error) string {
	if bad, ok := errors.AsType[*FieldError](err); ok {
		return bad.Field
	}
	return ""
}

func TestAURLHasOneSpelling(t *testing.T) {
	for _, c := range []struct{ text, device, url string }{
		{" tcp://printer.test:9100", "tcp://printer.test:9100", "tcp://printer.test:9100"},
		{"TCP://Printer.test:09100/?profile=generic-58", "tcp://printer.test:9100", "tcp://printer.test:9100?profile=generic-58"},
		{"tcp://[::1]:9100", "tcp://[::1]:9100", "tcp://[::1]:9100"},
		{"serial:///dev//ttyS0", "serial:///dev/ttyS0", "serial:///dev/ttyS0?baud=9600"},
		{"serial:///dev/ttyS0?profile=a&flow=rtscts&baud=38400", "serial:///dev/ttyS0", "serial:///dev/ttyS0?baud=38400&flow=rtscts&profile=a"},
		{"usb://04B8:0E15", "usb://04b8:0e15", "usb://04b8:0e15"},
		{"usb://0416:5011?profile=a&serial=A+%261", "usb://0416:5011?serial=A+%261", "usb://0416:5011?serial=A+%261&profile=a"},
		{"usb://0416:5011/?port=1-1.2", "usb://0416:5011?port=1-1.2", "usb://0416:5011?port=1-1.2"},
		{"screen:?profile=generic-58", "screen:", "screen:?profile=generic-58"},
	} {
		a, err := Parse(c.text)
		must(t, err)
		equal(t, []string{a.Device, a.String()}, []string{c.device, c.url})
		again, err := Parse(a.String())
		equal(t, again == a && err == nil, true)
	}
}

func TestABadURLNamesTheField(t *testing.T) {
	for text, field := range map[string]string{
		"":                                  "scheme",
		"screen":                            "scheme",
		"http://printer.test:9100":          "scheme",
		"192.0.2.1:9100":                    "scheme",
		"tcp://:9100":                       "host",
		"tcp:printer.test:9100":             "host",
		"tcp://me@printer.test:9100":        "host",
		"tcp://printer.test":                "port",
		"tcp://printer.test:0":              "port",
		"tcp://printer.test:65536":          "port",
		"tcp://printer.test:raw":            "port",
		"tcp://printer.test:9100/queue":     "path",
		"tcp://printer.test:9100?baud=9600": "baud",
		"serial://dev/ttyS0":                "path",
		"serial:COM1":                       "path",
		"serial:///dev/ttyS0?baud=9601":     "baud",
		"serial:///dev/ttyS0?baud=fast":     "baud",
		"serial:///dev/ttyS0?flow=yes":      "flow",
		"usb://04b8":                        "VID:PID",
		"usb://4b8:e15":                     "VID:PID",
		"usb://04b8:0e15?port=../..":        "port",
		"usb://04b8:0e15?serial=":           "serial",
		"screen:kitchen":                    "address",
		"screen:profile=generic-58":         "address",
		"screen:?profile=a&profile=b":       "profile",
		"screen:?profile=%zz":               "options",
	} {
		if _, err := Parse(text); fieldOf(err) != field {
			t.Errorf("%q: got %v, want an error about the %s", text, err, field)
		}
	}
}
