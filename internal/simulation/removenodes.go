package simulation

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// RemoveNodes is the step that deletes nodes with their pods. No disruption budget is asked.
type RemoveNodes struct {
	Nodes []string
}

func (step RemoveNodes) play(t turn) *State {
	return t.disturb(func(d *disturbance) {
		for _, name := range step.Nodes {
			if node := d.Node(name); node != nil {
				d.eachPodOn(node, func(pod *cluster.Pod, disruption *controller.Disruption) {
					disruption.Deleted = append(disruption.Deleted, pod)
				})
				d.RemoveNode(name)
			}
		}
	})
}
