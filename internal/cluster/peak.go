package cluster

import "slices"

// AtPeak returns the workload with all the pods that it can have at one time: its autoscaler's maximum, or the parallelism of a
// Job. A CronJob is then in the middle of a run. It returns w itself if that changes nothing. Of two autoscalers, the later counts.
func (w *Workload) AtPeak(autoscalers []*Autoscaler) *Workload {
	replicas := max(w.Replicas, w.Parallelism)
	for _, a := range slices.Backward(autoscalers) {
		if a.Scales(w) {
			replicas = max(replicas, a.MaxReplicas)
			break
		}
	}
	if w.RunsApart || replicas == w.Replicas && w.Controller != CronJob {
		return w
	}
	peak := *w
	peak.Replicas = replicas
	peak.ReplicaSource = ReplicasGiven
	if w.Controller == CronJob {
		peak.Controller = ""
	}
	return &peak
}

// Scales reports whether the workload is the autoscaler's target.
func (a *Autoscaler) Scales(w *Workload) bool {
	return a.Namespace == w.Namespace && a.Kind == w.Kind && a.Name == w.Name
}
