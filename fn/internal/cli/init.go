package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/run"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init [flags] [DIR ...]",
		Short: "Print a config, or refresh the nodes of a config",
		Long: `init prints a config with the settings that you give as flags.

With --live or --nodes it also describes the cluster, so that a function with no
network can check against it. The profile then defaults to auto, and each tainted
group of nodes gets a commented rule.

The config names the image. With --exec it names this executable, so that no image
is needed: by its name if it is on PATH, and else by its full path.

With --config it prints that file, with the nodes that the cluster has now.

Given a directory, or in a Git repository that deploys to several clusters, it prints
a start for .set-placement.yaml: one SetPlacement for each destination.`,
		Example: `  set-placement init --exec --profile k0s > placement.yaml
  set-placement init --live > placement.yaml
  set-placement init --live --config placement.yaml > new.yaml`,
	}
	o := newOptions(cmd)
	o.addSettings()
	o.addClusterFlags()
	namesExecutable := cmd.Flags().Bool("exec", false, "name this executable, and not the image")
	cmd.MarkFlagsMutuallyExclusive("config", "exec")
	cmd.RunE = func(_ *cobra.Command, dirs []string) error {
		if o.Config != "" && len(dirs) == 0 {
			text, err := run.RefreshConfig(envOf(cmd), o.Sources)
			return printText(cmd, text, err)
		}
		text, err := run.Init(envOf(cmd), run.InitRequest{Sources: o.Sources, Dirs: dirs, NamesExecutable: *namesExecutable})
		return printText(cmd, text, err)
	}
	return cmd
}
