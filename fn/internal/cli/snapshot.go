package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/kubectl"
	"placement.fn/set-placement/fn/internal/run"
	"placement.fn/set-placement/fn/internal/tree"
)

func snapshotCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "snapshot [flags]",
		Short: "Print what a cluster has, for --nodes",
		Long: `snapshot reads a cluster with your kubectl, and prints what decides where pods run:
nodes, pods, their controllers, storage, quotas and disruption budgets.

It keeps names, labels, placement and figures. It keeps no env, arguments, images
or unrelated annotations, and never reads a Secret or a ConfigMap.

A kind that the cluster lacks, or that you may not list, is left out and named on stderr.`,
		Example: `  set-placement snapshot --context prod > prod.json
  set-placement check --nodes prod.json driver.yaml`,
		Args: rejectArguments,
	}
	var access kubectl.Access
	addAccessFlags(cmd, &access, "")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		snapshot, err := run.Snapshot(envOf(cmd), access)
		if err != nil {
			return err
		}
		if _, err := io.Copy(cmd.OutOrStdout(), snapshot); err != nil {
			return fmt.Errorf("stdout: %w", tree.WithoutPath(err))
		}
		return nil
	}
	return cmd
}
