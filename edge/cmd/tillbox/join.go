package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tillbox/tillbox/edge/internal/uplink"
)

func (f *folder) join() *cobra.Command {
	return &cobra.Command{
		Use: "join CODE", Short: "Join a chain, with a code from `tillbox-hq store add`", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			var status uplink.Status
			if err := f.call(cmd.Context(), "POST /v1/link", map[string]string{"code": args[0]}, &status); err != nil {
				return err
			}
			result := fmt.Sprintf("Joined %s as %s.", status.URL, status.Store)
			if status.State == "joining" {
				result = fmt.Sprintf("%s cannot be reached now. The box will join by itself when it can.", status.URL)
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), result)
			return err
		},
	}
}
