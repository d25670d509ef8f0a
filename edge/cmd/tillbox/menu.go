package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tillbox/tillbox/edge/internal/catalog"
	"github.com/tillbox/tillbox/shared/cli"
	"github.com/tillbox/tillbox/shared/menufile"
)

func (f *folder) menu() *cobra.Command {
	return cli.Group("menu", "Work on the menu", f.menuImport())
}

func (f *folder) menuImport() *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use: "import FILE", Short: "Add and update items from a CSV file", Args: cobra.ExactArgs(1),
		Long: "Add and update items by code, all or none.\n\n" +
			"Columns: code, name, price; optional: name_en, category, category_en, station, tax.\n" +
			"A price is in major units (38.50) and tax is a percentage.",
		RunE: func(cmd *cobra.Command, args []string) error {
			data, err := cli.ReadFile(args[0], menufile.MaxBytes)
			if err != nil {
				return err
			}
			var result catalog.Imported
			if err := f.call(cmd.Context(), fmt.Sprint("POST /v1/menu/imports?dry_run=", dryRun), data, &result); err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			if len(result.IgnoredColumns) > 0 {
				cmd.PrintErrf("Ignored the columns: %s\n", strings.Join(result.IgnoredColumns, ", "))
			}
			if dryRun {
				cmd.PrintErrln("This was a dry run, and changed nothing.")
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "%d added, %d updated, %d unchanged\n", result.Added, result.Updated, result.Unchanged)
			return err
		},
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "check the file, and change nothing")
	return cmd
}
