package cli

import (
	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/run"
)

func whatIfCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "what-if (--live | --nodes DUMP) (NODE... | -l SELECTOR | --each LABEL) CHANGE...",
		Short: "Say what a drain, a node that fails, a taint or a label would break",
		Long: `what-if makes a change to some nodes on a copy of the cluster, lets the controllers
and the scheduler act, and reports only what is new.

It changes nothing, and exits with 1 if a pod would be Pending, stranded or lost,
or if the drain would never end.`,
		Example: `  set-placement what-if --live worker-3 --drain
  set-placement what-if --live --each topology.kubernetes.io/zone --down
  set-placement what-if --live -l pool=db --taint db=true:NoExecute --label tier-`,
	}
	var w run.WhatIfRequest
	cmd.Flags().StringVarP(&w.Selector, "selector", "l", "", "change the nodes that match `SELECTOR`")
	cmd.Flags().StringVar(&w.Each, "each", "", "change the nodes of each value of `LABEL` in turn, always from the same start")
	cmd.Flags().BoolVar(&w.Drain, "drain", false, "cordon the nodes, and evict their pods within the disruption budgets")
	cmd.Flags().BoolVar(&w.Down, "down", false, "let the nodes stop answering, and stay in the cluster")
	cmd.Flags().BoolVar(&w.Lose, "lose", false, "delete the nodes with their pods")
	cmd.Flags().StringArrayVar(&w.Taints, "taint", nil, "add a `TAINT` as key[=value]:effect, or remove one as key- or key:effect-; repeatable")
	cmd.Flags().StringArrayVar(&w.Labels, "label", nil, "set a `LABEL` as key=value, or remove one as key-; repeatable")
	o := addQuestionFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		if err := report.CheckFormat(o.format); err != nil {
			return err
		}
		w.Sources = o.Sources
		w.Names = names
		result, verdict, err := run.WhatIf(envOf(cmd), w)
		return o.deliver(result, err, func() error { return verdict.Write(cmd.OutOrStdout(), o.format, o.style()) })
	}
	return cmd
}
