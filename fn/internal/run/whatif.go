package run

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"placement.fn/set-placement/fn/internal/report"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
)

// A WhatIfRequest asks what a change to some nodes would break. Its texts are in kubectl's syntax.
type WhatIfRequest struct {
	Sources
	Names          []string // of nodes
	Selector, Each string
	ChangeRequest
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
	if w.Shrink {
		d = d.WithoutAutoscalers()
	}
	if w.Peak {
		d = d.AtPeak()
	}
	answer, err := w.answer(check.Question{Destination: d, Change: &change, IsEach: w.Each != ""}, selector, env.progress())
	result, run := clusterResult(answer, w.Sources, s)
	return result, run, err
}

func (w WhatIfRequest) answer(q check.Question, selector labels.Selector, progress *progressLine) (diagnose.ClusterReport, error) {
	defer progress.erase()
	nodes, err := selectNodes(q.Real(), w.Names, selector)
	if err == nil {
		err = checkRemovals(*q.Change, nodes)
	}
	if err != nil {
		return diagnose.ClusterReport{}, err
	}
	if !q.IsEach {
		q.NodeSets = [][]string{lists.Map(nodes, func(node cluster.Node) string { return node.Name })}
		if w.Shrink {
			q.Progress = progress.counting("Nodes that can go")
			return shrink(q), nil
		}
		q.Progress = progress.counting("Replacing nodes")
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

// shrink finds the nodes that can go, and then asks about their drain as about any other.
func shrink(q check.Question) diagnose.ClusterReport {
	found, chosen := check.Shrink(q), len(q.NodeSets[0])
	q.NodeSets = [][]string{found.Removable}
	return diagnose.Shrink(q, found, chosen, ask(q, "")[0])
}

func (w WhatIfRequest) nodeSelector() (labels.Selector, error) {
	switch {
	case w.Shrink && w.Each != "":
		return nil, errors.New("--shrink: it chooses among all the nodes at once, and takes no --each")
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
		return node.Group != nil || !selector.Matches(labels.Set(node.Labels)) || len(names) > 0 && !slices.Contains(names, node.Name)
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
	edit := change.Edit
	if change.Action != check.Keep || change.AddsNodes() || len(edit.AddTaints)+len(edit.SetLabels) > 0 || slices.ContainsFunc(nodes, edit.Alters) {
		return nil
	}
	return errors.New("none of those nodes has a taint or a label that is to be removed")
}
