package cli

import (
	"fmt"

	"github.com/spf13/cobra"
)

func versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  rejectArguments,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return printText(cmd, fmt.Appendf(nil, "%s version %s\n", cmd.Root().DisplayName(), cmd.Root().Version), nil)
		},
	}
}
