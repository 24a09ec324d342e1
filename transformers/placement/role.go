package placement

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// The keys that kubeadm uses for the control plane, as labels and as taints.
const (
	ControlPlaneKey = "node-role.kubernetes.io/control-plane"
	MasterKey       = "node-role.kubernetes.io/master"
)

// A side is the control plane or the workers. To be against one is to be for the other.
type side int

const (
	neither      side = 0
	controlPlane side = 1
	workers      side = -1
)

// A spelling is one distribution's label for a role.
type spelling struct {
	side   side
	key    string
	values []string // none: any value but "false"
	taint  bool     // the key is also used as a taint
}

// spellings lists the most portable first.
var spellings = []spelling{
	{side: controlPlane, key: ControlPlaneKey, taint: true},
	{side: controlPlane, key: MasterKey, taint: true},
	{side: controlPlane, key: "node-role.kubernetes.io/controlplane", taint: true},
	{side: controlPlane, key: "node.kubernetes.io/microk8s-controlplane"},
	{side: controlPlane, key: "node.k0sproject.io/role", values: []string{"control-plane"}},
	{side: controlPlane, key: "kubernetes.io/role", values: []string{"master", "control-plane"}},
	{side: workers, key: "node-role.kubernetes.io/worker"},
	{side: workers, key: "node-role.kubernetes.io/node"},
	{side: workers, key: "node.kubernetes.io/microk8s-worker"},
	{side: workers, key: "kubernetes.io/role", values: []string{"node", "agent", "worker"}},
	{side: workers, key: "node-role.kubernetes.io/agent"},
	{side: workers, key: "kubernetes.azure.com/role", values: []string{"agent"}},
}

func (s spelling) accepts(value string) bool {
	if s.values == nil {
		return value != "false" && !labelexpr.IsPlaceholder(value)
	}
	return slices.Contains(s.values, value)
}

func (s spelling) marks(node map[string]string) bool {
	value, present := node[s.key]
	return present && s.accepts(value)
}

// selector returns an expression for the nodes that s marks. It is Exists where it can be, because distributions disagree
// on the value.
func (s spelling) selector(nodes []map[string]string) Expression {
	var values []string
	exact := s.values != nil
	for _, node := range nodes {
		if value, present := node[s.key]; s.marks(node) {
			values = append(values, value)
		} else if present {
			exact = true
		}
	}
	if !exact {
		return labelexpr.Exists(s.key)
	}
	slices.Sort(values)
	return labelexpr.In(s.key, slices.Compact(values)...)
}

// sideOf returns the side that e asks for. An expression that says anything more than a role is the author's own.
func sideOf(e Expression) side {
	for _, s := range spellings {
		if s.key != e.Key {
			continue
		}
		byKey := s.values == nil
		byValue := len(e.Values) > 0 && all(e.Values, s.accepts)
		switch {
		case e.Operator == corev1.NodeSelectorOpExists && byKey, e.Operator == corev1.NodeSelectorOpIn && byValue:
			return s.side
		case e.Operator == corev1.NodeSelectorOpDoesNotExist && byKey, e.Operator == corev1.NodeSelectorOpNotIn && byValue:
			return -s.side
		}
	}
	return neither
}

// IsRole reports whether e asks for the control plane or the workers, and nothing else.
func IsRole(e Expression) bool {
	return sideOf(e) != neither
}

// SelectsControlPlane reports whether e is a spelling of "the control plane".
func SelectsControlPlane(e Expression) bool {
	return sideOf(e) == controlPlane
}

// IsControlPlane reports whether a node's labels mark it as part of the control plane.
func IsControlPlane(node map[string]string) bool {
	return slices.ContainsFunc(spellings, func(s spelling) bool { return s.side == controlPlane && s.marks(node) })
}

// IsControlPlaneTaint reports whether distributions taint the control plane with key.
func IsControlPlaneTaint(key string) bool {
	return slices.ContainsFunc(spellings, func(s spelling) bool { return s.taint && s.key == key })
}

// MentionsRole reports whether text holds the key of a role label.
func MentionsRole(text string) bool {
	return slices.ContainsFunc(spellings, func(s spelling) bool { return strings.Contains(text, s.key) })
}

// ControlPlaneSelector returns a single expression that selects exactly the control plane of nodes, if any does.
func ControlPlaneSelector(nodes []map[string]string) (Expression, bool) {
	for _, s := range spellings {
		shared := all(nodes, func(node map[string]string) bool { return s.marks(node) == IsControlPlane(node) })
		if s.side == controlPlane && shared && slices.ContainsFunc(nodes, s.marks) {
			return s.selector(nodes), true
		}
	}
	return Expression{}, false
}

// split parts a term into its role expressions and the rest.
func split(term corev1.NodeSelectorTerm) (roles []Expression, own corev1.NodeSelectorTerm) {
	own.MatchFields = term.MatchFields
	for _, e := range term.MatchExpressions {
		if IsRole(e) {
			roles = append(roles, e)
		} else {
			own.MatchExpressions = append(own.MatchExpressions, e)
		}
	}
	return roles, own
}
