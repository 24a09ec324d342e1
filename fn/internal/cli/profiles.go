package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/run"
)

func profilesCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "profiles [NAME]",
		Short: "List the profiles, or show one with its sample clusters",
		Args:  cobra.MaximumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return config.Choices("profile"), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, names []string) error {
			text, err := run.Profiles(names)
			return printText(cmd, text, err)
		},
	}
}
