package cli

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/run"
)

func valuesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "values [flags] --chart CHART [-f FILE]... | (--in-place | --diff) FILE|DIR ...",
		Short: "Place a Helm chart through its own values",
		Long: `values finds by trial the values that make a chart render what a rewrite would give,
and prints the last -f file with them, or new values if there is none. A pipe is
never printed. A comment marks what was written, and --profile original takes it back.

Given a repository, it does that for each Flux HelmRelease, Argo CD Application and
k3s HelmChart, in the file and the field where its values are.

It runs your helm, renders the answer again, and names each workload that no value
reaches. It prints nothing of a render, and uses the network only with --pull.`,
		Example: `  set-placement values --profile k0s --chart ./chart -f values.yaml --in-place
  set-placement values --profile k0s --pull --in-place .
  set-placement values --config placement.yaml --pull --chart vendor/driver --chart-version 1.2.0`,
	}
	var request run.ValuesRequest
	o := newOptions(cmd)
	cmd.Flags().StringVar(&request.Chart, "chart", "", "the `CHART`: a folder or an archive, or with --pull whatever helm can fetch")
	cmd.Flags().StringArrayVarP(&request.Files, "values", "f", nil, "a `FILE` of your values; repeatable; the last that is no pipe is edited")
	cmd.Flags().StringVar(&request.Release, "release", "", "the `NAME` of the release (default \"release\")")
	cmd.Flags().StringVar(&request.Version, "chart-version", "", "with --pull, the `VERSION` to fetch")
	cmd.Flags().BoolVar(&o.Write, "in-place", false, "write the last -f file, or the releases' files")
	o.addDiffFlags("the values")
	o.addRunFlags()
	o.hideSettings("reversible", "embedded")
	o.addChartFlags()
	o.addExcludeFlag()
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		if err := cmp.Or(o.validate(), o.guardReportFile(slices.Concat(paths, request.Files))); err != nil {
			return err
		}
		o.Paths = paths
		request.Manifests = o.Manifests
		request.Delivery = o.Delivery
		result, err := run.Values(envOf(cmd), request)
		return o.deliver(result, err, nil)
	}
	return cmd
}
