package simulation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// An audit is a state in which the scheduler has tried every Pending pod again.
type audit struct {
	*round
	comebacks *comebacks
}

// Audit says of each workload of a state why its Pending or missing pods do not run, and whether its other pods would come back.
func Audit(state *State) *Outcome {
	m := retryPlugins(state.manager())
	if m.AsRead().LacksNodes() {
		return auditWithoutNodes(m)
	}
	workloads := m.Workloads()
	var tasks []controller.Task
	for _, w := range workloads {
		queued := w.Queued()
		if w.Spec.Plugin != nil {
			queued = append(queued, missingDaemonPods(m, w)...)
		}
		if len(queued)+len(w.Waiting) > 0 {
			tasks = append(tasks, &controller.Disruption{Workload: w, Schedule: queued})
		}
	}
	outcome := newOutcome(m)
	a := audit{newRound(m, tasks), state.comebacks()}
	outcome.Results = parallel.Map(workloads, a.result)
	starts := newStartCheck(a.settled, outcome.Results)
	starts.judgeNodes(anyNode)
	starts.judgePods(func(i int) []*cluster.Pod { return a.unreadyPods(workloads[i]) })
	return outcome
}

// unreadyPods returns the pods of a workload that have a node, or have just got one, and are not ready.
func (a audit) unreadyPods(w *controller.Workload) []*cluster.Pod {
	pods := lists.Keep(w.Bound, func(pod *cluster.Pod) bool { return pod.Unready })
	if replacement := a.settled.ReplacementOf(w); replacement != nil {
		pods = append(pods, replacement.Created...)
	}
	return pods
}

func (a audit) result(w *controller.Workload) Result {
	result := Result{Workload: w.Workload, Match: w.Match, Count: Count{Replicas: w.Wanted, Fit: len(w.Bound)}, Running: runningPods(a.start, w)}
	replacement := a.settled.ReplacementOf(w)
	switch stuck := a.stuckPods(w); {
	case replacement != nil && (len(w.Queued())+len(w.Waiting) > 0 || w.Daemon && w.Spec.Plugin != nil):
		result.Count = replacement.Count()
		result.Victims = replacement.Victims
		result.Outage = replacement.Outage
		result.Lost = replacement.Lost
		a.countAlone(replacement.Result(), &result)
		if result.PodFailure != nil && !result.IsRefused() && len(w.Pending) > 0 {
			a.judgePendingPods(w, &result)
		}
	case len(w.Pending) > 0: // all wait for a gate or another scheduler, so no pod is missing
	case len(stuck) > 0:
		result.Stuck = stuck
		result.Replicas = max(result.Replicas, len(lists.Unique(slices.Concat(w.Bound, stuck))))
	case a.missingPods(w) > 0:
		result.Count = a.makeMissingPods(w)
	}
	comeback := a.comebacks.byIndex[w.Index]
	if result.PodFailure == nil && result.Crowded == nil {
		result.Stranded = comeback.stranded
		result.WouldPreempt = comeback.victims
	}
	result.Narrowed = comeback.narrowed
	result.Unqueued = slices.DeleteFunc(slices.Clone(w.Pending), (*cluster.Pod).IsQueued)
	result.HasNoNode = w.Daemon && w.Template != nil && len(w.Pods) == 0 && !a.admitsAny(w)
	result.Observed = a.observe(w, &result)
	bound := w.Bound
	if replacement != nil {
		bound = slices.Concat(replacement.Created, bound)
	}
	result.Unchecked = uncheckedOfPods(a.settled.Snapshot, bound)
	return result
}

// judgePendingPods looks for what else is in the way of pods that fit no node: an earlier template or admission, or the old
// pods of a rolling update.
func (a audit) judgePendingPods(w *controller.Workload, result *Result) {
	pending := w.Pending[0]
	if w.HasController() && w.RefusalOf(pending) == nil {
		m := a.settled.Fork()
		if _, runs := m.Create(w.MadeAgain(m.Scheduler, pending)); runs {
			result.Outdated = w.Pending
			return
		}
	}
	key := w.RevisionLabel()
	old := lists.Keep(w.Bound, func(pod *cluster.Pod) bool { return pod.Labels[key] != pending.Labels[key] })
	if len(old) == 0 || w.Daemon || w.Kind == "StatefulSet" {
		return
	}
	runsWithout := func(stopped []*cluster.Pod) bool {
		m := a.start.Fork()
		for _, pod := range stopped {
			m.RemovePod(pod)
		}
		pod, _ := w.Successor(m.Scheduler, pending)
		_, runs := m.Run(pod)
		return runs
	}
	result.Blocked = runsWithout(old)
	result.MayStopFirst = runsWithout(old[:1])
	result.OldPods = len(old)
	result.Replicas = w.Replicas
}

// stuckPods returns the pods on unreachable nodes that are never replaced: a StatefulSet cannot use a name again before a
// kubelet confirms that the pod has stopped, some Jobs wait for that too, and a pod that tolerates the node for ever is not evicted.
func (a audit) stuckPods(w *controller.Workload) []*cluster.Pod {
	needsNames := w.Kind == "StatefulSet" && (w.Inferred || len(w.Bound) < w.Replicas)
	return lists.Keep(w.Pods, func(pod *cluster.Pod) bool {
		switch node := a.start.Node(pod.Node); {
		case w.Daemon || pod.Mirror || node == nil || !node.KeepsDeletedPods():
			return false
		case pod.Terminating:
			isReplaced := len(w.Bound) >= max(w.Parallelism, 1)
			return needsNames || w.AwaitsFailureOf(pod) && !isReplaced
		}
		return !controller.IsEvictedBy(pod, cluster.Unreachable(corev1.TaintEffectNoExecute))
	})
}

func (a audit) admitsAny(w *controller.Workload) bool {
	return slices.ContainsFunc(a.start.Nodes(), func(node *cluster.NodeInfo) bool { return node != nil && w.Match.Admits(node) })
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
