package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/run"
)

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit (--live | --nodes FILE) [-n NAMESPACE | -A]",
		Short: "Say why each pod is Pending, and what would not come back",
		Long: `audit looks at a cluster as it is, and needs no manifest. It gives the cause of
each Pending or missing pod, and names each workload that runs now but would stay
Pending if its pods were made again.

It changes nothing, and exits with 1 if a pod is Pending or stranded.`,
		Example: `  set-placement audit --live
  set-placement audit --nodes snapshot.json -n shop -o json`,
		Args: rejectArguments,
	}
	cmd.Flags().SortFlags = false
	namespace := cmd.Flags().StringP("namespace", "n", "", "report only on the workloads of the namespace `NAME`")
	allNamespaces := cmd.Flags().BoolP("all-namespaces", "A", false, "report on every namespace, even with --namespace; it is the default")
	o := newClusterOptions(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := report.CheckFormat(o.format); err != nil {
			return err
		}
		if *allNamespaces {
			*namespace = ""
		}
		result, verdict, err := run.Audit(envOf(cmd), o.Sources, *namespace)
		verdict.Fails = result.Fails()
		return o.deliver(result, err, func() error { return verdict.Write(cmd.OutOrStdout(), o.format, o.style()) })
	}
	return cmd
}
