package config

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
)

// foldedNodes returns the nodes of the settings in a form fit to keep in a repository: those that are alike are one
// entry with a count, and names, labels that identify one machine, and temporary taints are left out.
func foldedNodes(d check.Destination) []transformers.Node {
	var nodes []transformers.Node
	folds := foldsOf(d)
	names := check.GroupNames(lists.Map(folds, func(fold plan.Fold) []cluster.Node { return fold.Members }))
	for i, fold := range folds {
		node := transformers.Node{Name: names[i], Count: fold.Count, Labels: fold.Labels, Taints: cluster.FormatTaints(fold.Taints), Scales: fold.IsTemplate}
		node.Allocatable = formatAmounts(fold.Allocatable)
		if fold.IsTemplate {
			node.Limits = formatAmounts(fold.Group.Limits)
			for _, e := range fold.Group.Requirements {
				if _, fixed := fold.Labels[e.Key]; !fixed {
					node.Requirements = append(node.Requirements, transformers.Requirement{Key: e.Key, Operator: string(e.Operator), Values: e.Values})
				}
			}
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// suggestedRules returns a rule, with no target yet, for each tainted group of nodes outside the pool and the control plane.
// Its PoolSelector is empty if no label tells the group from the other nodes.
func suggestedRules(d check.Destination) []transformers.Rule {
	var rules []transformers.Rule
	for _, group := range plan.TaintedGroups(foldsOf(d)) {
		if !placement.IsControlPlane(group.Labels) && !d.Plan.Pool.Contains(group.Labels) {
			rules = append(rules, transformers.Rule{PoolSelector: group.Selector, PoolTaints: cluster.FormatTaints(group.Taints)})
		}
	}
	return rules
}

func foldsOf(d check.Destination) []plan.Fold {
	switch {
	case d.Real() == nil:
		return nil
	case d.Plan.Pool.Exists():
		return plan.Folded(d.Real(), d.Plan.Pool.Selector().Key)
	}
	return plan.Folded(d.Real())
}

func formatAmounts(amounts cluster.Amounts) map[string]string {
	texts := map[string]string{}
	for name, amount := range amounts {
		texts[string(name)] = cluster.FormatAmount(name, amount)
	}
	return texts
}
