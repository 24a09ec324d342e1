package controller

import (
	"slices"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
)

// Dump returns the cluster as it would be read now, with the workloads that were rolled out. A pod that a rollout has preempted
// is Pending there.
func (m *Manager) Dump() *cluster.Cluster {
	c := *m.cluster
	c.Nodes, c.Pods, c.Evicting = nil, nil, nil
	for _, node := range m.Nodes() {
		if node != nil {
			c.Nodes = append(c.Nodes, *node.Node)
			c.Pods = append(c.Pods, node.Pods...)
		}
	}
	c.Objects = append(slices.DeleteFunc(slices.Clone(c.Objects), isStorage), m.Storage()...)
	for i, object := range c.Objects {
		if budget, isBudget := object.(*cluster.Budget); isBudget && budget.Reported != nil && !budget.Reported.SyncFailed {
			unreported := *budget
			unreported.Reported = nil // it was of other pods
			c.Objects[i] = &unreported
		}
	}
	for _, w := range m.Workloads() {
		c.Pods = append(c.Pods, m.podsWithoutNode(w)...)
		c.Evicting = append(c.Evicting, slices.DeleteFunc(slices.Clone(w.Evicting), func(pod *cluster.Pod) bool { return !m.HasPod(pod) })...)
	}
	for _, rollout := range m.Rollouts() {
		if rollout.Refusal == nil || admission.IsOfPodsOnly(rollout.Refusal) {
			rollout.addTo(&c)
		}
	}
	return &c
}

func isStorage(object cluster.Object) bool {
	switch object.(type) {
	case *cluster.Claim, *cluster.Volume:
		return true
	}
	return false
}

// podsWithoutNode returns the workload's Pending pods, and its pods on nodes that were not given.
func (m *Manager) podsWithoutNode(w *Workload) []*cluster.Pod {
	pods := slices.Clone(w.Pending)
	for _, pod := range w.Waiting {
		if !isAdmitted(pod) {
			successor, _ := w.Successor(m.Scheduler, pod)
			pod = asPending(successor)
		}
		pods = append(pods, pod)
	}
	for _, pod := range w.Bound {
		if m.Node(pod.Node) == nil {
			pods = append(pods, pod)
		}
	}
	return pods
}

// addTo puts the workload's object and its Pending pods in the place of the earlier revision's. As in a dump, an operator's
// resource is known by its pods alone.
func (r *Rollout) addTo(c *cluster.Cluster) {
	if !r.Operated && r.Kind != "Pod" {
		object := *r.Workload
		object.Replicas = r.Replicas
		c.Objects = append(c.Objects, &object)
	}
	c.Pods = slices.DeleteFunc(c.Pods, func(pod *cluster.Pod) bool { return pod.Node == "" && r.Owns(pod) })
	c.Pods = append(c.Pods, r.pendingPods()...)
	for _, victim := range r.Victims {
		if w := r.manager.OwnerOf(victim); w != nil && w.HasController() && r.manager.rolloutOf[victim] == nil {
			successor, _ := w.Successor(r.manager.Scheduler, victim)
			c.Pods = append(c.Pods, asPending(successor))
		}
	}
}
