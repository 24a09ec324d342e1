package run

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/apimachinery/pkg/labels"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/placement"
)

// A WhatIfRequest asks what a change to some nodes would break. Its texts are in kubectl's syntax.
type WhatIfRequest struct {
	Sources
	Names             []string // of nodes
	Selector, Each    string
	Drain, Lose, Down bool
	Taints, Labels    []string
}

// WhatIf makes the change on a copy of the cluster.
func WhatIf(env Env, w WhatIfRequest) (Result, report.ClusterRun, error) {
	change, changeErr := w.change()
	selector, selectorErr := w.nodeSelector()
	if err := errors.Join(changeErr, selectorErr); err != nil {
		return Result{}, report.ClusterRun{}, err
	}
	d, s, err := loadCluster(env, w.Sources)
	if err != nil {
		return Result{}, report.ClusterRun{}, err
	}
	answer, err := w.answer(check.Question{Destination: d, Change: &change, IsEach: w.Each != ""}, selector)
	result, run := clusterResult(answer, w.Sources, s)
	return result, run, err
}

func (w WhatIfRequest) answer(q check.Question, selector labels.Selector) (diagnose.ClusterReport, error) {
	nodes, err := selectNodes(q.Real(), w.Names, selector)
	if err == nil {
		err = checkRemovals(*q.Change, nodes)
	}
	if err != nil {
		return diagnose.ClusterReport{}, err
	}
	if !q.IsEach {
		q.NodeSets = [][]string{lists.Map(nodes, func(node cluster.Node) string { return node.Name })}
		return diagnose.WhatIf(q, ask(q, "")[0]), nil
	}
	byValue := map[string][]string{}
	for _, node := range nodes {
		if value, present := node.Labels[w.Each]; present {
			byValue[value] = append(byValue[value], node.Name)
		}
	}
	if len(byValue) == 0 {
		return diagnose.ClusterReport{}, fmt.Errorf("--each: no node that is selected has the label %q", w.Each)
	}
	values := slices.Sorted(maps.Keys(byValue))
	q.NodeSets = lists.Map(values, func(value string) []string { return byValue[value] })
	return diagnose.WhatIfEach(q, w.Each, values, ask(q, "")), nil
}

func (w WhatIfRequest) change() (check.NodeChange, error) {
	change := check.NodeChange{Drain: w.Drain, Lose: w.Lose, Down: w.Down, NodeEdit: simulation.NodeEdit{SetLabels: map[string]string{}}}
	var errs []error
	switch edits := len(w.Taints) + len(w.Labels); {
	case !w.Drain && !w.Lose && !w.Down && edits == 0:
		errs = append(errs, errors.New("there is no change to try: give --drain, --down, --lose, --taint or --label"))
	case w.Down && (w.Lose || w.Drain || edits > 0):
		errs = append(errs, errors.New("--down: a node that stops answering takes no other change"))
	case w.Lose && (w.Drain || edits > 0):
		errs = append(errs, errors.New("--lose: a node that is gone takes no other change"))
	}
	for _, text := range w.Taints {
		rest, removes := strings.CutSuffix(text, "-")
		taint, err := placement.ParseTaint(rest)
		switch {
		case err != nil || !removes && taint.Effect == "":
			errs = append(errs, fmt.Errorf("--taint: want key[=value]:effect or key-, "+
				"with the effect NoSchedule, PreferNoSchedule or NoExecute; found %q", text))
		case removes:
			change.RemoveTaints = append(change.RemoveTaints, taint.Taint)
		default:
			change.AddTaints = append(change.AddTaints, taint.Taint)
		}
	}
	for _, text := range w.Labels {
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

func (w WhatIfRequest) nodeSelector() (labels.Selector, error) {
	switch {
	case len(w.Names) > 0 && w.Selector != "":
		return nil, errors.New("give the nodes by their names or by --selector, and not both")
	case len(w.Names) == 0 && w.Selector == "" && w.Each == "":
		return nil, errors.New("there are no nodes to change: give their names, --selector or --each")
	}
	selector, err := labels.Parse(w.Selector)
	if err != nil {
		return nil, fmt.Errorf("--selector: %w", err)
	}
	return selector, nil
}

// selectNodes returns the nodes that match the selector, and have one of the names if there are any.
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
func checkRemovals(change check.NodeChange, nodes []cluster.Node) error {
	if change.Drain || change.Lose || change.Down || len(change.AddTaints)+len(change.SetLabels) > 0 || slices.ContainsFunc(nodes, change.Alters) {
		return nil
	}
	return errors.New("none of those nodes has a taint or a label that is to be removed")
}
