package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
)

// AddNodes is the step in which nodes join the cluster. Each node gets the DaemonSets' pods first, and then the Pending pods
// are tried again. A node that the cluster has already stays as it is.
type AddNodes struct {
	Nodes []cluster.Node
}

func (step AddNodes) play(t turn) *State {
	return t.disturb(func(d *disturbance) {
		for _, w := range d.OncePending() {
			if queued := w.Queued(); len(queued) > 0 {
				d.disruptionOf(w).Schedule = queued
			}
		}
		for _, node := range step.Nodes {
			if d.Node(node.Name) == nil {
				d.join(&node)
			}
		}
	})
}

// WithPendingPodsTried returns the cluster as it would be read after the scheduler has tried its Pending pods again.
func WithPendingPodsTried(c *cluster.Cluster) *cluster.Cluster {
	if !slices.ContainsFunc(c.Pods, func(pod *cluster.Pod) bool { return pod.Node == "" }) {
		return c
	}
	return Play(Start(c), AddNodes{}).cluster()
}

func (d *disturbance) join(node *cluster.Node) {
	d.record.addsNodes = true
	joined := d.Join(node)
	for _, pod := range joined.Pods {
		if w := d.OwnerOf(pod); w != nil {
			disruption := d.disruptionOf(w)
			disruption.Joined = append(disruption.Joined, pod)
		}
	}
	for _, w := range d.DaemonSets() {
		d.wakeDaemonSet(w, joined)
	}
}
