package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tillbox/tillbox/edge"
)

func (f *folder) verify() *cobra.Command {
	return &cobra.Command{
		Use: "verify", Short: "Check that the storage and the journal are sound", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			v, err := edge.Verify(cmd.Context(), f.path)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Sound: %d journal entries, %d orders.\n", v.Entries, v.Orders)
			return err
		},
	}
}
