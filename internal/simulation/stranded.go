package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
)

// judgeComeback notes whether the pods that a workload keeps would come back worse than before the steps. The workload is
// given as it was, and as it is.
func (c *comparison) judgeComeback(was, w *controller.Workload, result *Result) {
	var before comeback
	if was.RunningWorkload != nil {
		before = c.comebacks.byIndex[was.Index]
	}
	kept := c.keptPods(w)
	if !c.steps.hasApply && !c.mayStrand(was, w, kept) {
		return
	}
	after := tryComeback(c.after, w, kept)
	if after.strandedPods() > before.strandedPods() {
		result.Stranded = after.stranded
	}
	if len(after.victims) > len(before.victims) {
		result.WouldPreempt = after.victims
	}
}

// keptPods returns the bound pods that the last step has not made. The new pods come last.
func (c *comparison) keptPods(w *controller.Workload) []*cluster.Pod {
	kept := len(w.Bound)
	for _, pod := range slices.Backward(c.lastStep.lookUp(w.Key()).Created) {
		if kept > 0 && w.Bound[kept-1] == pod {
			kept--
		}
	}
	return w.Bound[:kept]
}

// mayStrand reports whether the pods that a workload keeps may no longer come back. If all fitted their own nodes before, a
// few pods tell.
func (c *comparison) mayStrand(was, w *controller.Workload, kept []*cluster.Pod) bool {
	if c.affectsRescheduling(was) || c.affectsNeighbours(was) {
		return true
	}
	e := c.steps.effects[w.Key()]
	if e == nil {
		return false
	}
	return c.comebacks.byIndex[was.Index].moves || tryComeback(c.after, w, c.exposedPods(w, e, kept)).moves
}

// affectsRescheduling reports whether a node that the workload's pods would move to, if they were made again, may no longer take them.
func (c *comparison) affectsRescheduling(was *controller.Workload) bool {
	moved := c.comebacks.byIndex[was.Index].moved
	for i, m := range moved {
		before, after := c.before.Node(m.to), c.after.Node(m.to)
		if before == nil || after == nil {
			return true
		}
		if after == before {
			continue
		}
		isShared := slices.ContainsFunc(moved[:i], func(other move) bool { return other.to == m.to })
		if pod, _ := was.Successor(c.after.Scheduler, m.old); isShared || !c.after.FitsOn(pod, after) {
			return true
		}
	}
	return false
}

// affectsNeighbours reports whether the workload minds a label that other nodes have lost or gained, or must sit beside a pod
// that has gone.
func (c *comparison) affectsNeighbours(was *controller.Workload) bool {
	if len(was.Bound) == 0 {
		return false
	}
	pod := was.Bound[0]
	if len(pod.Spread) > 0 && c.steps.addsNodes {
		return true
	}
	isChanged := func(key string) bool { return slices.Contains(c.steps.changedLabels, key) }
	if len(c.steps.changedLabels) > 0 && slices.ContainsFunc(domainLabels(pod), isChanged) {
		return true
	}
	selectors := pod.AffinitySelectors()
	return len(selectors) > 0 && slices.ContainsFunc(c.moved, func(other *cluster.Pod) bool { return c.before.SelectAll(selectors, other) })
}

// domainLabels returns the labels that give the pod's affinity and spread their domains: the topology keys, and the labels
// that pick the nodes which a spread counts.
func domainLabels(pod *cluster.Pod) []string {
	var keys []string
	for _, term := range pod.Terms {
		keys = append(keys, term.TopologyKey)
	}
	for _, constraint := range pod.Spread {
		keys = append(keys, constraint.TopologyKey)
	}
	if len(pod.Spread) > 0 {
		for _, term := range pod.NodeTerms() {
			for _, e := range term.MatchExpressions {
				keys = append(keys, e.Key)
			}
		}
	}
	return keys
}

// exposedPods returns the pods that are left on the changed nodes. Of the pods that a spread treats alike, since their domains
// have equally many pods, it returns the first.
func (c *comparison) exposedPods(w *controller.Workload, e *effect, kept []*cluster.Pod) []*cluster.Pod {
	type group struct {
		owner  cluster.Owner
		counts string
	}
	pods := lists.Keep(e.exposed, c.after.HasPod)
	seen, countsByOwner := map[group]bool{}, map[cluster.Owner]func(*cluster.NodeInfo) string{}
	for _, pod := range kept {
		if len(pod.Spread) == 0 || !c.after.HasPod(pod) || slices.Contains(pods, pod) {
			continue
		}
		if countsByOwner[pod.Owner] == nil {
			successor, _ := w.Successor(c.after.Scheduler, pod)
			countsByOwner[pod.Owner] = c.after.SpreadCounts(successor)
		}
		if g := (group{pod.Owner, countsByOwner[pod.Owner](c.after.Node(pod.Node))}); g.counts != "" && !seen[g] {
			seen[g] = true
			pods = append(pods, pod)
		}
	}
	return pods
}
