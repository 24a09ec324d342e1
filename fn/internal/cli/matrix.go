package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/run"
)

func matrixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix [flags] [FILE|DIR ...]",
		Short: "Show on which distributions a bundle runs as it is published",
		Long: `matrix judges a bundle, as it is, on the sample clusters of every distribution.
It prints a row for each, with what fails there and a profile that was run and mends it.

With a profile it rewrites the bundle first, and judges that one output on them all.
It exits with 1 if a pod would not run on one of them, or a workload could not be judged.`,
		Example: `  set-placement matrix deploy/
  set-placement matrix --on kind,k0s,eks -o markdown deploy/
  set-placement matrix --profile portable deploy/`,
	}
	cmd.Flags().SortFlags = false
	o := newOptions(cmd)
	on := cmd.Flags().StringSlice("on", nil, "keep to the distributions with these `NAMES`, separated by commas")
	cmd.Flags().StringVarP(&o.format, "output", "o", "table", "the `FORMAT`: table or markdown")
	o.addConfigFlag()
	o.addSettings()
	complete(cmd, "on", run.Distributions)
	complete(cmd, "output", func() []string { return []string{"markdown", "table"} })
	o.addChartFlags()
	o.runOnManifests(func() error {
		format := report.MatrixFormats()[o.format]
		if format == nil {
			return fmt.Errorf("--output: want table or markdown, found %q", o.format)
		}
		result, table, err := run.Matrix(envOf(cmd), run.MatrixRequest{Manifests: o.Manifests, On: *on})
		table.Terminal = terminal(cmd.OutOrStdout())
		return o.deliver(result, err, func() error { return format.Write(cmd.OutOrStdout(), table) })
	})
	return cmd
}
