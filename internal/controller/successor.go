package controller

import (
	"maps"
	"slices"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// Refusal returns why the API server would not create the workload's pods today, or nil.
func (w *Workload) Refusal() admission.Refusal {
	if w.Template == nil {
		return nil
	}
	return w.Template.Refusal
}

// Successor returns the pod that takes the place of an old pod of the workload, and the claims that are made for it.
//
// It goes by the old pod and not by the template, since a pod also shows what webhooks add. The template, where it is known,
// tells what admission does today, and what the control plane has written over in the pod.
func (w *Workload) Successor(s *scheduler.Scheduler, old *cluster.Pod) (scheduler.PodInfo, []cluster.Claim) {
	info := copyForScheduling(s, old)
	pod := info.Pod
	pod.MadeBy = w.Workload
	if w.Template != nil && (w.Spec.NodeName != "" || len(w.Template.Pod.SelectorFrom) > 0) {
		pod.PodSpec = w.readmitted(*pod.PodSpec)
		info.Match = s.Match(pod.PodSpec)
	}
	if old.Node != "" && len(s.LimitRanges[pod.Namespace]) > 0 {
		pod.PodSpec = w.withDefaults(s.Catalog, pod)
	}
	if w.Daemon {
		info.OnlyNode = nodeOfDaemonPod(old)
		return info, nil
	}
	if len(pod.Ephemeral) == 0 || old.Node == "" {
		return info, nil
	}
	pod.Name += " (made again)"
	claims := ephemeralClaims(pod, false)
	pod.Claims = slices.Clip(pod.ClaimNames)
	for _, claim := range claims {
		pod.Claims = append(pod.Claims, claim.Name)
	}
	return info, claims
}

// readmitted gives a pod's spec its template's nodeName, and the labels that its namespace and RuntimeClass now select.
func (w *Workload) readmitted(spec cluster.PodSpec) *cluster.PodSpec {
	admitted := w.Template.Pod
	selector := map[string]string{}
	maps.Copy(selector, spec.NodeSelector)
	for key := range admitted.SelectorFrom {
		selector[key] = admitted.NodeSelector[key]
	}
	spec.NodeName = w.Spec.NodeName
	spec.NodeSelector = selector
	spec.SelectorFrom = admitted.SelectorFrom
	return &spec
}

// withDefaults gives a pod's spec the requests and limits that its namespace now fills in.
func (w *Workload) withDefaults(c *cluster.Catalog, pod *cluster.Pod) *cluster.PodSpec {
	var template cluster.Totals
	if w.Template != nil {
		template = w.Template.Pod.Totals
	}
	spec := *pod.PodSpec
	spec.Totals = admission.WithDefaults(c, pod, template)
	return &spec
}

// admittingNodes returns the nodes that admit the workload's pods, or that a daemon makes pods for.
func (w *Workload) admittingNodes(s *scheduler.Scheduler) *scheduler.NodeMatch {
	if w.Template != nil && (w.Daemon || len(w.Pods) == 0) {
		return w.Template.Nodes
	}
	pod, _ := w.Successor(s, w.Pods[0])
	return pod.Match
}

// copyForScheduling returns a pod like the old pod, that has no node yet.
func copyForScheduling(s *scheduler.Scheduler, old *cluster.Pod) scheduler.PodInfo {
	pod := *old
	pod.Node = ""
	pod.Nominated, pod.Terminating, pod.Unready, pod.Starting = false, false, false, false
	if pod.IsDaemon() {
		pod.PodSpec = new(asDaemonPod(*pod.PodSpec))
	}
	if pod.IsDaemon() && len(pod.RequiredTerms()) > 0 { // which name its node
		pod.Affinity = pod.Affinity.DeepCopy()
		pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
	}
	return scheduler.PodInfo{Pod: &pod, Match: s.Match(pod.PodSpec)}
}
