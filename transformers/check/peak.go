package check

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/rewrite"
)

// AtPeak returns the destination with its clusters' own workloads at their peak. Its bundle is then applied at its peak too.
func (d Destination) AtPeak() Destination {
	d.IsAtPeak = true
	d.Clusters = lists.Map(d.Clusters, simulation.AtPeak)
	return d
}

// toApply returns the step that applies the destination's bundle.
func (d Destination) toApply(placementOf func(*rewrite.Move) placement.Placement) *simulation.Apply {
	step := d.Bundle.ToApply(placementOf)
	if d.IsAtPeak && len(d.Clusters) > 0 {
		return step.AtPeak(d.Clusters[0])
	}
	return step
}

// UntriedPeaks returns the IDs of some workloads of the real cluster whose peak is not judged. At the peak, these are the workloads
// whose autoscaler's maximum is not known.
func (d Destination) UntriedPeaks(workloads []*cluster.Workload) []string {
	objects := d.Real().Objects
	if d.Bundle != nil {
		objects = slices.Concat(objects, d.Bundle.Objects)
	}
	byTarget := map[cluster.WorkloadKey][]*cluster.Autoscaler{}
	for _, a := range cluster.ObjectsOf[*cluster.Autoscaler](objects) {
		byTarget[cluster.WorkloadKey{Kind: a.Kind, Namespace: a.Namespace, Name: a.Name}] = []*cluster.Autoscaler{a}
	}
	isUntried := func(w *cluster.Workload) bool {
		own := byTarget[w.Key()]
		return len(own) > 0 && own[0].MaxReplicas == 0 || !d.IsAtPeak && !w.Status.IsSuspended && w.AtPeak(own) != w
	}
	return lists.Map(lists.Keep(workloads, isUntried), func(w *cluster.Workload) string { return w.ID })
}
