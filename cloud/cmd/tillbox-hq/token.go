package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tillbox/tillbox/cloud/internal/access"
)

func (s *storage) token() *cobra.Command {
	var holder access.Me
	cmd := &cobra.Command{
		Use: "token", Short: "Print a new token for one chain's screens and API", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var issued access.Token
			if err := s.call(cmd.Context(), "POST /v1/tokens", holder, &issued); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), issued.Token)
			return err
		},
	}
	requiredFlag(cmd, &holder.Tenant, "tenant", "the `name` of the chain")
	return cmd
}
