package controller

import (
	"maps"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// A Maker makes again the pods of one workload of the cluster.
//
// It goes by each pod and not by the template, since a pod also shows what webhooks add. The template, where it is known,
// tells what admission does today, and what the control plane has written over in the pod.
type Maker struct {
	*cluster.RunningWorkload
	Template *Revision // nil if the workload is known by its pods alone
}

// NewMaker returns the one for a workload.
func NewMaker(s *scheduler.Scheduler, w *cluster.RunningWorkload) Maker {
	if w.Inferred {
		return Maker{w, nil}
	}
	return Maker{w, NewRevision(s, w.Workload, nil, nil)}
}

// Refusal returns why the API server would not create the workload's pods today, or nil.
func (m Maker) Refusal() admission.Refusal {
	if m.Template == nil {
		return nil
	}
	return m.Template.Refusal
}

// Replacement returns the pod that takes the place of one of the workload's, and the claims that are made for it.
func (m Maker) Replacement(s *scheduler.Scheduler, old *cluster.Pod) (scheduler.PodInfo, []cluster.Claim) {
	info := Successor(s, old)
	pod := info.Pod
	pod.MadeBy = m.Workload
	if m.Template != nil && (m.Spec.NodeName != "" || len(m.Template.Pod.SelectorFrom) > 0) {
		pod.PodSpec = m.readmitted(*pod.PodSpec)
		info.Match = s.Match(pod.PodSpec)
	}
	if old.Node != "" && len(s.LimitRanges[pod.Namespace]) > 0 {
		pod.PodSpec = m.withDefaults(s.Catalog, pod)
	}
	if m.Daemon {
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

// readmitted gives a pod's spec its template's nodeName, and the labels that its namespace and RuntimeClass now select.
func (m Maker) readmitted(spec cluster.PodSpec) *cluster.PodSpec {
	admitted := m.Template.Pod
	selector := map[string]string{}
	maps.Copy(selector, spec.NodeSelector)
	for key := range admitted.SelectorFrom {
		selector[key] = admitted.NodeSelector[key]
	}
	spec.NodeName = m.Spec.NodeName
	spec.NodeSelector = selector
	spec.SelectorFrom = admitted.SelectorFrom
	return &spec
}

// withDefaults gives a pod's spec the requests and limits that its namespace now fills in.
func (m Maker) withDefaults(c *cluster.Catalog, pod *cluster.Pod) *cluster.PodSpec {
	var template cluster.Totals
	if m.Template != nil {
		template = m.Template.Pod.Totals
	}
	spec := *pod.PodSpec
	spec.Totals = admission.WithDefaults(c, pod, template)
	return &spec
}

// Nodes returns those that admit the workload's pods, or that a daemon makes pods for.
func (m Maker) Nodes(s *scheduler.Scheduler) *scheduler.NodeMatch {
	if m.Template != nil && (m.Daemon || len(m.Pods) == 0) {
		return m.Template.Nodes
	}
	pod, _ := m.Replacement(s, m.Pods[0])
	return pod.Match
}

// NodeOfDaemonPod returns the one that a DaemonSet's pod is on, or is made for.
func NodeOfDaemonPod(pod *cluster.Pod) string {
	for _, term := range pod.RequiredTerms() {
		for _, e := range term.MatchFields {
			if e.Key == metav1.ObjectNameField && e.Operator == corev1.NodeSelectorOpIn && len(e.Values) == 1 {
				return e.Values[0]
			}
		}
	}
	return pod.Node
}

// IsEvictedBy reports whether a taint has the pod deleted, at once or when its toleration expires.
func IsEvictedBy(pod *cluster.Pod, taint corev1.Taint) bool {
	if taint.Effect != corev1.TaintEffectNoExecute {
		return false
	}
	i := slices.IndexFunc(pod.Tolerations, func(t corev1.Toleration) bool { return t.ToleratesTaint(logr.Discard(), &taint, true) })
	return i < 0 || pod.Tolerations[i].TolerationSeconds != nil
}
