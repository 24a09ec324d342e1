package simulation

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/parallel"
)

// A Detail says how much Compare works out.
type Detail int

// The levels of detail.
const (
	// Full also tries other orders and later updates, and lists the workloads to which nothing happens.
	Full Detail = iota
	// Brief is for a question that is asked many times. Its cost grows only with the workloads that the steps concern.
	Brief
)

// Compare says what is new in a state that was played from an earlier state. If the last step applies a bundle, the results
// start with the bundle's workloads, in order. The cluster's own workloads follow, unless that is the only step.
//
// Crowded and Tight come from playing the last step again. To have them for every step, compare after each step.
func Compare(before, after *State, detail Detail) *Outcome {
	a := after.application
	if a == nil || before == after {
		return newComparison(before, after).outcome(detail)
	}
	outcome := a.outcome(detail)
	if after.history.previous == before.history {
		return outcome
	}
	applied := map[cluster.WorkloadKey]bool{}
	for _, w := range a.Workloads {
		applied[w.Key()] = true
	}
	others := newComparison(before, after).outcome(detail).Results
	outcome.Results = append(outcome.Results, slices.DeleteFunc(others, func(r Result) bool { return applied[r.Workload.Key()] })...)
	return outcome
}

// A comparison finds what is new for the workloads that a cluster has.
type comparison struct {
	before, after *controller.Manager
	isFromStart   bool       // no step has led to before
	comebacks     *comebacks // before the steps
	steps         *record    // all the steps together
	lastStep      *record
	round         *round         // of the last step, or nil
	moved         []*cluster.Pod // a pod of each workload whose controller has acted
}

func newComparison(before, after *State) *comparison {
	c := &comparison{before: before.manager(), after: after.manager(), comebacks: before.comebacks(), lastStep: newRecord(nil)}
	c.isFromStart = before.history == nil
	c.steps = after.history.since(before.history)
	if before != after {
		c.lastStep = after.history
		c.round = after.round
	}
	for key, e := range c.steps.effects {
		if w := c.before.Workload(key); e.hasActed && w != nil && len(w.Bound) > 0 {
			c.moved = append(c.moved, w.Bound[0])
		}
	}
	return c
}

func (c *comparison) outcome(detail Detail) *Outcome {
	nodes := c.after
	if c.round != nil {
		nodes = c.round.start // without the nodes that an autoscaler has started for the step
	}
	outcome, workloads := newOutcome(nodes), c.listed(detail)
	outcome.Upgrade = c.steps.upgrade
	outcome.Results = parallel.Map(workloads, c.result)
	starts := newStartCheck(c.after, outcome.Results)
	starts.judgeNodes(c.hasJoined)
	starts.judgeLostPlugins(c.before)
	starts.judgePods(func(i int) []*cluster.Pod { return c.steps.lookUp(workloads[i].Key()).Created })
	if detail == Full && c.round != nil {
		tight := c.round.tryOtherOrders(c.round.rankByRequest(corev1.ResourceCPU), c.round.rankByRequest(corev1.ResourceMemory))
		for i, w := range workloads {
			outcome.Results[i].Tight = tight[w.Workload]
		}
	}
	if c.steps.hasApply {
		outcome.Results = append(outcome.Results, c.vanished()...)
	}
	return outcome
}

// vanished returns the workloads that were known by their pods alone, and had no pod left when a bundle was applied.
func (c *comparison) vanished() []Result {
	var results []Result
	for _, was := range c.before.Workloads() {
		if e := c.steps.lookUp(was.Key()); c.after.Workload(was.Key()) == nil {
			results = append(results, Result{
				Workload: was.Workload, Match: was.Match, Count: Count{Replicas: was.Wanted}, Running: runningPods(c.before, was),
				Lost: !was.HasController(), Outage: e.Outage, Terminating: e.Terminating, Narrowed: e.narrowed,
			})
		}
	}
	return results
}

func (c *comparison) hasJoined(node *cluster.NodeInfo) bool {
	return c.before.Node(node.Name) == nil
}

