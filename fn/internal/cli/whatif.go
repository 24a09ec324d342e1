package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/labels"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
)

type whatIf struct {
	selector, each string
	drain, lose    bool
	taints, labels []string
}

func whatIfCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "what-if (--live | --nodes DUMP) (NODE... | -l SELECTOR | --each LABEL) CHANGE...",
		Short: "Say what a drain, a lost node, a taint or a label would break",
		Long: `what-if makes a change to some nodes on a copy of the cluster, lets the controllers
and the scheduler act, and reports only what is new.

It changes nothing, and exits with 1 if a pod would be Pending, stranded or lost,
or if the drain would never end.`,
		Example: `  set-placement what-if --live worker-3 --drain
  set-placement what-if --live --each topology.kubernetes.io/zone --lose
  set-placement what-if --live -l pool=db --taint db=true:NoExecute --label tier-`,
	}
	var w whatIf
	cmd.Flags().StringVarP(&w.selector, "selector", "l", "", "change the nodes that match `SELECTOR`")
	cmd.Flags().StringVar(&w.each, "each", "", "change the nodes of each value of `LABEL` in turn, always from the same start")
	cmd.Flags().BoolVar(&w.drain, "drain", false, "cordon the nodes, and evict their pods within the disruption budgets")
	cmd.Flags().BoolVar(&w.lose, "lose", false, "remove the nodes with their pods")
	cmd.Flags().StringArrayVar(&w.taints, "taint", nil, "add a `TAINT` as key[=value]:effect, or remove one as key- or key:effect-; repeatable")
	cmd.Flags().StringArrayVar(&w.labels, "label", nil, "set a `LABEL` as key=value, or remove one as key-; repeatable")
	q := addQuestionFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, names []string) error {
		change, changeErr := w.change()
		selector, selectorErr := w.nodeSelector(names)
		if err := errors.Join(changeErr, selectorErr); err != nil {
			return err
		}
		return q.answer(func(p *plan.Plan) (diagnose.ClusterReport, error) {
			nodes, err := selectNodes(p.Real, names, selector)
			if err == nil {
				err = checkRemovals(change, nodes)
			}
			if err != nil {
				return diagnose.ClusterReport{}, err
			}
			if w.each == "" {
				return diagnose.WhatIf(p, change, nodeNames(nodes)), nil
			}
			sets := setsByLabel(nodes, w.each)
			if len(sets) == 0 {
				return diagnose.ClusterReport{}, fmt.Errorf("--each: no node that is selected has the label %q", w.each)
			}
			return diagnose.WhatIfEach(p, change, w.each, sets), nil
		})
	}
	return cmd
}

func (w whatIf) change() (simulation.Change, error) {
	change := simulation.Change{Drain: w.drain, Lose: w.lose, SetLabels: map[string]string{}}
	var errs []error
	switch edits := len(w.taints) + len(w.labels); {
	case !w.drain && !w.lose && edits == 0:
		errs = append(errs, errors.New("there is no change to try: give --drain, --lose, --taint or --label"))
	case w.lose && (w.drain || edits > 0):
		errs = append(errs, errors.New("--lose: a node that is gone takes no other change"))
	}
	for _, text := range w.taints {
		rest, removes := strings.CutSuffix(text, "-")
		taint, err := placement.ParseTaint(rest)
		switch {
		case err != nil || !removes && taint.Effect == "":
			errs = append(errs, fmt.Errorf("--taint: want key[=value]:effect or key-, with the effect NoSchedule, PreferNoSchedule or NoExecute; found %q", text))
		case removes:
			change.RemoveTaints = append(change.RemoveTaints, taint.Taint)
		default:
			change.AddTaints = append(change.AddTaints, taint.Taint)
		}
	}
	for _, text := range w.labels {
		key, value, sets := strings.Cut(text, "=")
		removed, removes := strings.CutSuffix(text, "-")
		switch {
		case sets && len(content.IsLabelKey(key))+len(content.IsLabelValue(value)) == 0:
			change.SetLabels[key] = value
		case removes && len(content.IsLabelKey(removed)) == 0:
			change.RemoveLabels = append(change.RemoveLabels, removed)
		default:
			errs = append(errs, fmt.Errorf("--label: want a valid label as key=value or key-, found %q", text))
		}
	}
	for _, key := range change.RemoveLabels {
		if _, isSet := change.SetLabels[key]; isSet {
			errs = append(errs, fmt.Errorf("--label: %q is both set and removed", key))
		}
	}
	return change, errors.Join(errs...)
}

func (w whatIf) nodeSelector(names []string) (labels.Selector, error) {
	switch {
	case len(names) > 0 && w.selector != "":
		return nil, errors.New("give the nodes by their names or by --selector, and not both")
	case len(names) == 0 && w.selector == "" && w.each == "":
		return nil, errors.New("there are no nodes to change: give their names, --selector or --each")
	}
	selector, err := labels.Parse(w.selector)
	if err != nil {
		return nil, fmt.Errorf("--selector: %w", err)
	}
	return selector, nil
}

// selectNodes returns those that match the selector, and have one of the names if there are any.
func selectNodes(c *cluster.Cluster, names []string, selector labels.Selector) ([]cluster.Node, error) {
	nodes := slices.DeleteFunc(slices.Clone(c.Nodes), func(node cluster.Node) bool {
		return node.IsTemplate || !selector.Matches(labels.Set(node.Labels)) || len(names) > 0 && !slices.Contains(names, node.Name)
	})
	var errs []error
	for _, name := range names {
		if !slices.ContainsFunc(nodes, func(node cluster.Node) bool { return node.Name == name }) {
			errs = append(errs, fmt.Errorf("the cluster has no node %q", name))
		}
	}
	if len(nodes)+len(errs) == 0 {
		return nil, fmt.Errorf("--selector: %q matches no node", selector)
	}
	return nodes, errors.Join(errs...)
}

// checkRemovals fails if all that the change does is to remove what no node has, which is likely a misspelling.
func checkRemovals(change simulation.Change, nodes []cluster.Node) error {
	if change.Drain || change.Lose || len(change.AddTaints)+len(change.SetLabels) > 0 || slices.ContainsFunc(nodes, change.Alters) {
		return nil
	}
	return errors.New("none of those nodes has a taint or a label that is to be removed")
}

func nodeNames(nodes []cluster.Node) []string {
	names := make([]string, len(nodes))
	for i, node := range nodes {
		names[i] = node.Name
	}
	return names
}

func setsByLabel(nodes []cluster.Node, key string) []diagnose.NodeSet {
	byValue := map[string][]string{}
	for _, node := range nodes {
		if value, present := node.Labels[key]; present {
			byValue[value] = append(byValue[value], node.Name)
		}
	}
	var sets []diagnose.NodeSet
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		sets = append(sets, diagnose.NodeSet{Value: value, Nodes: byValue[value]})
	}
	return sets
}
