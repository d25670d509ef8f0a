package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tillbox/tillbox/test/rig"
)

// TestPrinters tries the real binary, which its parts share because it is slow to link.
func TestPrinters(t *testing.T) {
	program, err := rig.Build(t.Context(), t.TempDir(), rig.Box)
	printingMust(t, err)
	for name, test := range map[string]func(*testing.T, *rig.PrintingStore){
		"commands work with and without the daemon": testPrinterCommands,
		"commands say what is in force":             testCommandsSayWhatIsInForce,
		"a bad flag or profile stops no sale":       testBadPrintersStopNoSale,
		"a thousand tickets through faults":         testAThousandTickets,
	} {
		t.Run(name, func(t *testing.T) {
			store, err := rig.NewPrintingStore(t.Context(), program, t.TempDir())
			printingMust(t, err)
			t.Cleanup(store.Close)
			test(t, store)
		})
	}
}

func printingMust(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startThermal(t *testing.T) (*rig.Thermal, string) {
	t.Helper()
	printer := rig.NewThermal()
	url, stop, err := printer.Listen()
	printingMust(t, err)
	t.Cleanup(stop)
	return printer, url
}

func testPrinterCommands(t *testing.T, store *rig.PrintingStore) {
	// says runs a command, whose result or else whose error must hold want.
	says := func(succeeds bool, want string, args ...string) {
		t.Helper()
		out, err := store.Run(t.Context(), append([]string{"printers"}, args...)...)
		if succeeds != (err == nil) || !strings.Contains(fmt.Sprint(out, err), want) {
			t.Fatalf("%q: got %q and %v, want %q", args, out, err, want)
		}
	}
	commands := func() {
		printer, url := startThermal(t)
		says(true, "No station has a printer", "list")
		says(false, "port: ", "add", "面档", "tcp://printer.test")
		says(false, "profile: ", "add", "面档", url+"?profile=generic-99")
		says(true, "The printer of 面档 is "+url, "add", "面档", url+"?profile=generic-58")
		says(true, "The backup printer of 面档 is screen:", "add", "面档", "screen:", "--backup")
		says(true, "面档 (backup)", "list")
		says(true, "confirmed", "test", "面档")
		if paper := printer.Paper(); len(paper) != 1 || !strings.Contains(fmt.Sprint(paper), " <"+strings.Repeat("=", 30)+"> ") {
			t.Errorf("the printer printed %+v", paper)
		}
		printer.Set(rig.Faults{CoverOpen: true})
		says(false, "did not print; the printer's state is cover open", "test", "面档")
		says(true, "Removed", "remove", "面档")
		says(false, "has no printer", "test", "面档")
	}
	commands()
	printingMust(t, store.Start(t.Context()))
	commands()
	printingMust(t, store.Process.Stop())
}

func testCommandsSayWhatIsInForce(t *testing.T, store *rig.PrintingStore) {
	_, url := startThermal(t)
	printingMust(t, store.Start(t.Context(), "--printer", "kitchen="+url))
	for _, c := range []struct{ command, says, warns string }{
		{"add kitchen screen:", "kitchen still prints at " + url, ""},
		{"test kitchen", "Testing " + url + " (from --printer)", ""},
		{"remove kitchen", "kitchen still prints at " + url, ""},
		{"add receipt screen:", "The printer of receipt is screen:", ""},
		{"add kitchn screen:", "The printer of kitchn is screen:", `no menu item uses the station "kitchn"`},
	} {
		stdout, stderr, err := store.Transcript(t.Context(), strings.Fields("printers "+c.command)...)
		if err != nil || !strings.Contains(stdout, c.says) || !strings.Contains(stderr, c.warns) || c.warns == "" && stderr != "" {
			t.Errorf("%s: got %q, %q and %v, want %q and %q", c.command, stdout, stderr, err, c.says, c.warns)
		}
	}
	printingMust(t, store.Process.Stop())
}

func writeOwnProfile(t *testing.T, store *rig.PrintingStore, text string) {
	t.Helper()
	profiles := filepath.Join(store.Dir(), "firmware-profiles")
	printingMust(t, os.Mkdir(profiles, 0o700))
	printingMust(t, os.WriteFile(filepath.Join(profiles, "own.toml"), []byte(text), 0o600))
}

func testBadPrintersStopNoSale(t *testing.T, store *rig.PrintingStore) {
	writeOwnProfile(t, store, "colums = 32\n")
	printingMust(t, store.Start(t.Context(), "--printer", "kitchen=carrier-pigeon://roof", "--printer", "receipt=screen:?profile=own"))
	printingMust(t, store.Sell(t.Context(), "A1", 1))
	status, err := store.Await(t.Context(), "kitchen misconfigured 1", "receipt misconfigured 1")
	printingMust(t, err)
	printingMust(t, store.Process.Stop())
	for _, fault := range []string{"scheme: ", "own.toml:1: colums: "} {
		if !strings.Contains(fmt.Sprint(status), fault) || !strings.Contains(store.Process.Output(), fault) {
			t.Errorf("%q is not in both the alarms, %v, and the log:\n%s", fault, status, store.Process.Output())
		}
	}
}
