package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/placement"
)

// suspect finds placement that is probably not what its author meant.
func suspect(m reviewedMove) []Problem {
	var problems []Problem
	for _, s := range m.Suspects {
		advice := "Correct it, or remove it."
		if s.Meant != "" {
			advice = "It may be meant as " + s.Meant + "."
		}
		problems = append(problems, about(m.Subject, Suspect, Warning, "has "+s.Path+" in its pod spec, which is no field there and places nothing.", advice)...)
	}
	if m.isReal() && m.Workload.Daemon && len(m.results) > 0 {
		problems = append(problems, m.toleratesOtherValue(m.results[0])...)
	}
	return problems
}

// toleratesOtherValue finds the nodes that an agent would run on, but for the value of a taint whose key it names.
func (m reviewedMove) toleratesOtherValue(r result) []Problem {
	for _, node := range r.Nodes {
		if !r.Match.Selects(node) || r.Match.Admits(node) {
			continue
		}
		untolerated, _ := r.Match.Reasons(node)[0].(scheduler.UntoleratedTaints)
		for _, taint := range untolerated.Taints {
			i := slices.IndexFunc(m.To.Tolerations, func(t corev1.Toleration) bool {
				return t.Key == taint.Key && t.Operator != corev1.TolerationOpExists && t.Value != taint.Value
			})
			if i >= 0 && !toleratesSomeNode(r, m.To.Tolerations[i]) {
				return about(m.Subject, Suspect, Warning,
					fmt.Sprintf("tolerates %s, which no node has, and stays off the nodes with %s.", placement.FormatToleration(m.To.Tolerations[i]), taint.ToString()),
					"If it belongs on them, give its toleration that value, or the operator Exists.")
			}
		}
	}
	return nil
}

func toleratesSomeNode(r result, t corev1.Toleration) bool {
	for _, node := range r.Nodes {
		if slices.ContainsFunc(node.Taints, func(taint corev1.Taint) bool { return taint.Key == t.Key && taint.Value == t.Value }) {
			return true
		}
	}
	return false
}
