package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/run"
)

func matrixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix [flags] [FILE|DIR ...]",
		Short: "Show on which distributions a bundle runs as it is published",
		Long: `matrix judges a bundle, as it is, on the sample clusters of every distribution.
It prints a line for each, with what fails there and a profile that was run and mends it.

With a profile it rewrites the bundle first, and judges that one output on them all.
It exits with 1 if a pod would not run on one of them, or a workload could not be judged.`,
		Example: `  set-placement matrix deploy/
  set-placement matrix --on kind,k0s,eks -o markdown deploy/
  set-placement matrix --profile portable deploy/`,
	}
	o := newOptions(cmd)
	on := cmd.Flags().StringSlice("on", nil, "keep to the distributions with these `NAMES`, separated by commas")
	o.addFormatFlag()
	o.addSettings()
	o.hideSettings("reversible")
	complete(cmd, "on", run.Distributions)
	o.addChartFlags()
	o.runOnManifests(func() error {
		if err := report.CheckFormat(o.format); err != nil {
			return err
		}
		request := run.MatrixRequest{Manifests: o.Manifests, On: *on, IsDetailed: report.NeedsDetailedMatrix(o.format)}
		result, table, err := run.Matrix(envOf(cmd), request)
		return o.deliver(result, err, func() error { return table.Write(cmd.OutOrStdout(), o.format, o.style()) })
	})
	return cmd
}
