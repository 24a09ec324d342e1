package diagnose

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

var linux = map[string]string{corev1.LabelOSStable: "linux"}

func isWindows(node *cluster.Node) bool {
	return node.Labels[corev1.LabelOSStable] == "windows"
}

// wrongOS takes it that a workload means Linux, unless it says otherwise, or tolerates a Windows node's taint by its name.
// A RuntimeClass that keeps it to Windows says so too.
func wrongOS(m reviewedMove) []Problem {
	if !m.isReal() || len(m.results) == 0 {
		return nil
	}
	if m.Workload.Spec.OS != "" {
		return m.refusedByKubelet(m.results[0])
	}
	if m.Workload.Spec.NodeName != "" || m.To.NodeRules().Mentions(corev1.LabelOSStable, "beta."+corev1.LabelOSStable, corev1.LabelWindowsBuild) {
		return nil
	}
	isNamed := func(taint corev1.Taint) bool {
		return slices.ContainsFunc(m.To.Tolerations, func(t corev1.Toleration) bool { return t.Key == taint.Key })
	}
	r, windows, others := m.results[0], 0, 0
	for _, node := range r.Nodes {
		switch {
		case !r.Match.Admits(node):
		case !isWindows(node.Node):
			others++
		case !slices.ContainsFunc(node.Taints, isNamed):
			windows++
		}
	}
	if windows == 0 || others == 0 && m.Workload.Spec.RuntimeClass != "" {
		return nil
	}
	return about(m.Subject, WrongOS, Warning, "names no operating system, and may land on "+counted(windows, "Windows node")+".",
		"Give it a rule with `nodeSelector: "+corev1.LabelOSStable+"=linux`, or taint those nodes.")
}

// refusedByKubelet is for spec.os, which the scheduler does not read. It fails the check if no node is of that system.
func (m reviewedMove) refusedByKubelet(r result) []Problem {
	name, own, others := m.Workload.Spec.OS, 0, 0
	for _, node := range r.Nodes {
		switch system := node.Labels[corev1.LabelOSStable]; {
		case !r.Match.Admits(node):
		case system == "" || system == name:
			own++
		default:
			others++
		}
	}
	if others == 0 || labelexpr.IsPlaceholder(name) {
		return nil
	}
	selector := corev1.LabelOSStable + "=" + name
	advice := "Give it a rule with nodeSelector: " + selector + "."
	if own == 0 {
		advice = "Add nodes with " + selector + " and select them, or correct its os.name."
	}
	cause := "has os.name: " + name + ", which the scheduler does not read, and may land on " + counted(others, "node") + " whose kubelet refuses it."
	problems := about(m.Subject, WrongOS, Warning, cause, advice)
	problems[0].Fails = own == 0 && r.Replicas > 0
	return problems
}
