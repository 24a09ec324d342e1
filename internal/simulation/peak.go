package simulation

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

// Peak returns the step that takes a cluster's own workloads to their peak, or nil if none has a peak above what it has now.
func Peak(c *cluster.Cluster) *Apply {
	autoscalers, step := cluster.ObjectsOf[*cluster.Autoscaler](c.Objects), &Apply{}
	for _, w := range c.Workloads() {
		if peak := w.AtPeak(autoscalers); peak != w.Workload && !w.Inferred && !w.Status.IsSuspended {
			step.Workloads = append(step.Workloads, peak)
		}
	}
	if len(step.Workloads) == 0 {
		return nil
	}
	return step
}

// AtPeak returns a cluster as it would be read at its peak. The pods that find no node there are Pending.
func AtPeak(c *cluster.Cluster) *cluster.Cluster {
	if step := Peak(c); step != nil {
		return Play(Start(c), step).cluster()
	}
	return c
}

// AtPeak returns the step with its workloads at their peak, by its own autoscalers and by the autoscalers of a cluster.
func (step *Apply) AtPeak(c *cluster.Cluster) *Apply {
	autoscalers := cluster.ObjectsOf[*cluster.Autoscaler](c.With(step.Objects).Objects)
	workloads := lists.Map(step.Workloads, func(w *cluster.Workload) *cluster.Workload { return w.AtPeak(autoscalers) })
	return &Apply{Workloads: workloads, Objects: step.Objects, Competes: step.Competes}
}
