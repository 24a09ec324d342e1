package controller

import (
	"slices"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// RefusalOf returns why the API server would not create the successor of a pod today, or nil.
func (w *Workload) RefusalOf(old *cluster.Pod) admission.Refusal {
	if refusal, isJudged := w.refusals[old.Security]; isJudged && w.keepsSecurity(old) {
		return refusal
	}
	if w.Template == nil {
		return nil
	}
	return w.Template.Refusal
}

// keepsSecurity reports whether a pod's successor has the pod's security contexts, and not the contexts of a newer template.
func (w *Workload) keepsSecurity(old *cluster.Pod) bool {
	return w.Template == nil || old.Security != "" && w.remaking.ageOf(old) != replacedTemplate
}

// readmitPods judges each set of security contexts that the workload's pods have. It judges no pod if the template is refused
// for another cause than Pod Security, since that cause holds for every pod.
func (w *Workload) readmitPods(c *cluster.Catalog) map[cluster.Security]admission.Refusal {
	if w.Template != nil && w.Template.Refusal != nil && !admission.IsOfPodSecurity(w.Template.Refusal) {
		return nil
	}
	refusals := map[cluster.Security]admission.Refusal{}
	for _, pod := range w.Pods {
		if _, isJudged := refusals[pod.Security]; !isJudged {
			refusals[pod.Security] = admission.Readmit(c, pod)
		}
	}
	return refusals
}

// Successor returns the pod that takes the place of an old pod of the workload, and the claims that are made for it. For a
// pod that was read as Pending, that is the pod itself.
func (w *Workload) Successor(s *scheduler.Scheduler, old *cluster.Pod) (scheduler.PodInfo, []cluster.Claim) {
	if isAdmitted(old) {
		return w.withOwnClaims(copyForScheduling(s, old), old)
	}
	return w.MadeAgain(s, old)
}

// MadeAgain is Successor for a pod that is deleted, also while it is Pending.
func (w *Workload) MadeAgain(s *scheduler.Scheduler, old *cluster.Pod) (scheduler.PodInfo, []cluster.Claim) {
	info := copyForScheduling(s, old)
	if w.remaking != nil && w.remaking.apply(info.Pod, old) {
		info.Match = s.Match(info.PodSpec)
	}
	if len(s.LimitRanges[old.Namespace]) > 0 {
		info.PodSpec = w.withDefaults(s.Catalog, info.Pod)
	}
	return w.withOwnClaims(info, old)
}

// withOwnClaims makes a pod the workload's, and gives it the claims of its ephemeral volumes.
func (w *Workload) withOwnClaims(info scheduler.PodInfo, old *cluster.Pod) (scheduler.PodInfo, []cluster.Claim) {
	pod := info.Pod
	pod.MadeBy = w.Workload
	if w.Daemon {
		info.OnlyNode = NodeOfDaemonPod(old)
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
	pod.Status = nil
	if pod.IsDaemon() {
		pod.PodSpec = new(asDaemonPod(*pod.PodSpec))
	}
	if pod.IsDaemon() && len(pod.RequiredTerms()) > 0 { // which name its node
		pod.Affinity = pod.Affinity.DeepCopy()
		pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
	}
	return scheduler.PodInfo{Pod: &pod, Match: s.Match(pod.PodSpec)}
}
