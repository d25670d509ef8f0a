package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tillbox/tillbox/edge/internal/access"
)

func (f *folder) token() *cobra.Command {
	var request access.TokenRequest
	cmd := &cobra.Command{
		Use: "token", Short: "Print a new manager token for the API", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var admitted access.Admitted
			if err := f.call(cmd.Context(), "POST /v1/tokens", request, &admitted); err != nil {
				return err
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), admitted.Token)
			return err
		},
	}
	cmd.Flags().StringVar(&request.Name, "name", "API", "what the back office calls the token")
	return cmd
}
