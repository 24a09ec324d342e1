package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/placement"
)

// A Narrowing says that a rule takes an agent off nodes where it ran.
type Narrowing struct {
	Cluster             *cluster.Cluster       // the first where it loses a node; nil if it is judged on none
	Before, After, Lost int                    // its nodes there
	Rule                []placement.Expression // what the rule asks of a node
}

// Narrowing returns nil unless the workload is an agent that loses a node. A node that runs Windows is no loss.
func (m Move) Narrowing() *Narrowing {
	rule := slices.Clip(m.Decision.Select)
	if m.Decision.RulePool && m.Stance == placement.Require {
		rule = append(rule, m.Decision.Pool.Selector())
	}
	isKeptOff := m.Decision.RulePool && m.Stance == placement.Forbid
	if !m.IsMoved() || !m.Workload.Daemon || m.Class.IsPinned() || len(rule) == 0 && !isKeptOff {
		return nil
	}
	for _, on := range m.Pods.On {
		if n := m.narrowingOn(on, rule, isKeptOff); n != nil {
			return n
		}
	}
	isNew := func(e placement.Expression) bool {
		return !m.From.NodeRules().Implies(e) && !labelexpr.Matches(map[string]string{corev1.LabelOSStable: "linux"}, e)
	}
	if len(m.Pods.On) == 0 && slices.ContainsFunc(rule, isNew) {
		return &Narrowing{Rule: rule}
	}
	return nil
}

func (m Move) narrowingOn(on OnCluster, rule []placement.Expression, isKeptOff bool) *Narrowing {
	n := &Narrowing{Cluster: on.Cluster, Rule: rule}
	matchBefore := m.MatchBefore(on)
	losesAny := false
	for _, node := range on.Nodes {
		ran, runs := matchBefore.Admits(node), on.Match.Admits(node)
		isLost := ran && !runs && !IsWindows(node.Node) && (isKeptOff || !labelexpr.Matches(node.Labels, rule...))
		losesAny = losesAny || isLost
		if node.IsTemplate {
			continue
		}
		if ran {
			n.Before++
		}
		if runs {
			n.After++
		}
		if isLost {
			n.Lost++
		}
	}
	if !losesAny {
		return nil
	}
	return n
}

// MistakenToleration returns the toleration of a DaemonSet that names a taint's key with a value that no node has, and the
// taint that then keeps the DaemonSet off some nodes of the real cluster. It returns nil if there is none.
func (m Move) MistakenToleration() (*corev1.Toleration, corev1.Taint) {
	if m.Real == nil || !m.Workload.Daemon || len(m.Pods.On) == 0 {
		return nil, corev1.Taint{}
	}
	on := m.Pods.On[0]
	for _, node := range on.Nodes {
		if !on.Match.Selects(node) || on.Match.Admits(node) {
			continue
		}
		untolerated, _ := on.Match.Reasons(node)[0].(scheduler.UntoleratedTaints)
		for _, taint := range untolerated.Taints {
			i := slices.IndexFunc(m.To.Tolerations, func(t corev1.Toleration) bool {
				return t.Key == taint.Key && t.Operator != corev1.TolerationOpExists && t.Value != taint.Value
			})
			if i >= 0 && !toleratesSomeNode(on.Nodes, m.To.Tolerations[i]) {
				return &m.To.Tolerations[i], taint
			}
		}
	}
	return nil, corev1.Taint{}
}

func toleratesSomeNode(nodes []*cluster.NodeInfo, t corev1.Toleration) bool {
	return slices.ContainsFunc(nodes, func(node *cluster.NodeInfo) bool {
		return slices.ContainsFunc(node.Taints, func(taint corev1.Taint) bool { return taint.Key == t.Key && taint.Value == t.Value })
	})
}
