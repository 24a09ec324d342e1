package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// IsWindows reports whether a node runs Windows.
func IsWindows(node *cluster.Node) bool {
	return node.Labels[corev1.LabelOSStable] == "windows"
}

// WindowsNodes counts the Windows nodes of the real cluster on which a workload for Linux may land. A workload means Linux
// unless it says otherwise, tolerates a Windows node's taint by its name, or has a RuntimeClass that keeps it to Windows.
func (m Move) WindowsNodes() int {
	spec := m.Workload.Spec
	if m.Real == nil || len(m.Pods.On) == 0 || spec.OS != "" || spec.NodeName != "" ||
		m.To.NodeRules().Mentions(corev1.LabelOSStable, "beta."+corev1.LabelOSStable, corev1.LabelWindowsBuild) {
		return 0
	}
	isNamed := func(taint corev1.Taint) bool {
		return slices.ContainsFunc(m.To.Tolerations, func(t corev1.Toleration) bool { return t.Key == taint.Key })
	}
	on := m.Pods.On[0]
	windows, others := 0, 0
	for _, node := range on.Nodes {
		switch {
		case !on.Match.Admits(node):
		case !IsWindows(node.Node):
			others++
		case !slices.ContainsFunc(node.Taints, isNamed):
			windows++
		}
	}
	if others == 0 && spec.RuntimeClass != "" {
		return 0
	}
	return windows
}

// NodesByOS is for spec.os, which the scheduler does not read. Of the real cluster's nodes that admit the workload, it
// counts the nodes whose kubelet takes the pod, and the nodes whose kubelet refuses it.
func (m Move) NodesByOS() (taking, refusing int) {
	name := m.Workload.Spec.OS
	if m.Real == nil || len(m.Pods.On) == 0 || name == "" || labelexpr.IsPlaceholder(name) {
		return 0, 0
	}
	on := m.Pods.On[0]
	for _, node := range on.Nodes {
		switch system := node.Labels[corev1.LabelOSStable]; {
		case !on.Match.Admits(node):
		case system == "" || system == name:
			taking++
		default:
			refusing++
		}
	}
	return taking, refusing
}
