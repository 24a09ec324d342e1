package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/config"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [flags]",
		Short: "Print a config for kustomize and kpt",
		Long: `init prints a config with the settings that you give as flags.

With --live or --nodes it also describes the cluster, so that a function with no
network can check against it. The profile then defaults to auto, and each tainted
group of nodes gets a commented rule.`,
		Example: `  set-placement init --profile k0s > placement.yaml
  set-placement init --live > placement.yaml`,
		Args: cobra.NoArgs,
	}
	o := addSettingFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := o.guardStdin(); err != nil {
			return err
		}
		var loader config.Loader
		loader.Settings.Operators = true
		if o.givesCluster() {
			loader.Settings.Profile = "auto"
		}
		o.loadSettings(&loader)
		p, err := loader.Plan()
		if err != nil {
			return err
		}
		return write(cmd.OutOrStdout(), []byte(loader.Write(p)))
	}
	return cmd
}
