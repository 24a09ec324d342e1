package controller

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

// A LostPlugin is the pod of an agent that a change has taken off a node, with no other pod to meet its need there.
type LostPlugin struct {
	Need  cluster.Need
	Node  *cluster.NodeInfo
	Users []*cluster.Pod // they stay on the node, and would not start there again
}

// LostPlugins returns what the nodes have lost since an earlier state. The loss of volumes or devices counts only if a pod uses them.
func (m *Manager) LostPlugins(before *Manager) (lost []LostPlugin) {
	for node := range m.ExistingNodes() {
		was := before.Node(node.Name)
		if was == nil || was == node || node.IsDown() {
			continue
		}
		for _, need := range m.needsLeftUnmet(was, node) {
			// If the agent was kept off the node before, the change has not caused the loss.
			if agent := before.ProviderOf(need, was); agent == nil || !agent.Nodes.Admits(was) {
				continue
			}
			users := lists.Keep(node.Pods, func(pod *cluster.Pod) bool {
				return pod.MadeBy == nil && !pod.Terminating && slices.Contains(m.sandboxNeeds(pod), need)
			})
			if len(users) > 0 || need.Kind == cluster.NeedNetwork {
				lost = append(lost, LostPlugin{need, node, users})
			}
		}
	}
	return lost
}

// needsLeftUnmet returns the needs that a node had a pod for, and now has no pod for.
func (m *Manager) needsLeftUnmet(was, node *cluster.NodeInfo) (needs []cluster.Need) {
	for _, old := range was.Pods {
		if old.Plugin == nil {
			continue
		}
		for _, provision := range old.Plugin.Provides {
			meets := func(pod *cluster.Pod) bool { return pod.Plugin.Meets(provision.Need) }
			if provision.OwnNodeOnly && !slices.ContainsFunc(node.Pods, meets) {
				needs = append(needs, provision.Need)
			}
		}
	}
	return lists.Unique(needs)
}
