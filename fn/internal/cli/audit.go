package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/config"
	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/profile"
)

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit (--live | --nodes DUMP) [-n NAMESPACE]",
		Short: "Say why each pod is Pending, and what would not come back",
		Long: `audit looks at a cluster as it is, and needs no manifest. It gives the cause of
each Pending or missing pod, and names each workload that runs now but would stay
Pending if its pods were made again.

It changes nothing, and exits with 1 if a pod is Pending or stranded.`,
		Example: `  set-placement audit --live
  set-placement audit --nodes snapshot.json -n shop -o json`,
		Args: cobra.NoArgs,
	}
	namespace := cmd.Flags().StringP("namespace", "n", "", "report only on the workloads of the namespace `NAME`")
	q := addQuestionFlags(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		return q.answer(func(p *plan.Plan) (diagnose.ClusterReport, error) {
			answer := diagnose.Audit(p, *namespace)
			if *namespace != "" && len(answer.Trials[0].Workloads) == 0 {
				return answer, fmt.Errorf("--namespace: the cluster has no workload in %q", *namespace)
			}
			return answer, nil
		})
	}
	return cmd
}

// A question is one about a cluster that runs.
type question struct {
	*options
	output string
}

func addQuestionFlags(cmd *cobra.Command) *question {
	cmd.Flags().SortFlags = false
	q := &question{options: &options{cmd: cmd}}
	q.addClusterFlags()
	q.settings = config.AddFlags(cmd.Flags(), "strict", "accept")
	complete(cmd, "accept", func() []string { return config.Choices("accept") })
	addOutputFlag(cmd, &q.output)
	cmd.Flags().BoolVarP(&q.verbose, "verbose", "v", false, "also show info findings")
	return q
}

// answer reads the cluster, asks, and prints what comes back.
func (q *question) answer(ask func(p *plan.Plan) (diagnose.ClusterReport, error)) error {
	if err := cmp.Or(checkOutput(q.output), q.guardStdin()); err != nil {
		return err
	}
	var loader config.Loader
	loader.Settings.Profile = profile.None
	q.loadSettings(&loader)
	p, err := loader.Plan()
	switch {
	case err != nil:
		return err
	case p.Real == nil:
		return errors.New("there is no cluster to look at: give --live, or --nodes with a snapshot")
	case !p.Real.Given.Has(cluster.KindPod):
		return errors.New("the cluster's pods are not given: use --live, or give --nodes what `set-placement snapshot` prints")
	}
	answer, err := ask(p)
	if err != nil {
		return err
	}
	run := report.Run{
		Report: answer.Report, Verbose: q.verbose, Version: q.cmd.Root().Version,
		Home: repository.Name(cmp.Or(cmp.Or(q.dumps()...), "cluster")), Terminal: terminal(q.cmd.OutOrStdout()),
	}
	if err := report.ClusterFormats(answer)[q.output].Write(q.cmd.OutOrStdout(), run); err != nil {
		return fmt.Errorf("stdout: %w", repository.WithoutPath(err))
	}
	fails := func(f diagnose.Finding) bool {
		return f.WillNotSchedule() || loader.Settings.Strict && f.Severity != diagnose.Info
	}
	if slices.ContainsFunc(answer.Findings, fails) {
		return statusFindings
	}
	return nil
}
