package controller

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// This file has what plugins do to nodes: the start-up taints that a node joins with, and their removal.

// RemoverOf returns the need whose plugin in sight removes a node's taint once it has started. No plugin removes a NodePool's
// own taints, or the taints of a node that is broken.
func (m *Manager) RemoverOf(taint corev1.Taint, node *cluster.NodeInfo) (remover cluster.Need, found bool) {
	isForNetwork := taint.Key == corev1.TaintNodeNotReady && (node.IsTemplate || m.LacksNetwork(node))
	if !isForNetwork && !cluster.IsStartUp(taint) || node.IsNodePool() && node.HasTaint(taint.Key) || node.IsBroken() {
		return remover, false
	}
	for _, need := range cluster.RemoversOf(taint) {
		if m.ProviderOf(need, node) != nil {
			return need, true
		}
	}
	return remover, false
}

// Initialized returns a node as the plugins that have started leave it, or nil if they change nothing. A plugin that ran when the
// cluster was read has had its chance on the nodes of that time.
func (p *Plugins) Initialized(node *cluster.NodeInfo) *cluster.Node {
	isNew := p.m.isNew(node)
	hasJustStarted := func(pod *cluster.Pod) bool { return (isNew || pod.MadeBy != nil || pod.Unready) && p.HasStarted(pod) }
	isRemoved := func(taint corev1.Taint) bool {
		need, hasRemover := p.m.RemoverOf(taint, node)
		return hasRemover && p.anyServing(need, node, hasJustStarted)
	}
	devices := cluster.Need{Kind: cluster.NeedDevices}
	gainsDevices := !isNew && !node.HasNewDevices && p.anyServing(devices, node, hasJustStarted) && !p.m.hadPlugin(devices, node)
	if !gainsDevices && !slices.ContainsFunc(node.Taints, isRemoved) {
		return nil
	}
	initialized := *node.Node
	initialized.Taints = slices.DeleteFunc(slices.Clone(node.Taints), isRemoved)
	initialized.HasNewDevices = node.HasNewDevices || gainsDevices
	return &initialized
}

// asJoining gives a new node the start-up taints of the plugins in sight.
func (m *Manager) asJoining(node *cluster.Node) *cluster.Node {
	if len(m.providers()) == 0 {
		return node
	}
	info := &cluster.NodeInfo{Node: node, Index: len(m.Nodes())}
	needs := slices.DeleteFunc([]cluster.Need{{Kind: cluster.NeedNetwork}, {Kind: cluster.NeedCloud}}, func(need cluster.Need) bool {
		provider := m.ProviderOf(need, info)
		return provider == nil || node.HasHiddenPlugins() || provider.ServesOwnNodeOnly(need) && m.getsAlongWithout(need, node)
	})
	joining := node.Joining(needs...)
	if node.Group != nil {
		for _, taint := range node.Group.StartUpTaints {
			if _, hasRemover := m.RemoverOf(taint, info); hasRemover && !joining.HasTaint(taint.Key) {
				joining.Taints = append(joining.Taints, taint)
			}
		}
	}
	return joining
}

// getsAlongWithout reports whether a node of the same group is ready without any pod for a need, so that its plugin is hidden.
func (m *Manager) getsAlongWithout(need cluster.Need, node *cluster.Node) bool {
	for other := range m.read.ExistingNodes() {
		if !other.IsPlanned && other.GroupName() == node.GroupName() && slices.Equal(cluster.Lasting(other.Taints), cluster.Lasting(node.Taints)) {
			isUp := !other.IsDown() && !other.HasTaint(cluster.TaintUninitialized)
			return isUp && m.Given.Has(cluster.KindPod) && len(m.readPodsProviding(need)) > 0 && !m.hadPlugin(need, other)
		}
	}
	return false
}
