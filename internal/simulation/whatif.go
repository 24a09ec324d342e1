package simulation

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/scheduler"
)

// A whatIf is a fork with a change made to its nodes, before any controller has acted on that.
type whatIf struct {
	*Running
	Change
	changed  *scheduler.Scheduler
	touched  map[*runningWorkload]*disruption // those with a pod on the nodes, or that gain one there
	onNodes  map[*runningWorkload][]*cluster.Pod
	narrowed map[*runningWorkload][]LeftNode
}

// WhatIf makes a change to the nodes with these names. Its state has every workload, and no fault that was there before.
func (r *Running) WhatIf(change Change, nodes []string) *State {
	w := r.newWhatIf(change, nodes)
	rec := r.recover(w.changed, w.disruptions())
	state := w.describe(rec, r.workloads)
	w.tryOtherOrders(rec, state)
	return state
}

// QuickWhatIf is WhatIf for one of many trials. Its state has only the workloads that the change may concern, and no
// order is tried but one.
func (r *Running) QuickWhatIf(change Change, nodes []string) *State {
	w := r.newWhatIf(change, nodes)
	rec := r.recover(w.changed, w.disruptions())
	return w.describe(rec, w.concerned(rec))
}

func (r *Running) newWhatIf(change Change, nodes []string) *whatIf {
	w := &whatIf{
		Running: r, Change: change, changed: r.base.Fork(),
		touched: map[*runningWorkload]*disruption{}, onNodes: map[*runningWorkload][]*cluster.Pod{}, narrowed: map[*runningWorkload][]LeftNode{},
	}
	for _, name := range nodes {
		before := r.base.Node(name)
		if change.Lose {
			w.changed.RemoveNode(name)
		} else {
			w.changed.UpdateNode(change.applyTo(*before.Node))
		}
		for _, pod := range before.Pods {
			w.disrupt(pod, before)
		}
		if change.changesLabels() || len(change.RemoveTaints)+len(change.AddTaints) > 0 {
			w.startDaemons(before)
		}
	}
	return w
}

func (w *whatIf) disruptionOf(workload *runningWorkload) *disruption {
	if w.touched[workload] == nil {
		w.touched[workload] = &disruption{runningWorkload: workload}
	}
	return w.touched[workload]
}

// disrupt does to a pod what the change to its node does.
func (w *whatIf) disrupt(pod *cluster.Pod, before *cluster.NodeInfo) {
	if pod.Terminating {
		return
	}
	d, node := w.disruptionOf(w.workloadOf[pod]), w.changed.Node(pod.Node)
	w.onNodes[d.runningWorkload] = append(w.onNodes[d.runningWorkload], pod)
	isDeleted := w.Lose || !pod.Mirror && slices.ContainsFunc(w.AddTaints, func(taint corev1.Taint) bool { return controller.IsEvictedBy(pod, taint) })
	if d.Daemon && !w.Lose {
		isDeleted = isDeleted || d.match.Selects(before) && !d.match.Selects(node)
		if !d.match.Admits(node) && (isDeleted || d.match.Admits(before)) {
			w.narrowed[d.runningWorkload] = append(w.narrowed[d.runningWorkload], LeftNode{node.Name, d.match.Reasons(node)[0], isDeleted})
		}
	}
	switch {
	case isDeleted:
		w.changed.RemovePod(pod)
		d.deleted = append(d.deleted, pod)
	case w.Drain && !d.Daemon && !pod.Mirror:
		d.draining = append(d.draining, pod)
	}
}

// startDaemons gives a node the pods of the daemons that it admits only now.
func (w *whatIf) startDaemons(before *cluster.NodeInfo) {
	node := w.changed.Node(before.Name)
	for _, daemon := range w.workloads {
		if !daemon.Daemon || daemon.Template == nil || node == nil || daemon.match.Admits(before) || !daemon.match.Admits(node) ||
			slices.ContainsFunc(node.Pods, func(pod *cluster.Pod) bool { return w.workloadOf[pod] == daemon }) {
			continue
		}
		pod := *daemon.Template.Pod.Pod
		pod.Node = node.Name
		d := w.disruptionOf(daemon)
		d.waiting = append(d.waiting, &pod)
	}
}

// disruptions returns those that make a controller act, in the scheduler's order.
func (w *whatIf) disruptions() []disruption {
	var list []disruption
	for _, d := range w.touched {
		if len(d.deleted)+len(d.draining)+len(d.waiting) == 0 {
			continue
		}
		if d.isOrdered() { // its Pending pods may hold up the others
			d.waiting = d.pending
		}
		list = append(list, *d)
	}
	slices.SortFunc(list, func(a, b disruption) int { return a.index - b.index })
	return list
}

// concerned returns the workloads that may be worse off. Any other has its nodes, its room and its neighbours as before.
func (w *whatIf) concerned(rec *recovery) []*runningWorkload {
	others := w.dependents()
	if w.changesLabels() {
		others = w.workloads
	}
	found := slices.AppendSeq(slices.Collect(maps.Keys(w.touched)), maps.Keys(rec.of))
	for _, workload := range others {
		if w.changesWayBack(rec, workload) || w.changesNeighbours(rec, workload) {
			found = append(found, workload)
		}
	}
	slices.SortFunc(found, func(a, b *runningWorkload) int { return a.index - b.index })
	return slices.Compact(found)
}

