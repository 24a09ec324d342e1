package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/fn/internal/run"
)

func whatIfCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:        "what-if (--live | --nodes FILE) (NODE... | -l SELECTOR | --each LABEL) CHANGE...",
		SuggestFor: []string{"drain", "taint", "label"},
		Short:      "Say what a change to some nodes would break, or which nodes can go",
		Long: `what-if makes a change to some nodes on a copy of the cluster, lets the controllers
and the scheduler act, and reports only what is new. With --add or --replace, --label,
--taint and --allocatable describe the new nodes.

It changes nothing, and exits with 1 if a pod would be Pending, stranded or lost,
or if the drain would never end.`,
		Example: `  set-placement what-if --live worker-3 --drain
  set-placement what-if --live -l pool=apps --replace --surge 2
  set-placement what-if --live -l pool=old --drain --add 3 --allocatable cpu=8 --label pool=new
  set-placement what-if --live -l pool=apps --shrink
  set-placement what-if --live --each topology.kubernetes.io/zone --down
  set-placement what-if --live -l pool=db --taint db=true:NoExecute --label tier-`,
	}
	var request run.WhatIfRequest
	cmd.Flags().SortFlags = false
	cmd.Flags().StringVarP(&request.Selector, "selector", "l", "", "change the nodes that match `SELECTOR`")
	cmd.Flags().StringVar(&request.Each, "each", "", "change the nodes of each value of `LABEL` in turn, always from the same start")
	cmd.Flags().BoolVar(&request.Drain, "drain", false, "cordon the nodes, and evict their pods within the disruption budgets")
	cmd.Flags().BoolVar(&request.Down, "down", false, "let the nodes stop answering, and stay in the cluster")
	cmd.Flags().BoolVar(&request.Lose, "lose", false, "delete the nodes with their pods")
	cmd.Flags().BoolVar(&request.Replace, "replace", false, "drain and delete the nodes in turn, and let a new node join for each")
	surge := cmd.Flags().Int("surge", 1, "with --replace, let `N` new nodes join before the first drain")
	add := cmd.Flags().Int("add", 0, "let `N` new nodes join, each like the next of the nodes")
	cmd.Flags().BoolVar(&request.Shrink, "shrink", false, "name as many of the nodes as can be drained together with nothing broken")
	cmd.Flags().StringToStringVar(&request.Allocatable, "allocatable", nil, "give the new nodes other `RESOURCES`, as in cpu=8,memory=32Gi")
	cmd.Flags().Lookup("allocatable").DefValue = "" // or the help says "(default [])"
	cmd.Flags().StringArrayVar(&request.Taints, "taint", nil,
		"add a `TAINT` as key[=value]:effect, or remove one as key- or key:effect-; repeatable")
	cmd.Flags().StringArrayVar(&request.Labels, "label", nil, "set a `LABEL` as key=value, or remove one as key-; repeatable")
	o := newClusterOptions(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		if err := report.CheckFormat(o.format); err != nil {
			return err
		}
		request.Sources = o.Sources
		for _, name := range names {
			request.Names = append(request.Names, nodeName(name))
		}
		if cmd.Flags().Changed("surge") {
			request.Surge = surge
		}
		if cmd.Flags().Changed("add") {
			request.Add = add
		}
		result, verdict, err := run.WhatIf(envOf(cmd), request)
		verdict.Fails = result.Fails()
		return o.deliver(result, err, func() error { return verdict.Write(cmd.OutOrStdout(), o.format, o.style()) })
	}
	return cmd
}

// nodeName takes a node as kubectl does: by its name, or as `kubectl get nodes -o name` prints it.
func nodeName(arg string) string {
	if kind, name, hasKind := strings.Cut(arg, "/"); hasKind && (kind == "node" || kind == "nodes" || kind == "no") {
		return name
	}
	return arg
}
