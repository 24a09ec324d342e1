// Package controller does to a snapshot what the controllers would: it makes and replaces pods as each workload's
// strategy says, binds their claims, and starts nodes for those that find none.
package controller

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// A Manager runs the controllers of one snapshot.
type Manager struct {
	*scheduler.Scheduler
	daemons     []Daemon
	rollouts    []*Rollout
	rolloutOf   map[*cluster.Pod]*Rollout
	waiting     map[cluster.Label][]*Rollout // those that wait for a pod to sit beside, by a label that it has
	autoscaling bool
}

// A Failure is why a pod does not run. One of its fields is set.
type Failure struct {
	Refusal    admission.Refusal
	Rejections []scheduler.Rejection
}

// NewManager returns one for a fork of a scheduler's snapshot. Each node that it starts gets the daemons.
func NewManager(base *scheduler.Scheduler, daemons []Daemon) *Manager {
	return &Manager{Scheduler: base.Fork(), daemons: slices.Clip(daemons), rolloutOf: map[*cluster.Pod]*Rollout{}, waiting: map[cluster.Label][]*Rollout{}}
}

// Fork returns a manager for a fork of the snapshot, with no rollouts of its own.
func (m *Manager) Fork() *Manager {
	fork := NewManager(m.Scheduler, m.daemons)
	fork.autoscaling = m.autoscaling
	return fork
}

// Apply starts a rollout, and takes it as far as it goes on the nodes that there are.
func (m *Manager) Apply(r *Revision) *Rollout {
	rollout := newRollout(m, r)
	m.rollouts = append(m.rollouts, rollout)
	if r.Daemon {
		m.replaceDaemon(r)
	}
	m.sync(rollout)
	if selectors := r.Pod.AffinitySelectors(); len(selectors) > 0 && !rollout.IsDone() {
		for _, label := range selectors[0].Anchors(func(label cluster.Label) int { return len(m.waiting[label]) }) {
			m.waiting[label] = append(m.waiting[label], rollout)
		}
	}
	return rollout
}

// sync takes a rollout further, and then those that may have waited for its pods. It reports whether any pod came or went.
func (m *Manager) sync(first *Rollout) (progress bool) {
	for queue := []*Rollout{first}; len(queue) > 0; queue = queue[1:] {
		if !queue[0].sync() {
			continue
		}
		progress = true
		if len(m.waiting) == 0 {
			continue
		}
		for _, label := range queue[0].Pod.Anchors() {
			m.waiting[label] = slices.DeleteFunc(m.waiting[label], (*Rollout).IsDone)
			queue = append(queue, m.waiting[label]...)
		}
	}
	return progress
}

// Settle goes on until no rollout gets any further, first on the nodes that there are and then with the autoscalers.
func (m *Manager) Settle() {
	m.syncAll()
	if m.EnableAutoscaling() {
		m.syncAll()
	}
}

// EnableAutoscaling has nodes started for the pods that fit on none. It reports whether any group can grow.
func (m *Manager) EnableAutoscaling() bool {
	m.autoscaling = len(m.Templates()) > 0
	return m.autoscaling
}

func (m *Manager) syncAll() {
	for progress := true; progress; {
		progress = false
		for _, rollout := range m.rollouts {
			progress = m.sync(rollout) || progress
		}
	}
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
	return cmp.Or(admission.CheckQuotas(m.Snapshot, pod), admission.CheckClaims(m.Snapshot, pod))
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
func (m *Manager) Explain(pod scheduler.PodInfo) *Failure {
	if refusal := m.Refusal(pod.Pod); refusal != nil {
		return &Failure{Refusal: refusal}
	}
	return m.ExplainRun(pod)
}

// ExplainRun says why Run has failed for a pod.
func (m *Manager) ExplainRun(pod scheduler.PodInfo) *Failure {
	var rejections []scheduler.Rejection
	for _, rejection := range m.Scheduler.Explain(pod) {
		rejection.Nodes = slices.DeleteFunc(slices.Clone(rejection.Nodes), isStarted)
		if len(rejection.Nodes) > 0 {
			rejections = append(rejections, rejection)
		}
	}
	return &Failure{Rejections: scheduler.Merge(append(rejections, m.explainTemplates(pod)...)...)}
}
