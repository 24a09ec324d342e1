package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
)

// Restart is the step that deletes the pods of a workload one after the other. It stops at the first pod that does not come back.
type Restart struct {
	Workload cluster.WorkloadKey
}

func (step Restart) play(t turn) *State {
	return t.disturb(func(d *disturbance) {
		if w := d.Workload(step.Workload); w != nil {
			d.disruptionOf(w).Restart = slices.DeleteFunc(slices.Clone(w.Bound), func(pod *cluster.Pod) bool { return pod.Mirror || !d.HasPod(pod) })
		}
	})
}