// listed returns the workloads that get a result. In brief, these are the workloads that may be worse off: any other has
// its nodes, its room and its neighbours as before.
func (c *comparison) listed(detail Detail) []*controller.Workload {
	if detail == Full || c.steps.hasApply {
		return c.after.Workloads()
	}
	keys := slices.Collect(maps.Keys(c.steps.effects))
	others := c.comebacks.dependents
	if len(c.steps.changedLabels) > 0 || c.steps.addsNodes {
		others = c.before.Workloads()
	}
	for _, w := range others {
		if c.affectsRescheduling(w) || c.affectsNeighbours(w) {
			keys = append(keys, w.Key())
		}
	}
	workloads := make([]*controller.Workload, len(keys))
	for i, key := range keys {
		workloads[i] = c.after.Workload(key)
	}
	slices.SortFunc(workloads, func(a, b *controller.Workload) int { return a.Index - b.Index })
	return slices.Compact(workloads)
}

// result has no fault that the workload had before the steps.
func (c *comparison) result(w *controller.Workload) Result {
	was, e := c.before.Workload(w.Key()), c.steps.lookUp(w.Key())
	result := Result{
		Workload: w.Workload, Match: w.Match, Count: c.after.CountOf(w), Unchecked: uncheckedOfPods(c.after.Snapshot, c.stillBound(e.Created)),
		Victims: e.Victims, Lost: e.Lost, Outage: e.Outage, Terminating: slices.Concat(e.Terminating, e.waitedFor), Narrowed: e.narrowed,
		Stuck: e.Stuck, FailedJob: e.FailedJob,
	}
	if w.LacksNode {
		result.Unchecked = append(result.Unchecked, Unchecked{Kind: UncheckedMissingNode})
	}
	if was == nil { // an earlier step has applied the workload
		was = &controller.Workload{}
	}
	result.Running = runningPods(c.before, was)
	result.WasPending = len(was.Pending) > 0 && len(w.Pending)+len(w.Waiting) > 0
	isShortAtPeak := c.isFromStart && len(was.Waiting) > 0 // the dump has no such pods, so they are news too
	hasLostPods := len(w.Bound) < len(was.Bound) || isShortAtPeak
	waitedBefore := len(was.Waiting) >= len(w.Waiting) && !hasLostPods
	if c.round != nil && !waitedBefore {
		c.round.countAlone(w, &result)
	}
	mayWantMore := w.Daemon || c.steps.hasApply
	if waitedBefore || !mayWantMore && !hasLostPods { // no more pods are Pending than were
		result.Count = *cmp.Or(result.Crowded, &result.Count)
		result.PodFailure = nil
		result.Crowded = nil
	}
	if slices.ContainsFunc(w.Evicting, func(pod *cluster.Pod) bool { return !slices.Contains(was.Evicting, pod) }) {
		result.DrainBlock = &DrainBlock{len(w.Evicting), c.after.BudgetsRefusing(w.Evicting[0])}
	}
	if result.PodFailure == nil && result.Crowded == nil && result.DrainBlock == nil {
		c.judgeComeback(was, w, &result)
	}
	if len(e.Created) > 0 && was.RunningWorkload != nil {
		c.judgeNewPods(was, w, c.stillBound(e.Created), &result)
	}
	return result
}

// judgeNewPods looks at where the pods that the steps have made for a workload have gone.
func (c *comparison) judgeNewPods(was, w *controller.Workload, created []*cluster.Pod, result *Result) {
	if result.PodFailure == nil && result.Crowded == nil {
		result.Doubts = c.doubts(was)
	}
	for _, pod := range created {
		if !w.Daemon && c.after.HasPod(pod) && c.after.Node(pod.Node).HasTaint(cluster.Cordon().Key) && slices.Contains(c.steps.drained, pod.Node) {
			result.Returned = append(result.Returned, pod)
		}
		if job := w.JobOf(pod); job != nil && !job.Status.Retries.IsKnown && result.FailedJob == nil {
			result.Unchecked = append(result.Unchecked, Unchecked{UncheckedField, "backoffLimit"})
		}
		if w.Kind != "StatefulSet" || !pod.HasHostPath {
			continue
		}
		if i := slices.IndexFunc(was.Bound, func(old *cluster.Pod) bool { return old.Name == pod.Name }); i >= 0 && was.Bound[i].Node != pod.Node {
			result.LeftHostPath = append(result.LeftHostPath, was.Bound[i])
		}
	}
}

// stillBound leaves out the pods whose node a later step has removed.
func (c *comparison) stillBound(pods []*cluster.Pod) []*cluster.Pod {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *cluster.Pod) bool { return c.after.Node(pod.Node) == nil })
}
