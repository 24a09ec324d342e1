package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
)

// Drain is the step that cordons nodes and evicts their pods, within the disruption budgets. It leaves the pods of DaemonSets,
// and static pods. A drain that is blocked goes on in the later steps.
type Drain struct {
	Nodes []string
	Edit  NodeEdit // it is made together with the cordon
}

func (step Drain) play(t turn) *State {
	step.Nodes = slices.Sorted(slices.Values(step.Nodes)) // so that a set of nodes has one result, in whatever order it is named
	cordon := EditNodes(step)
	cordon.Edit.AddTaints = append(slices.Clip(step.Edit.AddTaints), cluster.Cordon())
	return t.disturb(func(d *disturbance) {
		cordon.edit(d)
		d.record.drained = step.Nodes
		for _, name := range step.Nodes {
			if node := d.Node(name); node != nil {
				d.evictFrom(node)
			}
		}
	})
}

func (d *disturbance) evictFrom(node *cluster.NodeInfo) {
	for _, pod := range node.Pods {
		switch w := d.WorkloadOf(pod); {
		case w == nil || pod.Mirror || !w.IsEvictedByDrain():
		case !pod.Terminating:
			disruption := d.disruptionOf(w)
			disruption.Evict = append(disruption.Evict, pod)
		case node.KeepsDeletedPods():
			e := d.record.effectOn(w.Key())
			e.waitedFor = append(e.waitedFor, pod)
		}
	}
}
