package config

import (
	"fmt"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
)

// foldedNodes returns the nodes of the settings in a form fit to keep in a repository: those that are alike are one
// entry with a count, and names, labels that identify one machine, and temporary taints are left out.
func foldedNodes(p *plan.Plan) []transformers.Node {
	var nodes []transformers.Node
	namesakes := map[string]int{}
	for _, fold := range foldsOf(p) {
		node := transformers.Node{Name: roleOf(p, fold), Count: fold.Count, Labels: fold.Labels, Taints: cluster.FormatTaints(fold.Taints), Scales: fold.IsTemplate}
		namesakes[node.Name]++
		if n := namesakes[node.Name]; n > 1 {
			node.Name += fmt.Sprint(n)
		}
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

// suggestedRules returns one, with no target yet, for each tainted group of nodes outside the pool and the control plane.
// Its PoolSelector is empty if no label tells the group from the other nodes.
func suggestedRules(p *plan.Plan) []transformers.Rule {
	var rules []transformers.Rule
	for _, group := range plan.TaintedGroups(foldsOf(p)) {
		if !placement.IsControlPlane(group.Labels) && !p.Pool.Contains(group.Labels) {
			rules = append(rules, transformers.Rule{PoolSelector: group.Selector, PoolTaints: cluster.FormatTaints(group.Taints)})
		}
	}
	return rules
}

func foldsOf(p *plan.Plan) []plan.Fold {
	switch {
	case p.Real == nil:
		return nil
	case p.Pool.Exists():
		return plan.Folded(p.Real, p.Pool.Selector().Key)
	}
	return plan.Folded(p.Real)
}

func roleOf(p *plan.Plan, fold plan.Fold) string {
	switch {
	case placement.IsControlPlane(fold.Labels):
		return "control-plane"
	case p.Pool.Contains(fold.Labels):
		return "pool"
	}
	return "worker"
}

func formatAmounts(amounts cluster.Amounts) map[string]string {
	texts := map[string]string{}
	for name, amount := range amounts {
		texts[string(name)] = cluster.FormatAmount(name, amount)
	}
	return texts
}
