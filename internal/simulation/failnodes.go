package simulation

import (
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// FailNodes is the step in which nodes stop answering, and stay in the cluster. It ends after the five minutes for which a
// pod tolerates that.
type FailNodes struct {
	Nodes []string
}

func (step FailNodes) play(t turn) *State {
	edit := NodeEdit{AddTaints: []corev1.Taint{cluster.Unreachable(corev1.TaintEffectNoSchedule), cluster.Unreachable(corev1.TaintEffectNoExecute)}}
	return t.disturb(func(d *disturbance) {
		for _, name := range step.Nodes {
			node := d.Node(name)
			if node == nil || node.KeepsDeletedPods() {
				continue
			}
			d.UpdateNode(edit.ApplyToNode(*node.Node))
			d.eachPodOn(d.Node(name), func(pod *cluster.Pod, disruption *controller.Disruption) {
				if !disruption.Workload.Daemon && !pod.Mirror {
					disruption.Abandoned = append(disruption.Abandoned, pod)
				}
			})
		}
	})
}
