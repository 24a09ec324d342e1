package cluster

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// A Machine is a node or, if it grows, any number of nodes that an autoscaler would start. A cordoned node has the
// unschedulable taint.
type Machine struct {
	Name        string
	Entry       string // the entry of the settings or of a sample that it was made from, with a name that is made up
	Labels      map[string]string
	Taints      []corev1.Taint
	Allocatable Amounts // nil if it is not known
	Grows       bool
	IsNodePool  bool                   // it grows, and Karpenter chooses some of a node's labels to suit the pod
	Choices     []placement.Expression // the limits of that choice
}

// Times returns count nodes like m, named after it. With 0 it is the one node that has the very name.
func (m Machine) Times(count int) []Machine {
	nodes := make([]Machine, max(count, 1))
	for i := range nodes {
		node := m
		if count > 0 {
			node.Name, node.Entry = fmt.Sprintf("%s-%d", m.Name, i+1), m.Name
		}
		if _, given := m.Labels[corev1.LabelHostname]; !given {
			node.Labels = map[string]string{corev1.LabelHostname: node.Name}
			maps.Copy(node.Labels, m.Labels)
		}
		nodes[i] = node
	}
	return nodes
}

// Satisfies reports whether the machine has labels, or can be given them, for which e holds together with the other
// expressions of its term.
func (m *Machine) Satisfies(term []placement.Expression, e placement.Expression) bool {
	if !m.IsNodePool {
		return labelexpr.Matches(m.Labels, e)
	}
	e.Key = StableLabel(e.Key)
	if !m.Chooses(e.Key) {
		return labelexpr.Matches(m.Labels, e)
	}
	return labelexpr.CanHold(slices.Concat(m.Choices, term), e)
}

// Chooses reports whether the value of a label is left to Karpenter.
func (m *Machine) Chooses(key string) bool {
	_, fixed := m.Labels[key]
	return m.IsNodePool && !fixed && (isWellKnown(key) || slices.ContainsFunc(m.Choices, func(e placement.Expression) bool { return e.Key == key }))
}

// Group returns the name that its cloud gives the machine's node group, or "".
func (m *Machine) Group() string {
	_, name := m.GroupLabel()
	return name
}

// GroupLabel returns the label that holds that name.
func (m *Machine) GroupLabel() (key, name string) {
	for _, key := range groupLabels {
		if name := m.Labels[key]; name != "" {
			return key, name
		}
	}
	return "", ""
}

// CompareTaints orders taints by their text.
func CompareTaints(a, b corev1.Taint) int {
	return strings.Compare(a.ToString(), b.ToString())
}

// FormatTaints writes each as key=value:effect.
func FormatTaints(taints []corev1.Taint) []string {
	var texts []string
	for _, taint := range taints {
		texts = append(texts, taint.ToString())
	}
	return texts
}
