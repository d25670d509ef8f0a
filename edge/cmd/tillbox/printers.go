package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/tillbox/tillbox/edge/internal/spool"
	"github.com/tillbox/tillbox/shared/cli"
	"github.com/tillbox/tillbox/shared/menu"
)

func (f *folder) printers() *cobra.Command {
	return cli.Group("printers", "Set up and test printers", f.printersList(), f.printersAdd(), f.printersTest(), f.printersRemove())
}

func (f *folder) printerSetup(ctx context.Context) (setup spool.PrinterSetup, err error) {
	err = f.call(ctx, "GET /v1/printers/setup", nil, &setup)
	return setup, err
}

// inForce returns the printer that a slot has in this run, or else the zero one.
func inForce(setup spool.PrinterSetup, slot spool.PrinterSlot) spool.StationPrinter {
	for _, p := range setup.Printers {
		if p.Station == menu.StationName(slot.Station) && p.Backup == slot.Backup && p.Source != "unused" {
			return p
		}
	}
	return spool.StationPrinter{}
}

func (f *folder) printersList() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "List each station's printers, and the USB and serial devices of this machine", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			setup, err := f.printerSetup(cmd.Context())
			if err != nil {
				return err
			}
			for _, problem := range setup.Problems {
				cmd.PrintErrln(problem)
			}
			out := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
			listPrinters(out, setup.Printers)
			fmt.Fprintln(out)
			listFound(out, setup.Found)
			return out.Flush()
		},
	}
}

var sourceNotes = map[string]string{"flag": " (from --printer)", "unused": " (not used in this run)"}

// listPrinters puts the station last, since a Chinese name would throw the columns after it out of line.
func listPrinters(out io.Writer, printers []spool.StationPrinter) {
	if len(printers) == 0 {
		fmt.Fprintln(out, "No station has a printer. Give one with: tillbox printers add STATION URL")
		return
	}
	fmt.Fprintln(out, "URL\tPROFILE\tSTATE\tSTATION")
	for _, p := range printers {
		notes := sourceNotes[p.Source]
		if p.Backup {
			notes = " (backup)" + notes
		}
		if p.Detail != "" {
			notes += ": " + p.Detail
		}
		fmt.Fprintf(out, "%s\t%s\t%s\t%s%s\n", p.URL, cmp.Or(p.Profile, "-"), cmp.Or(string(p.State), "-"), p.Station, notes)
	}
}

func listFound(out io.Writer, found []spool.FoundDevice) {
	if len(found) == 0 {
		fmt.Fprintln(out, "No USB printer or serial port was found.")
		return
	}
	fmt.Fprintln(out, "FOUND\tSUGGESTED PROFILE\tNAME\tUSED BY")
	for _, d := range found {
		fmt.Fprintf(out, "%s\t%s\t%s\t%s\n", d.URL, d.Profile, cmp.Or(d.Name, "-"), cmp.Or(strings.Join(d.Stations, ", "), "-"))
	}
}

func (f *folder) printersAdd() *cobra.Command {
	var a spool.PrinterAssignment
	cmd := &cobra.Command{
		Use: "add STATION URL", Short: "Give a station a printer, in place of the one that it has", Args: cobra.ExactArgs(2),
		Example: "  tillbox printers add kitchen tcp://192.168.1.50:9100\n" +
			"  tillbox printers add receipt 'usb://0416:5011?profile=generic-58'\n" +
			"  tillbox printers add kitchen 'serial:///dev/ttyS0?baud=19200&flow=xonxoff' --backup",
		RunE: func(cmd *cobra.Command, args []string) error {
			a.Station, a.URL = args[0], args[1]
			before, err := f.printerSetup(cmd.Context())
			if err != nil {
				return err
			}
			if err := f.call(cmd.Context(), "POST /v1/printers", a, &a); err != nil {
				return err
			}
			if !slices.Contains(before.Stations, a.Station) {
				cmd.PrintErrf("Warning: no menu item uses the station %q, so nothing prints there until one does or a till is bound to it. The stations are: %s\n",
					a.Station, strings.Join(before.Stations, ", "))
			}
			result := fmt.Sprintf("The %s of %s is %s", role(a.Backup), a.Station, a.URL)
			if p := inForce(before, spool.PrinterSlot{Station: a.Station, Backup: a.Backup}); p.Source == "flag" {
				result = fmt.Sprintf("Stored %s for %s. %s", a.URL, a.Station, overridden(p))
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result)
			return err
		},
	}
	cmd.Flags().BoolVar(&a.Backup, "backup", false, "use it only while the station's own printer cannot print")
	return cmd
}

func (f *folder) printersTest() *cobra.Command {
	var slot spool.PrinterSlot
	cmd := &cobra.Command{
		Use: "test STATION", Short: "Print a test page", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			slot.Station = args[0]
			setup, err := f.printerSetup(cmd.Context())
			if err != nil {
				return err
			}
			if p := inForce(setup, slot); p.URL != "" {
				fmt.Fprintf(cmd.OutOrStdout(), "Testing %s%s\n", p.URL, sourceNotes[p.Source])
			}
			var test spool.PrinterTest
			if err := f.call(cmd.Context(), "POST /v1/printers/tests", slot, &test); err != nil {
				return err
			}
			why := strings.TrimSuffix(strings.ReplaceAll(string(test.State), "_", " ")+": "+test.Detail, ": ")
			result := "The printer confirmed the test page."
			switch test.Outcome {
			case spool.Confirmed:
			case spool.Sent:
				result = "The printer took the test page, but does not confirm what it prints."
			case spool.Unknown:
				return fmt.Errorf("the test page may not have printed; the printer's state is %s", why)
			default:
				return fmt.Errorf("the test page did not print; the printer's state is %s", why)
			}
			if !test.Answers {
				result += "\nIt does not tell its status, so no alarm can say that it is out of paper."
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result+"\nCheck the width, the Chinese and the cut. If one is wrong, add it again with another profile=.")
			return err
		},
	}
	cmd.Flags().BoolVar(&slot.Backup, "backup", false, "test the station's backup printer")
	return cmd
}

func (f *folder) printersRemove() *cobra.Command {
	var backup bool
	cmd := &cobra.Command{
		Use: "remove STATION", Short: "Take away a station's printer, and its backup", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			query := url.Values{"station": {args[0]}, "backup": {strconv.FormatBool(backup)}}
			if err := f.call(cmd.Context(), "DELETE /v1/printers?"+query.Encode(), nil, nil); err != nil {
				return err
			}
			setup, err := f.printerSetup(cmd.Context())
			if err != nil {
				return err
			}
			result := fmt.Sprintf("Removed the %s of %s.", role(backup), args[0])
			if p := inForce(setup, spool.PrinterSlot{Station: args[0], Backup: backup}); p.Source == "flag" {
				result = fmt.Sprintf("Removed the stored printer of %s. %s", args[0], overridden(p))
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), result)
			return err
		},
	}
	cmd.Flags().BoolVar(&backup, "backup", false, "take away only the backup")
	return cmd
}

func overridden(by spool.StationPrinter) string {
	return fmt.Sprintf("Until the box is started without its --printer flag, %s still prints at %s", by.Station, by.URL)
}

func role(backup bool) string {
	if backup {
		return "backup printer"
	}
	return "printer"
}
