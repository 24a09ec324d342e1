package controller

import (
	"cmp"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

// A drain evicts pods as their disruption budgets allow. As with kubectl, all the evictions that can start do so at once, so
// the drain is first in the queue.
type drain struct {
	manager      *Manager
	replacements []*Replacement // of the workloads that have pods to evict
}

// evict adds pods of a workload to the drain.
func (m *Manager) evict(r *Replacement, pods []*cluster.Pod) {
	if len(pods) == 0 {
		return
	}
	if m.drain == nil {
		m.drain = &drain{manager: m}
		m.queue = slices.Concat([]controller{m.drain}, m.queue)
	}
	earlier := r.evicting
	if len(earlier) == 0 {
		m.drain.replacements = append(m.drain.replacements, r)
	}
	for _, pod := range pods {
		if !slices.Contains(earlier, pod) {
			r.evicting = append(r.evicting, pod)
		}
	}
}

func (d *drain) sync() (progress bool) {
	for _, r := range d.replacements {
		r.evicting = slices.DeleteFunc(r.evicting, func(pod *cluster.Pod) bool {
			if r.gone[pod] {
				return true
			}
			if len(d.manager.BudgetsRefusing(pod)) > 0 {
				return false
			}
			d.manager.RemovePod(pod)
			if d.manager.Node(pod.Node).KeepsDeletedPods() {
				r.Terminating = append(r.Terminating, pod)
			}
			r.noteGone(pod)
			progress = true
			return true
		})
	}
	return progress
}

// BudgetsRefusing returns the budgets that keep a pod from being evicted, as they now stand. If several budgets select the
// pod, they all refuse. It follows kubernetes/kubernetes, pkg/registry/core/pod/storage/eviction.go.
func (m *Manager) BudgetsRefusing(pod *cluster.Pod) []cluster.BudgetStatus {
	if pod.Starting || pod.Terminating {
		return nil
	}
	pod = cmp.Or(m.nextPrimary(pod), pod) // after a handover, the pod has the budgets of a replica
	budgets := m.CurrentBudgetsOf(pod)
	for i := range budgets {
		budgets[i].Healthy -= m.countHeldBack(budgets[i].Budget, m.WorkloadOf(pod))
	}
	if len(budgets) == 1 && allowsEviction(budgets[0], pod) {
		return nil
	}
	return budgets
}

// countHeldBack counts the new pods of a workload that a budget selects, and that wait for a plugin on their nodes.
func (m *Manager) countHeldBack(budget *cluster.Budget, w *Workload) int {
	if w == nil {
		return 0
	}
	plugins := m.Plugins()
	isHeldBack := func(pod *cluster.Pod) bool {
		return pod.MadeBy != nil && pod.IsHealthy() && m.HasPod(pod) && m.Selects(budget.Selector, pod) && !plugins.HasStarted(pod)
	}
	count := lists.Count(w.Bound, isHeldBack)
	if r := m.ReplacementOf(w); r != nil {
		count += lists.Count(r.Created, isHeldBack)
	}
	return count
}

func allowsEviction(s cluster.BudgetStatus, pod *cluster.Pod) bool {
	if pod.Unready && (s.AlwaysEvictsUnready || s.Healthy >= s.Desired && s.Desired > 0) {
		return true
	}
	return s.DisruptionsAllowed() > 0
}

// IsEvictedBy reports whether a taint has the pod deleted, at once or when its toleration expires.
func IsEvictedBy(pod *cluster.Pod, taint corev1.Taint) bool {
	if taint.Effect != corev1.TaintEffectNoExecute {
		return false
	}
	i := slices.IndexFunc(pod.Tolerations, func(t corev1.Toleration) bool { return t.ToleratesTaint(logr.Discard(), &taint, true) })
	return i < 0 || pod.Tolerations[i].TolerationSeconds != nil
}
