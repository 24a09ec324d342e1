package controller

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// A PodFailure is why a pod does not run. One of its fields is set.
type PodFailure struct {
	Refusal    admission.Refusal
	Rejections []scheduler.Rejection
}

// Create makes a pod, with the claims that are made for it, and binds it. A pod that does not run is left out of the snapshot.
func (m *Manager) Create(pod scheduler.PodInfo, claims []cluster.Claim) (binding scheduler.Binding, runs bool) {
	m.addClaims(claims)
	if m.Refusal(pod.Pod) != nil {
		return binding, false
	}
	return m.Run(pod)
}

// Refusal returns why the API server does not take one more pod, or its new claims; or nil.
func (m *Manager) Refusal(pod *cluster.Pod) admission.Refusal {
	return cmp.Or(admission.CheckQuotas(m.Snapshot, pod), admission.CheckClaims(m.Snapshot, pod), admission.CheckWebhooks(m.Catalog, pod, m.isServed))
}

func (m *Manager) isServed(need cluster.Need) bool {
	return m.Plugins().IsServed(need, nil)
}

// Run is Create for a pod that the API server has admitted already, and whose claims it has.
func (m *Manager) Run(pod scheduler.PodInfo) (binding scheduler.Binding, runs bool) {
	m.prepareClaims(pod.Pod)
	binding, runs = m.Schedule(pod)
	if !runs && m.autoscaling && m.startNodeFor(pod) {
		binding, runs = m.Schedule(pod)
	}
	for _, victim := range binding.Victims {
		if rollout := m.rolloutOf[victim]; rollout != nil {
			rollout.forget(victim)
		}
	}
	return binding, runs
}

// Explain says why Create has failed for a pod.
func (m *Manager) Explain(pod scheduler.PodInfo) *PodFailure {
	if refusal := m.Refusal(pod.Pod); refusal != nil {
		return &PodFailure{Refusal: refusal}
	}
	return m.ExplainRun(pod)
}

// ExplainRun says why Run has failed for a pod.
func (m *Manager) ExplainRun(pod scheduler.PodInfo) *PodFailure {
	var rejections []scheduler.Rejection
	for _, rejection := range m.Scheduler.Explain(pod) {
		if slices.ContainsFunc(rejection.Nodes, isStarted) {
			rejection.Nodes = slices.DeleteFunc(slices.Clone(rejection.Nodes), isStarted)
		}
		if len(rejection.Nodes) > 0 {
			rejections = append(rejections, rejection)
		}
	}
	return &PodFailure{Rejections: scheduler.Merge(append(rejections, m.explainTemplates(pod)...)...)}
}
