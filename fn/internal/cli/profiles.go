package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/transformers/profile"
)

func profilesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "profiles [NAME]",
		Short: "List the profiles, or show one with its sample clusters",
		Args:  cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return profile.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			if len(names) == 1 {
				_, details, err := profile.Describe(names[0])
				if err != nil {
					return err
				}
				return write(cmd.OutOrStdout(), details)
			}
			var list []byte
			for _, name := range profile.Names() {
				summary, _, err := profile.Describe(name)
				if err != nil {
					return err
				}
				list = fmt.Appendf(list, "%-26s %s\n", name, summary)
			}
			return write(cmd.OutOrStdout(), list)
		},
	}
}