// changesWayBack reports whether a node that the workload's pods would move to, if they were made again, may no longer take them.
func (w *whatIf) changesWayBack(rec *recovery, workload *runningWorkload) bool {
	moved := w.restarts()[workload.index].moved
	for i, m := range moved {
		before, after := w.base.Node(m.to), rec.manager.Node(m.to)
		if before == nil || after == nil {
			return true
		}
		if after == before {
			continue
		}
		isShared := slices.ContainsFunc(moved[:i], func(other move) bool { return other.to == m.to })
		if pod, _ := workload.Replacement(rec.manager.Scheduler, m.old); isShared || !rec.manager.FitsOn(pod, after) {
			return true
		}
	}
	return false
}

// changesNeighbours reports whether the workload minds the labels of other nodes, or must sit beside a pod that has gone.
func (w *whatIf) changesNeighbours(rec *recovery, workload *runningWorkload) bool {
	if len(workload.bound) == 0 {
		return false
	}
	pod := workload.bound[0]
	if w.changesLabels() && w.changesDomainsOf(pod) {
		return true
	}
	selectors := pod.AffinitySelectors()
	return len(selectors) > 0 && slices.ContainsFunc(rec.order, func(p *progress) bool { return len(p.bound) > 0 && w.base.SelectAll(selectors, p.bound[0]) })
}

func (w *whatIf) describe(rec *recovery, workloads []*runningWorkload) *State {
	state := w.newState(w.changed)
	state.Results, state.Fates = make([]Result, len(workloads)), make([]Fate, len(workloads))
	indexes := make([]int, len(workloads))
	for i := range indexes {
		indexes[i] = i
	}
	parallel.Each(indexes, func(i int) { state.Results[i], state.Fates[i] = w.describeWorkload(rec, workloads[i]) })
	return state
}

func (w *whatIf) describeWorkload(rec *recovery, workload *runningWorkload) (Result, Fate) {
	result, fate := workload.untouched()
	if rec.of[workload] != nil {
		result, fate = rec.describe(w.changed, *cmp.Or(w.touched[workload], &disruption{runningWorkload: workload}))
		if result.Fit >= len(workload.bound) && !workload.Daemon { // no more of its pods are Pending than were
			result.Failure = nil
		}
	}
	fate.Narrowed = w.narrowed[workload]
	if workload.lacksNode {
		result.Unchecked = append(result.Unchecked, Unchecked{Kind: UncheckedMissingNode})
	}
	if result.Failure == nil && result.Crowded == nil && fate.DrainBlock == nil && w.mayStrand(rec, workload) {
		before, after := w.restarts()[workload.index], w.restart(rec.manager.Scheduler, workload, workload.bound)
		if after.strandedPods() > before.strandedPods() {
			fate.Stranded = after.stranded
		}
		if len(after.victims) > len(before.victims) {
			fate.WouldPreempt = after.victims
		}
	}
	return result, fate
}

// mayStrand reports whether the pods that a workload keeps may have lost their way back. If all fitted their own nodes
// before, a few of them tell.
func (w *whatIf) mayStrand(rec *recovery, workload *runningWorkload) bool {
	if w.changesWayBack(rec, workload) || w.changesNeighbours(rec, workload) {
		return true
	}
	if w.touched[workload] == nil && rec.of[workload] == nil {
		return false
	}
	return w.restarts()[workload.index].moves || w.restart(rec.manager.Scheduler, workload, w.exposedPods(rec, workload)).moves
}

// exposedPods returns those that are left on the changed nodes, and one for each domain of a spread.
func (w *whatIf) exposedPods(rec *recovery, workload *runningWorkload) []*cluster.Pod {
	type group struct {
		owner   cluster.Owner
		domains string
	}
	isGone := func(pod *cluster.Pod) bool { return !rec.manager.HasPod(pod) }
	pods := slices.DeleteFunc(slices.Clone(w.onNodes[workload]), isGone)
	seen := map[group]bool{}
	for _, pod := range workload.spreading {
		if isGone(pod) || slices.Contains(pods, pod) {
			continue
		}
		if g := (group{pod.Owner, spreadDomains(pod, w.changed.Node(pod.Node))}); g.domains != "" && !seen[g] {
			seen[g] = true
			pods = append(pods, pod)
		}
	}
	return pods
}

// spreadDomains names the node's domains of the pod's DoNotSchedule constraints. It is empty if the pod has none.
func spreadDomains(pod *cluster.Pod, node *cluster.NodeInfo) string {
	var domains strings.Builder
	for _, c := range pod.Spread {
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			domains.WriteString(node.Labels[c.TopologyKey] + ",")
		}
	}
	return domains.String()
}

// tryOtherOrders finds the workloads that get their pods back in one order, and not in another. The state has them all.
func (w *whatIf) tryOtherOrders(rec *recovery, state *State) {
	disruptions := w.disruptions()
	if len(disruptions) < 2 || slices.ContainsFunc(rec.order, func(p *progress) bool { return len(p.waiting) > 0 }) {
		return
	}
	backwards := slices.Clone(disruptions)
	slices.Reverse(backwards)
	orders := [][]disruption{backwards, smallestFirst(disruptions, corev1.ResourceCPU), smallestFirst(disruptions, corev1.ResourceMemory)}
	for _, other := range parallel.Map(orders, func(order []disruption) *recovery { return w.recover(w.changed, order) }) {
		for _, p := range other.order {
			if len(p.waiting) > 0 && state.Results[p.index].Tight == nil {
				state.Results[p.index].Tight = new(other.count(p))
			}
		}
	}
}

func smallestFirst(disruptions []disruption, resource corev1.ResourceName) []disruption {
	request := func(d disruption) int64 {
		if len(d.Pods) == 0 {
			return 0
		}
		return d.Pods[0].Requests[resource]
	}
	return slices.SortedStableFunc(slices.Values(disruptions), func(a, b disruption) int { return cmp.Compare(request(a), request(b)) })
}
