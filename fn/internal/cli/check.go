package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/run"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "check [flags] [FILE|DIR ...]",
		SuggestFor: []string{"validate", "lint", "verify"},
		Short:      "Say whether manifests would start, and on which nodes",
		Long: `check shows on which nodes each workload may run, and how many of its replicas fit.

It asks the real cluster if you give --live or --nodes, and else the profile's sample clusters.
With a profile it shows before and after; without one, the manifests as they are.

A directory stands for what it builds: each kustomization, with its Flux and Argo CD releases.
Without --config, its settings are in .set-placement.yaml at the root of its repository.

It ends by saying what it did not check, and exits with 1 if pods would stay Pending.`,
		Example: `  set-placement check --live driver.yaml
  set-placement check --profile k0s driver.yaml
  kustomize build . | set-placement check --live -o json
  set-placement check --live --fix --config placement.yaml driver.yaml
  set-placement check --config placement.yaml --exclude 'testdata' -o github .
  set-placement check --pull --since origin/main -o markdown .`,
	}
	o := newOptions(cmd)
	o.addFormatFlag()
	o.addPeakFlag()
	var request run.CheckRequest
	cmd.Flags().BoolVar(&request.Fix, "fix", false, "write the safe fixes into the file of --config, and report as on a new run")
	o.addDiffFlags("writing the fixes of --fix")
	cmd.Flags().StringVar(&request.Since, "since", "", "report only what is new since the branch, tag or commit `REF`")
	o.addChartFlags()
	o.addRunFlags()
	o.hideSettings("reversible")
	o.runOnManifests(func() error {
		if err := report.CheckFormat(o.format); err != nil {
			return o.deliver(run.Result{}, err, nil)
		}
		if cmd.Flags().Changed("since") && request.Since == "" {
			return o.deliver(run.Result{}, errors.New("--since: want a branch, a tag or a commit, found nothing"), nil)
		}
		if request.Fix && o.Diff && cmd.Flags().Changed("output") {
			return o.deliver(run.Result{}, errors.New("--output: --diff prints a diff, and no report; give only one of them"), nil)
		}
		request.Manifests = o.Manifests
		request.Diff = o.Diff
		result, verdict, err := run.Check(envOf(cmd), request)
		if err != nil && o.format == "markdown" { // an empty comment would leave an earlier pass standing
			err = errors.Join(err, report.OfError(err).Write(cmd.OutOrStdout(), o.format, o.style()))
		}
		if request.Diff {
			return o.deliver(result, err, nil)
		}
		return o.deliver(result, err, func() error { return verdict.Write(cmd.OutOrStdout(), o.format, o.style()) })
	})
	return cmd
}
