package cli

import (
	"fmt"
	"os"
	"os/exec"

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
group of nodes gets a commented rule.

The config names the image. With --exec it names this executable, so that no image
is needed: by its name if it is on PATH, and else by its full path.`,
		Example: `  set-placement init --exec --profile k0s > placement.yaml
  set-placement init --live > placement.yaml`,
		Args: cobra.NoArgs,
	}
	o := addSettingFlags(cmd)
	namesExecutable := cmd.Flags().Bool("exec", false, "name this executable, and not the image")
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
		executable := ""
		if *namesExecutable {
			if executable, err = ownPath(); err != nil {
				return fmt.Errorf("--exec: %w", err)
			}
		}
		return write(cmd.OutOrStdout(), []byte(loader.Write(p, executable)))
	}
	return cmd
}

// ownPath returns how a host can start this program. The bare name also holds on other machines, so it comes first.
func ownPath() (string, error) {
	const name = "set-placement"
	path, err := os.Executable()
	if err != nil {
		return "", err
	}
	if found, err := exec.LookPath(name); err == nil && isSameFile(found, path) {
		return name, nil
	}
	return path, nil
}

func isSameFile(a, b string) bool {
	first, firstErr := os.Stat(a)
	second, secondErr := os.Stat(b)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
