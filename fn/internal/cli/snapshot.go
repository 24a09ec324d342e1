package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/process"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/fn/internal/source"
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
		Args: cobra.NoArgs,
	}
	context := cmd.Flags().String("context", "", "the `NAME` of kubectl's context, if not the current one")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		snapshot, err := takeSnapshot(cmd, *context)
		if err != nil {
			return err
		}
		if _, err := io.Copy(cmd.OutOrStdout(), snapshot.Reader()); err != nil {
			return fmt.Errorf("stdout: %w", repository.WithoutPath(err))
		}
		return nil
	}
	return cmd
}

// takeSnapshot reads the cluster, and names on stderr what it has left out.
func takeSnapshot(cmd *cobra.Command, context string) (*source.Snapshot, error) {
	stderr := cmd.ErrOrStderr()
	kubectl := source.Kubectl{Scope: process.ScopeOf(cmd.Context()), Context: context}
	progress := progressOn(stderr)
	if terminal(stderr) != nil {
		kubectl.Stderr = stderr
	}
	if stdin, isFile := cmd.InOrStdin().(*os.File); isFile && terminal(stdin) != nil {
		kubectl.Stdin = stdin
	}
	snapshot, err := source.Take(cmd.Context(), kubectl, func(p source.Progress) {
		progress.show(fmt.Sprintf("Reading the cluster: kinds %d/%d, objects %d", p.Kinds, p.AllKinds, p.Objects))
	})
	progress.erase()
	if err != nil {
		return nil, err
	}
	if len(snapshot.Forbidden) > 0 {
		fmt.Fprintf(stderr, "Left out, since you may not list them across the cluster: %s.\n", strings.Join(snapshot.Forbidden, ", "))
	}
	if len(snapshot.Absent) > 0 {
		fmt.Fprintf(stderr, "Left out, since the cluster has no such kind: %s.\n", strings.Join(snapshot.Absent, ", "))
	}
	return snapshot, nil
}
