package simulation

import (
	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// This file has the rules for applying a workload that the cluster has already.

// liveObjects returns the cluster's controllers and finished Jobs.
func liveObjects(c *cluster.Cluster) map[cluster.WorkloadKey]*cluster.Workload {
	objects := c.Controllers()
	for _, job := range cluster.ObjectsOf[*cluster.FinishedJob](c.Objects) {
		objects[job.Key()] = job.Workload
	}
	return objects
}

// finishedPods returns the finished pod that has the name of a bundle's Pod, if the cluster has such a pod.
func finishedPods(c *cluster.Cluster, w *cluster.Workload) []*cluster.Pod {
	var pods []*cluster.Pod
	for _, finished := range cluster.ObjectsOf[*cluster.FinishedPod](c.Objects) {
		if w.Owns(finished.Pod) {
			pods = append(pods, finished.Pod)
		}
	}
	return pods
}

// validateUpdate returns the refusal of a change that cannot be made in place, and notes what cannot be compared.
func (a *application) validateUpdate(i int, r *controller.Revision, own []*cluster.Pod, live *cluster.Workload) admission.Refusal {
	var refusal admission.Refusal
	if r.Kind == "Pod" && len(own) == 0 {
		own = finishedPods(a.cluster, r.Workload)
	}
	switch {
	case r.IsRecreated:
	case r.Kind == "Pod" && len(own) > 0:
		if refusal = r.ValidatePodUpdate(own[0]); refusal == nil {
			a.note(i, UncheckedPodUpdate)
		}
	default:
		refusal = admission.ValidateUpdate(r.Workload, live)
		isUncompared := live == nil && len(own) > 0 || live != nil && (!live.Digest.IsKnown() || !r.Digest.IsKnown())
		if refusal == nil && r.IsJob() && isUncompared {
			a.note(i, UncheckedTemplate)
		}
	}
	return refusal
}

// deferRefusal lifts the refusal by Pod Security from a revision that needs no new pod, and returns the pods that it strands.
func deferRefusal(m *controller.Manager, r *controller.Revision) *Stranding {
	if !admission.IsOfPodSecurity(r.Refusal) || len(r.Current) == 0 || len(r.Old) > 0 {
		return nil
	}
	admitted := *r
	admitted.Refusal = nil
	if rollout := m.Fork().Apply(&admitted); !rollout.IsDone() || len(rollout.Created) > 0 {
		return nil
	}
	stranding := &Stranding{Pods: len(r.Current), PodFailure: &controller.PodFailure{Refusal: r.Refusal}}
	r.Refusal = nil
	return stranding
}

// judgeUpdate tries whether a blocked rollout would end if an old pod could stop first. If the dump cannot tell whether the
// template has changed, and a rollout would not end, it notes the template as unchecked.
func (v *verdict) judgeUpdate(i int, result *Result) {
	revision := v.revisions[i]
	if result.IsRefused() && !result.Blocked {
		return
	}
	result.Stranded = v.stranded[i]
	result.Awaited = v.start.AwaitedPods(revision)
	switch {
	case result.Blocked:
		result.MayStopFirst = v.playAlone(i, revision.StoppingFirst()).IsDone()
	case result.NextUpdate != nil:
		result.MayStopFirst = result.Stranded == nil && v.playAlone(i, revision.Renewed().StoppingFirst()).IsDone()
	}
	if !revision.MayHaveChanged || result.IsShort() || revision.IsJob() || revision.Kind == "Pod" {
		return
	}
	if result.NextUpdate != nil || result.Stranded != nil || !v.playAlone(i, revision.Renewed()).IsDone() {
		result.Unchecked = append(result.Unchecked, Unchecked{Kind: UncheckedTemplate})
	}
}
