package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/parallel"
)

// Audit says of each workload why its Pending or missing pods do not run, and whether the others would come back.
func (r *Running) Audit() *State {
	var disruptions []disruption
	for _, w := range r.workloads {
		if queued := w.queued(); len(queued) > 0 {
			disruptions = append(disruptions, disruption{runningWorkload: w, waiting: queued})
		}
	}
	rec, restarts, state := r.recover(r.base, disruptions), r.restarts(), r.newState(r.base)
	state.Results, state.Fates = make([]Result, len(r.workloads)), make([]Fate, len(r.workloads))
	parallel.Each(r.workloads, func(w *runningWorkload) {
		result, fate := w.untouched()
		switch queued, stuck := w.queued(), r.stuckPods(w); {
		case len(queued) > 0:
			result, fate = rec.describe(r.base, disruption{runningWorkload: w, waiting: queued})
			fate.Unexplained = rec.unexplained(rec.of[w])
		case len(w.pending) > 0: // all wait for a gate or another scheduler, so none is missing
		case len(stuck) > 0:
			fate.Stuck = stuck
			result.Replicas = max(result.Replicas, len(w.bound)+len(stuck))
		case r.lacksPods(w):
			result.Count = r.makeMissingPods(rec.manager, w)
		}
		if result.Failure == nil && result.Crowded == nil {
			fate.Stranded = restarts[w.index].stranded
			fate.WouldPreempt = restarts[w.index].victims
		}
		fate.Unqueued = slices.DeleteFunc(slices.Clone(w.pending), (*cluster.Pod).IsQueued)
		fate.Narrowed = restarts[w.index].narrowed
		result.Unchecked = uncheckedOfPods(rec.manager.Snapshot, slices.Concat(rec.createdOf(w), w.bound))
		state.Results[w.index], state.Fates[w.index] = result, fate
	})
	return state
}

// queued returns the Pending pods that the scheduler looks at.
func (w *runningWorkload) queued() []*cluster.Pod {
	return slices.DeleteFunc(slices.Clone(w.pending), func(pod *cluster.Pod) bool { return !pod.IsQueued() })
}

func (rec *recovery) createdOf(w *runningWorkload) []*cluster.Pod {
	if p := rec.of[w]; p != nil {
		return p.created
	}
	return nil
}

// unexplained returns the pods that the scheduler has given up on, if they all fit on the nodes that there are.
func (rec *recovery) unexplained(p *progress) []*cluster.Pod {
	needsNewNode := func(pod *cluster.Pod) bool { return rec.running.base.Node(pod.Node) == nil }
	if len(p.waiting)+len(p.victims) > 0 || slices.ContainsFunc(p.created, needsNewNode) {
		return nil
	}
	return slices.DeleteFunc(p.queued(), func(pod *cluster.Pod) bool { return !pod.Unschedulable })
}

// stuckPods returns those whose names a StatefulSet cannot use again, since no kubelet confirms that they have stopped.
func (r *Running) stuckPods(w *runningWorkload) []*cluster.Pod {
	if w.Kind != "StatefulSet" || !w.Inferred && len(w.bound) >= w.Replicas {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(w.Pods), func(pod *cluster.Pod) bool {
		node := r.base.Node(pod.Node)
		return !pod.Terminating || node == nil || !node.KeepsDeletedPods()
	})
}

// lacksPods reports whether the workload's controller has yet to make some.
func (r *Running) lacksPods(w *runningWorkload) bool {
	switch {
	case w.Template == nil || w.RunsApart || w.Kind == "CronJob":
		return false
	case w.Kind == "Job":
		return len(w.Pods) == 0
	case !w.Daemon:
		return len(w.bound) < w.Replicas
	}
	has := map[string]bool{}
	for _, pod := range w.Pods {
		has[pod.Node] = true
	}
	for node := range r.base.ExistingNodes() {
		if !has[node.Name] && w.match.Admits(node) {
			return true
		}
	}
	return false
}

// makeMissingPods lets the workload's controller act in a fork, and keeps the pods that it has.
func (r *Running) makeMissingPods(from *controller.Manager, w *runningWorkload) Count {
	kept := *w.Workload
	kept.Strategy.KeepsOld = true
	manager := from.Fork()
	rollout := manager.Apply(controller.NewRevision(manager.Scheduler, &kept, w.Pods, w.Workload))
	manager.Settle()
	count := countOf(rollout)
	if count.IsRefused() {
		count.Fit = max(count.Fit, len(w.bound))
	}
	return count
}
