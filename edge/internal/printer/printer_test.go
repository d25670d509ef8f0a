package printer

import (
	"strings"
	"testing"
)

func TestParse(t *testing.T) {
	for _, c := range []struct {
		text, url string
		columns   int
	}{
		{"tcp://printer.test:9100", "tcp://printer.test:9100", 48},
		{"TCP://Printer.test:09100/?profile=generic-58", "tcp://printer.test:9100", 32},
		{"tcp://[::1]:9100?profile=generic-80", "tcp://[::1]:9100", 48},
		{"screen:", "screen:", 48},
		{"screen:?profile=generic-58", "screen:", 32},
	} {
		p, err := Parse(c.text)
		if err != nil || p.URL != c.url || p.Profile.Columns != c.columns || p.OnScreen() != (c.url == "screen:") {
			t.Errorf("%s: got %+v, %v", c.text, p, err)
		}
	}
}

func TestParseNamesTheField(t *testing.T) {
	for text, field := range map[string]string{
		"":                                  "scheme",
		"screen":                            "scheme",
		"http://printer.test:9100":          "scheme",
		"192.0.2.1:9100":                    "scheme",
		"tcp://:9100":                       "host",
		"tcp:printer.test:9100":             "host",
		"tcp://printer.test":                "port",
		"tcp://printer.test:0":              "port",
		"tcp://printer.test:65536":          "port",
		"tcp://printer.test:raw":            "URL: invalid port",
		"tcp://me@printer.test:9100":        "user",
		"tcp://printer.test:9100/queue":     "path",
		"tcp://printer.test:9100?baud=9600": "baud",
		"screen:kitchen":                    "address",
		"screen:profile=generic-58":         "address",
		"screen:?profile=generic-99":        "profile",
		"screen:?profile=a&profile=b":       "profile",
		"screen:?profile=%zz":               "options",
	} {
		if _, err := Parse(text); err == nil || !strings.HasPrefix(err.Error(), field) {
			t.Errorf("%q: got %v, want an error about the %s", text, err, field)
		}
	}
}
