package simulation

import (
	"slices"
	"strconv"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

// AtPeak returns a cluster as it would be read with its own workloads at their peak. The pods that find no node there are Pending.
func AtPeak(c *cluster.Cluster) *cluster.Cluster {
	autoscalers, step := cluster.ObjectsOf[*cluster.Autoscaler](c.Objects), &Apply{}
	var copies []*cluster.Pod
	for _, w := range c.Workloads() {
		switch peak := w.AtPeak(autoscalers); {
		case peak == w.Workload || w.Status.IsSuspended:
		case w.Inferred:
			copies = append(copies, morePodsLike(w, peak.Replicas-w.Replicas)...)
		default:
			step.Workloads = append(step.Workloads, peak)
		}
	}
	if len(copies) > 0 {
		grown := *c
		grown.Pods = slices.Concat(c.Pods, copies)
		c = WithPendingPodsTried(&grown)
	}
	if len(step.Workloads) > 0 {
		c = Play(Start(c), step).cluster()
	}
	return c
}

// morePodsLike returns pods with no node for a workload that is known by its pods alone. The claims of a new pod are not known.
func morePodsLike(w *cluster.RunningWorkload, count int) []*cluster.Pod {
	model := w.Pods[0]
	pods := make([]*cluster.Pod, min(count, cluster.MostPods))
	for i := range pods {
		pods[i] = &cluster.Pod{
			PodSpec: model.PodSpec, Namespace: model.Namespace, Name: w.Name + " (new pod " + strconv.Itoa(i+1) + ")",
			Labels: model.Labels, Terms: model.Terms, Owner: model.Owner, MadeBy: w.Workload,
		}
	}
	return pods
}

// AtPeak returns the step with its workloads at their peak, by its own autoscalers and by the autoscalers of a cluster.
func (step *Apply) AtPeak(c *cluster.Cluster) *Apply {
	autoscalers := cluster.ObjectsOf[*cluster.Autoscaler](c.With(step.Objects).Objects)
	workloads := lists.Map(step.Workloads, func(w *cluster.Workload) *cluster.Workload { return w.AtPeak(autoscalers) })
	return &Apply{Workloads: workloads, Objects: step.Objects, Competes: step.Competes}
}
