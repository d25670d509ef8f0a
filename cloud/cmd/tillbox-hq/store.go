package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tillbox/tillbox/cloud/internal/fleet"
	"github.com/tillbox/tillbox/shared/cli"
)

func (s *storage) store() *cobra.Command {
	var store fleet.NewStore
	add := &cobra.Command{
		Use: "add NAME", Short: "Add a store, and print the code with which its box joins", Args: cobra.ExactArgs(1),
		Long: "Add a store, and print the code with which its box joins. The code works once, within 7 days.\n" +
			"For a store that exists, this prints a fresh code and voids the old one. If a box has joined as that store, only\n" +
			"that box can use the code, unless you give --replace.",
		RunE: func(cmd *cobra.Command, args []string) error {
			store.Name = args[0]
			var invitation fleet.Invitation
			if err := s.call(cmd.Context(), "POST /v1/stores", store, &invitation); err != nil {
				return err
			}
			if invitation.Reserved {
				cmd.PrintErrf("%q has a box already, and only that one can use this code. For another, add --replace.\n", store.Name)
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), invitation.Code)
			return err
		},
	}
	requiredFlag(add, &store.Tenant, "tenant", "the `name` of the chain, which its first store creates")
	requiredFlag(add, &store.URL, "url", "the `URL` at which the store's box will reach HQ")
	add.Flags().BoolVar(&store.Replace, "replace", false, "let the code put another box, or one that lost its box.key, in the place of the store's own")
	return cli.Group("store", "Manage stores", add)
}
