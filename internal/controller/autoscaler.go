package controller

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
)

// An autoscaler starts a node for a pod that fits on none, if the pod would then run.

func isStarted(node *cluster.NodeInfo) bool {
	return node.Group != nil && !node.IsTemplate
}

// EnableAutoscaling has nodes started for the pods that fit on no node. It reports whether any group can grow.
func (m *Manager) EnableAutoscaling() bool {
	m.autoscaling = len(m.Templates()) > 0
	return m.autoscaling
}

// startNodeFor reports whether a node was started for the pod.
func (m *Manager) startNodeFor(pod scheduler.PodInfo) bool {
	if pod.OnlyNode != "" {
		return false
	}
	for _, template := range m.Templates() {
		if !pod.Match.Admits(template) || m.cannotStart(template, pod) != nil {
			continue
		}
		for _, node := range m.possibleNodes(template, pod) {
			if !slices.ContainsFunc(m.trials(node, pod), func(trial *Manager) bool {
				_, runs := trial.Schedule(pod)
				return !runs
			}) {
				m.Join(node)
				return true
			}
		}
	}
	return false
}

// trials returns the forks with a new node in which a pod must run for that node to be started. Karpenter does not
// count on a daemon that is yet to start to satisfy a pod affinity.
func (m *Manager) trials(node *cluster.Node, pod scheduler.PodInfo) []*Manager {
	withDaemons := m.Fork()
	withDaemons.Join(node)
	if !node.Group.IsNodePool || len(pod.AffinitySelectors()) == 0 {
		return []*Manager{withDaemons}
	}
	empty := m.Fork()
	empty.AddNode(node)
	return []*Manager{withDaemons, empty}
}

// cannotStart returns why the template's group starts no node for the pod, or nil.
func (m *Manager) cannotStart(template *cluster.NodeInfo, pod scheduler.PodInfo) scheduler.Reason {
	const expendable = -10 // cluster-autoscaler's cut-off
	group := template.Group
	switch {
	case group.NotReady:
		return scheduler.GroupNotReady{Group: group.Name}
	case !group.IsNodePool && pod.Priority < expendable:
		return scheduler.IgnoredByAutoscaler{LowPriority: true}
	case group.IsNodePool && slices.ContainsFunc(pod.NodeTerms(), namesNodes):
		return scheduler.IgnoredByAutoscaler{}
	case group.IsNodePool && restrictedLabel(pod, template) != "":
		return scheduler.IgnoredByAutoscaler{RestrictedLabel: restrictedLabel(pod, template)}
	}
	size := cluster.Amounts{cluster.ResourceNodes: 1, corev1.ResourceCPU: 1, corev1.ResourceMemory: 1}
	for name, amount := range pod.Requests {
		size[name] = max(size[name], amount)
	}
	maps.Copy(size, template.Allocatable)
	return m.ExceedsLimits(group, size)
}

func namesNodes(term corev1.NodeSelectorTerm) bool {
	return len(term.MatchFields) > 0 || slices.ContainsFunc(term.MatchExpressions, func(e labelexpr.Expression) bool { return e.Key == corev1.LabelHostname })
}

// restrictedLabel returns a label that the pod names and that the template's Karpenter keeps for itself, or "".
func restrictedLabel(pod scheduler.PodInfo, template *cluster.NodeInfo) string {
	for _, term := range pod.NodeTerms() {
		for _, e := range term.MatchExpressions {
			if cluster.IsRestricted(e.Key, template.Labels) {
				return e.Key
			}
		}
	}
	return ""
}

// explainTemplates says why no node is started from the templates that admit a pod.
func (m *Manager) explainTemplates(pod scheduler.PodInfo) []scheduler.Rejection {
	var rejections []scheduler.Rejection
	for _, template := range m.Templates() {
		if pod.OnlyNode != "" || !pod.Match.Admits(template) {
			continue
		}
		reason := m.cannotStart(template, pod)
		if nodes := m.possibleNodes(template, pod); reason == nil && len(nodes) > 0 {
			reason = m.reasonOnNewNode(nodes[0], pod)
		}
		if reason != nil {
			rejections = append(rejections, scheduler.Rejection{Reason: reason, Nodes: []*cluster.NodeInfo{template}})
		}
	}
	return rejections
}

func (m *Manager) reasonOnNewNode(node *cluster.Node, pod scheduler.PodInfo) scheduler.Reason {
	for _, trial := range m.trials(node, pod) {
		for _, rejection := range trial.Scheduler.Explain(pod) {
			if slices.ContainsFunc(rejection.Nodes, func(info *cluster.NodeInfo) bool { return info.Name == node.Name }) {
				return rejection.Reason
			}
		}
	}
	return nil
}
