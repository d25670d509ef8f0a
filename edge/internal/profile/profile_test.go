package profile_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tillbox/tillbox/edge/internal/profile"
)

// named is what every file needs, on three lines.
const named = "vendor = 'V'\nmodel = 'M'\nsource = 'S'\n"

// child is a sound file of four lines.
const child = named + "inherits = 'generic-80'\n"

func load(t *testing.T, files map[string]string) (*profile.Library, []error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return profile.Load(dir)
}

func find(t *testing.T, l *profile.Library, name string) *profile.Profile {
	t.Helper()
	p, err := l.Find(name)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestBuiltInProfiles(t *testing.T) {
	l, faults := profile.Load(filepath.Join(t.TempDir(), "absent"))
	if len(faults) > 0 || len(l.All()) < 15 {
		t.Fatalf("%d profiles, and faults %v", len(l.All()), faults)
	}
	for vendor := range strings.FieldsSeq("Xprinter Gprinter Rongta HPRT Sunmi Zjiang Epson Bixolon Citizen Star") {
		if !slices.ContainsFunc(l.All(), func(p *profile.Profile) bool { return p.Vendor == vendor }) {
			t.Errorf("no profile is for %s", vendor)
		}
	}
	manual, err := os.ReadFile("../../../docs/profiles.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, p := range l.All() {
		if !strings.Contains(string(manual), "`"+p.Name+"`") {
			t.Errorf("docs/profiles.md does not list %s", p.Name)
		}
	}
	if p := find(t, l, ""); p.Name != "generic-80" || p.Columns != 48 || !p.Chinese {
		t.Errorf("the default is %+v", p)
	}
	if _, err := l.Find("generic-81"); err == nil || !strings.Contains(err.Error(), "generic-58, ") ||
		!strings.Contains(err.Error(), "generic-81.toml in firmware-profiles/") {
		t.Errorf("an unknown name gets %v", err)
	}
}

func TestInheritance(t *testing.T) {
	l, faults := load(t, map[string]string{
		"parent.toml": "\ufeff" + named + "inherits = 'generic-58'\ntried = true\nusb = ['1234:5678']\nbuzzer = '1B 42 01 01'\n" +
			"[[quirks]]\nkey = 'buzzer'\nsymptom = 'Loud'\norigin = 'Here'",
		"heir.toml":       named + "inherits = 'parent'\nchinese = false\nbad_band_multiple = 0\nbuzzer = '07'",
		"generic-80.toml": child + "columns = 42",
		"._parent.toml":   "\x00",
		"notes.txt":       "not a profile",
	})
	if len(faults) > 0 {
		t.Fatal(faults)
	}
	want := &profile.Profile{
		Name: "heir", Identity: profile.Identity{Inherits: "parent", Vendor: "V", Model: "M", Source: "S"},
		Language: "escpos", Dots: 384, Columns: 32, FeedLines: 4, Drawer: true, Buzzer: []byte{7},
		Status: "poll", Proof: "buffer", BandRows: 128, Quirks: []profile.Quirk{},
	}
	if diff := cmp.Diff(want, find(t, l, "heir")); diff != "" {
		t.Error(diff)
	}
	if p := find(t, l, "parent"); len(p.Quirks) != 2 || string(p.Buzzer) != "\x1bB\x01\x01" || !p.Chinese || !p.Tried {
		t.Errorf("the parent is %+v", p)
	}
	if p := find(t, l, ""); p.Columns != 42 || p.Dots != 576 {
		t.Errorf("the amended default is %+v", p)
	}
	if p := find(t, l, "gprinter-zh-380"); p.Columns != 48 {
		t.Errorf("a store's file changed a built-in heir to %d columns", p.Columns)
	}
}

func TestABadFileIsNamedWithItsFieldAndLine(t *testing.T) {
	const label = named + "inherits = 'generic-label-40x30'\n"
	for _, c := range []struct{ text, want string }{
		{child + "colums = 42", ":5: colums: is not a key"},
		{child + "name = 'x'", ":5: name: is not a key"},
		{label + "[label]\n\nwidth = 40", ":7: label.width: is not a key"},
		{child + "dots = 'wide'", ":5: dots: has the wrong kind"},
		{child + "dots = ", ":5: "},
		{child + "dots = 384\ndots = 384", ":6: dots: "},
		{child + "dots = 0", ":5: dots: is 0"},
		{child + "dots = 570", ":5: dots: must be a multiple of 8"},
		{child + "# Wide\ncolumns = 200", ":6: columns: is 200"},
		{child + "dots = 256", ": columns: is 48, and must be from 16 to 32"},
		{child + "band_rows = 1040", ":5: band_rows: is 1040"},
		{child + "bad_band_multiple = 1", ":5: bad_band_multiple: "},
		{child + "language = 'zpl'", `:5: language: is "zpl"`},
		{child + "status = 'asb'", ":5: status: "},
		{child + "proof = 'etb'", `:5: proof: is "etb"`},
		{child + "buzzer = 'beep'", ":5: buzzer: must be bytes in hex"},
		{child + "buzzer = '1B 70 00 19 FA'", ":5: buzzer: would open the drawer"},
		{child + "buzzer = '10 14 01 00 01'", ":5: buzzer: would open the drawer"},
		{named + "inherits = 'star-tsp650ii'\nbuzzer = '07'", ":5: buzzer: would open the drawer"},
		{named + "inherits = 'star-tsp650ii'\nbuzzer = '1A'", ":5: buzzer: would open the drawer"},
		{named + "inherits = 'star-tsp650ii'\nbuzzer = '1C'", ":5: buzzer: would open the drawer"},
		{child + "usb = ['04B8']", ":5: usb: "},
		{child + "device_names = ['-']", ":5: device_names: "},
		{child + "[[quirks]]\nsymptom = 'x'", ":5: quirks: "},
		{child + "[label]\ngap_mm = 2", ":5: label: is only for tspl"},
		{label + "label.width_mm = 30", ":5: label.width_mm: is 30"},
		{label + "drawer = true", ":5: drawer: "},
		{named + "inherits = 'star-tsp650ii'\nchinese = true", ": cp1252: must be 0"},
		{named + "inherits = 'nothing'", `:4: inherits: "nothing" is not a profile`},
		{named + "inherits = 'bad'", ":4: inherits: goes in a circle"},
		{"inherits = 'generic-80'\nvendor = 'V'\nmodel = 'M'", ": source: is needed"},
		{named, ": language: "},
	} {
		l, faults := load(t, map[string]string{"bad.toml": c.text, "good.toml": child})
		_, err := l.Find("bad")
		if len(faults) != 1 || !errors.Is(err, faults[0]) || !strings.Contains(err.Error(), "bad.toml"+c.want) {
			t.Errorf("%q\ngot %v and %v, want %q", c.text, faults, err, c.want)
		}
		find(t, l, "good")
	}
}

func TestACircleIsRefused(t *testing.T) {
	_, faults := load(t, map[string]string{
		"a.toml": named + "inherits = 'b'", "b.toml": named + "inherits = 'a'", "c.toml": named + "inherits = 'a'",
	})
	for _, fault := range faults {
		if !strings.Contains(fault.Error(), "inherits: goes in a circle: a, b, a") {
			t.Error(fault)
		}
	}
	if len(faults) != 3 {
		t.Errorf("faults = %v", faults)
	}
}

func TestABadOverrideSpoilsNothingElse(t *testing.T) {
	l, _ := load(t, map[string]string{"generic-80.toml": "dots = ["})
	if p, err := l.Find("generic-80"); err == nil {
		t.Errorf("the store's file was passed over in silence, for %+v", p)
	}
	find(t, l, "generic-58")
	if p := l.Suggest(0, 0, ""); p.Columns != 48 {
		t.Errorf("suggested %+v", p)
	}
}

func TestSuggest(t *testing.T) {
	l, _ := profile.Load("")
	for _, c := range []struct {
		vid, pid uint16
		id, want string
	}{
		{0x1234, 0x5678, "", "generic-80"},
		{0x1234, 0x5678, "\x00\x00junk;MDL", "generic-80"},
		{0x04b8, 0x0e15, "", "epson-tm-t20ii"},
		{0x04b8, 0x0202, "", "epson-tm-t88v"},
		{0x04b8, 0x0202, "MFG:EPSON;CMD:ESC/POS;MDL:TM-T20III;", "epson-tm-t20iii"},
		{0x04b8, 0x0202, "MANUFACTURER:EPSON; MODEL:tm t20ii", "epson-tm-t20ii"},
		{0x0416, 0x5011, "MDL:POS58 Printer;", "zjiang-pos-5890"},
		{0x0416, 0x5011, "MDL:POS-80;", "zjiang-pos-8360"},
		{0x1504, 0x0abc, "", "bixolon-srp-350iii"},
		{0x0519, 0x0049, "", "star-mc-print2"},
		{0x0519, 0x0abc, "", "star-tsp650ii"},
	} {
		if got := l.Suggest(c.vid, c.pid, c.id).Name; got != c.want {
			t.Errorf("%04x:%04x %q gets %s, want %s", c.vid, c.pid, c.id, got, c.want)
		}
	}
}
