package cluster

import (
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"placement.fn/set-placement/internal/labelexpr"
)

// Settled returns the cluster without the start-up taints that may be expected to go once some workloads are applied. It
// returns c itself if there is no such taint.
//
// If the cluster's pods were given, it is a cluster in use, and a taint that a node still has is taken to stay unless an
// applied workload may remove it.
func (c *Cluster) Settled(applied []*Workload) *Cluster {
	// One node that is not ready is down. If no node is ready, the cluster waits for its network agent.
	isStarting := !slices.ContainsFunc(c.Nodes, func(node Node) bool { return !node.IsTemplate && !node.HasTaint(corev1.TaintNodeNotReady) })
	settled := c
	for i := range c.Nodes {
		node := &c.Nodes[i]
		willGo := func(taint corev1.Taint) bool {
			isStartUp := IsStartUp(taint) || isStarting && taint.Key == corev1.TaintNodeNotReady
			if !isStartUp || taint.Effect == corev1.TaintEffectPreferNoSchedule {
				return false
			}
			isInUse := c.Given.Has(KindPod) && !node.IsTemplate && !node.IsPlanned
			return !isInUse || slices.ContainsFunc(applied, func(w *Workload) bool { return w.mayRemove(taint, node) })
		}
		if !slices.ContainsFunc(node.Taints, willGo) {
			continue
		}
		if settled == c {
			settled = new(*c)
			settled.Nodes = slices.Clone(c.Nodes)
		}
		settled.Nodes[i].Taints = slices.DeleteFunc(slices.Clone(node.Taints), willGo)
	}
	return settled
}

// mayRemove reports whether the workload could be the remover of a node's start-up taint. An agent must run on that node.
// A cloud controller runs on any node, and names the taint or uses the host's network.
func (w *Workload) mayRemove(taint corev1.Taint, node *Node) bool {
	isKeptOffBy := func(taint corev1.Taint) bool {
		return !corev1helpers.TolerationsTolerateTaint(logr.Discard(), w.Spec.Tolerations, &taint, true)
	}
	if taint.Key == corev1.TaintNodeNotReady || taint.Key == corev1.TaintNodeNetworkUnavailable {
		// The DaemonSet controller adds the other tolerations that a network agent needs.
		taint.Effect = corev1.TaintEffectNoSchedule
	}
	isExempt := taint.Key == corev1.TaintNodeNetworkUnavailable && w.Daemon && w.Spec.HostNetwork
	if isKeptOffBy(taint) && !isExempt {
		return false
	}
	if hasKeyIn(taint, uninitialized) {
		return w.Spec.HostNetwork || slices.ContainsFunc(w.Spec.Tolerations, func(t corev1.Toleration) bool { return t.Key == taint.Key })
	}
	selectsNode := func(term corev1.NodeSelectorTerm) bool {
		return labelexpr.Matches(node.Labels, term.MatchExpressions...)
	}
	return w.Daemon && slices.ContainsFunc(w.Spec.NodeTerms(), selectsNode) && !slices.ContainsFunc(Lasting(node.Taints), isKeptOffBy)
}
