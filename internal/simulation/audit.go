package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/parallel"
)

// An audit is a state in which the scheduler has tried every Pending pod again.
type audit struct {
	*round
	comebacks *comebacks
}

// Audit says of each workload of a state why its Pending or missing pods do not run, and whether its other pods would come back.
func Audit(state *State) *Outcome {
	m := state.manager()
	workloads := m.Workloads()
	var tasks []controller.Task
	for _, w := range workloads {
		if queued := w.Queued(); len(queued)+len(w.Waiting) > 0 {
			tasks = append(tasks, &controller.Disruption{Workload: w, Schedule: queued})
		}
	}
	outcome := newOutcome(m)
	outcome.Results = parallel.Map(workloads, audit{newRound(m, tasks), state.comebacks()}.result)
	return outcome
}

func (a audit) result(w *controller.Workload) Result {
	result := Result{Workload: w.Workload, Match: w.Match, Count: Count{Replicas: w.Wanted, Fit: len(w.Bound)}, Running: runningPods(a.start, w)}
	replacement := a.settled.ReplacementOf(w)
	switch stuck := a.stuckPods(w); {
	case len(w.Queued())+len(w.Waiting) > 0:
		result.Count = replacement.Count()
		result.Victims = replacement.Victims
		result.Outage = replacement.Outage
		result.Lost = replacement.Lost
		result.Unexplained = a.unexplained(w, replacement)
		a.countAlone(replacement.Result(), &result)
	case len(w.Pending) > 0: // all wait for a gate or another scheduler, so no pod is missing
	case len(stuck) > 0:
		result.Stuck = stuck
		result.Replicas = max(result.Replicas, len(w.Bound)+len(stuck))
	case a.lacksPods(w):
		result.Count = a.makeMissingPods(w)
	}
	comeback := a.comebacks.byIndex[w.Index]
	if result.PodFailure == nil && result.Crowded == nil {
		result.Stranded = comeback.stranded
		result.WouldPreempt = comeback.victims
	}
	result.Narrowed = comeback.narrowed
	result.Unqueued = slices.DeleteFunc(slices.Clone(w.Pending), (*cluster.Pod).IsQueued)
	bound := w.Bound
	if replacement != nil {
		bound = slices.Concat(replacement.Created, bound)
	}
	result.Unchecked = uncheckedOfPods(a.settled.Snapshot, bound)
	return result
}

// unexplained returns the pods that the scheduler has given up on, if they all fit on the nodes that there are.
func (a audit) unexplained(w *controller.Workload, r *controller.Replacement) []*cluster.Pod {
	needsNewNode := func(pod *cluster.Pod) bool { return a.start.Node(pod.Node) == nil }
	if !r.IsDone() || len(r.Victims) > 0 || slices.ContainsFunc(r.Created, needsNewNode) {
		return nil
	}
	return slices.DeleteFunc(w.Queued(), func(pod *cluster.Pod) bool { return !pod.Unschedulable })
}

// stuckPods returns the pods whose names a StatefulSet cannot use again, since no kubelet confirms that they have stopped.
func (a audit) stuckPods(w *controller.Workload) []*cluster.Pod {
	if w.Kind != "StatefulSet" || !w.Inferred && len(w.Bound) >= w.Replicas {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.Pods), func(pod *cluster.Pod) bool {
		node := a.start.Node(pod.Node)
		return !pod.Terminating || node == nil || !node.KeepsDeletedPods()
	})
}

// lacksPods reports whether the workload's controller has yet to make some pods.
func (a audit) lacksPods(w *controller.Workload) bool {
	switch {
	case w.Template == nil || w.RunsApart || w.Kind == "CronJob":
		return false
	case w.Kind == "Job":
		return len(w.Pods) == 0
	case !w.Daemon:
		return len(w.Bound) < w.Replicas
	}
	has := map[string]bool{}
	for _, pod := range w.Pods {
		has[pod.Node] = true
	}
	for node := range a.start.ExistingNodes() {
		if !has[node.Name] && node.Group == nil && w.Match.Admits(node) {
			return true
		}
	}
	return false
}

// makeMissingPods rolls the workload out in a fork, and keeps the pods that it has.
func (a audit) makeMissingPods(w *controller.Workload) Count {
	kept := *w.Workload
	kept.Strategy.KeepsOld = true
	m := a.settled.Fork()
	rollout := m.Apply(controller.NewRevision(m.Scheduler, &kept, w.Pods, w.Workload))
	m.Settle()
	count := rollout.Count()
	if count.IsRefused() {
		count.Fit = max(count.Fit, len(w.Bound))
	}
	return count
}
