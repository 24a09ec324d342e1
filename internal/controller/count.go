package controller

import (
	"placement.fn/set-placement/internal/scheduler"
)

// A Count says how many of a workload's pods run, and why the next pod does not.
type Count struct {
	Replicas, Fit int
	*PodFailure
}

// IsShort reports whether some pods do not run.
func (c Count) IsShort() bool {
	return c.Fit < c.Replicas
}

// Rejected returns why the nodes do not take the next pod, if that is why it does not run.
func (c Count) Rejected() []scheduler.Rejection {
	if c.PodFailure == nil {
		return nil
	}
	return c.Rejections
}

// IsRefused reports whether the API server does not create the next pod.
func (c Count) IsRefused() bool {
	return c.PodFailure != nil && c.Refusal != nil
}

// CountOf counts the pods of a workload of the cluster, and explains the first pod that waits for a node.
func (m *Manager) CountOf(w *Workload) Count {
	count := Count{Replicas: w.Wanted, Fit: len(w.Bound)}
	if len(w.Waiting) == 0 {
		return count
	}
	switch pod, _ := w.Successor(m.Scheduler, w.Waiting[0]); {
	case isAdmitted(w.Waiting[0]):
		count.PodFailure = m.ExplainRun(pod)
	case w.RefusalOf(w.Waiting[0]) != nil:
		count.PodFailure = &PodFailure{Refusal: w.RefusalOf(w.Waiting[0])}
	default:
		count.PodFailure = m.Explain(pod)
	}
	return count
}
