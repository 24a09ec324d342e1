package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/run"
)

func placeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "place [flags] (--in-place | --diff [--exit-code]) [DIR ...]",
		Short: "Edit a repository, so that each cluster deploys its rewrite",
		Long: `place edits the manifests, patches and Helm values of a repository, so that Flux,
Argo CD or kustomize deploys placed workloads with no function. Each cluster takes
its settings from .set-placement.yaml. DIR is the current directory by default.

It builds everything again before it writes a file. A comment marks what was
written, and --profile original takes it back. It uses the network only with --pull.`,
		Example: `  set-placement place --pull --in-place .
  set-placement place --pull --diff --exit-code .
  set-placement place --profile original --in-place clusters/prod`,
	}
	o := newOptions(cmd)
	cmd.Flags().BoolVar(&o.Write, "in-place", false, "write the files")
	o.addDiffFlags("writing the files")
	o.addRunFlags()
	o.hideSettings("reversible", "embedded")
	o.addChartFlags()
	o.addFilenameFlag()
	o.addExcludeFlag()
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		paths, err := o.pathsWith(args)
		if err != nil {
			return err
		}
		if len(paths) == 0 {
			paths = []string{"."}
		}
		if err := cmp.Or(o.validate(), o.guardReportFile(paths)); err != nil {
			return err
		}
		o.Paths = paths
		result, err := run.Place(envOf(cmd), run.PlaceRequest{Manifests: o.Manifests, Delivery: o.Delivery})
		return o.deliver(result, err, nil)
	}
	return cmd
}
