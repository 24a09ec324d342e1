package simulation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// A verdict finds what becomes of the workloads of a bundle that was applied.
type verdict struct {
	*application
	detail  Detail
	results []Result
}

// outcome judges the whole bundle. A workload that runs among the others would also run alone, so only the rest is played again.
func (a *application) outcome(detail Detail) *Outcome {
	v := &verdict{application: a, detail: detail, results: make([]Result, len(a.Workloads))}
	together := a.rolloutsOf(a.order, a.settled)
	parallel.Each(indexes(len(a.Workloads)), func(i int) { v.judgeWorkload(i, together[i]) })
	switch {
	case a.cluster.IsSample:
		v.keepTypicalCrowding()
	case detail == Full && a.makesPodsOfSeveral():
		tight := a.tryOtherOrders(a.rankBySize(), a.rankByChoice())
		for _, i := range a.order {
			v.results[i].Tight = tight[a.revisions[i].Workload]
		}
	}
	v.judgeStarts(together)
	outcome := newOutcome(a.start)
	outcome.Results = v.results
	return outcome
}

// judgeStarts finds the waits for plugins. A workload that does not come with the others, such as a CronJob, comes after them all.
func (v *verdict) judgeStarts(together []*controller.Rollout) {
	starts := newStartCheck(v.settled, v.results)
	starts.judgeNodes(anyNode)
	starts.judgeLostPlugins(v.before)
	for i, rollout := range together {
		switch {
		case starts.isNeedless || slices.Contains(v.unchecked[i], Unchecked{Kind: UncheckedNamesake}):
		case rollout != nil:
			unready := lists.Keep(rollout.Current, func(pod *cluster.Pod) bool { return pod.Unready })
			starts.judge(&v.results[i], append(unready, rollout.Created...))
		default:
			later := run(v.settled.Fork(), []controller.Task{v.revisions[i]})
			starts.on(later).judge(&v.results[i], later.Rollouts()[0].Created)
		}
	}
}

// rolloutsOf returns, for each workload, its rollout in a manager that has played some workloads in order. The others have nil.
func (a *application) rolloutsOf(order []int, m *controller.Manager) []*controller.Rollout {
	rollouts := make([]*controller.Rollout, len(a.revisions))
	for i, rollout := range m.Rollouts() {
		rollouts[order[i]] = rollout
	}
	return rollouts
}

// judgeWorkload takes the workload's rollout among the others, which is nil if the workload does not come with them.
func (v *verdict) judgeWorkload(i int, together *controller.Rollout) {
	result, rollout := &v.results[i], together
	*result = Result{Workload: v.Workloads[i], Match: v.revisions[i].Nodes, Unchecked: slices.Clone(v.unchecked[i])}
	isDone := together != nil && together.IsDone() && together.Refusal == nil
	if !isDone && (together == nil || len(v.order) > 1) {
		rollout = v.playAlone(i, v.revisions[i])
	}
	result.Count = rollout.Count()
	if rollout.HasOldPods() && !result.IsRefused() && rollout.Surges() {
		if recreated := v.playAlone(i, v.revisions[i].Recreating()).Count(); recreated.IsShort() {
			result.Count = recreated
		} else {
			result.Blocked = true
		}
	}
	switch {
	case result.IsShort():
		for _, leader := range v.leaders.of(i) {
			result.Leaders = append(result.Leaders, v.Workloads[leader])
		}
	case together != nil && !isDone && together.Refusal == nil:
		result.Crowded = new(together.Count())
	case !v.cluster.IsSample && v.detail == Full:
		result.NextUpdate = rollout.NextUpdate()
	}
	if !v.cluster.IsSample && v.detail == Full {
		v.judgeUpdate(i, result)
	}
	if !rollout.Pod.PriorityUnknown {
		result.Victims = rollout.Victims
	}
	if !v.cluster.IsSample {
		v.noteUnchecked(result, rollout)
	}
}

// playAlone applies one revision, after the workloads that it must sit beside.
func (a *application) playAlone(i int, revision *controller.Revision) *controller.Rollout {
	var tasks []controller.Task
	for _, leader := range a.leaders.of(i) {
		tasks = append(tasks, a.revisions[leader].WithoutAffinity())
	}
	return a.round.play(append(tasks, revision)...).Rollouts()[len(tasks)]
}

// keepTypicalCrowding plays a sample again with only the workloads that compete there, and the workloads that they must sit beside.
func (v *verdict) keepTypicalCrowding() {
	isCrowded := func(i int) bool { return v.results[i].Crowded != nil }
	if !slices.ContainsFunc(v.order, isCrowded) {
		return
	}
	competes := map[int]bool{}
	for _, i := range v.order {
		competes[i] = v.Competes != nil && v.Competes(i) && !v.results[i].IsShort()
	}
	order := slices.DeleteFunc(slices.Clone(v.order), func(i int) bool { return !competes[i] && !v.leaders.mayLead(i) })
	rollouts := v.rolloutsOf(order, v.round.play(v.tasksOf(order)...))
	for _, i := range v.order {
		v.results[i].Crowded = nil
		if competes[i] && !rollouts[i].IsDone() {
			v.results[i].Crowded = new(rollouts[i].Count())
		}
	}
}

// makesPodsOfSeveral reports whether the order of the workloads can matter.
func (a *application) makesPodsOfSeveral() bool {
	return len(slices.DeleteFunc(a.settled.Rollouts(), func(r *controller.Rollout) bool { return len(r.Created) == 0 })) > 1
}

// rankBySize puts the smallest pods first, by the largest share of a resource of the cluster that a pod requests.
func (a *application) rankBySize() rank {
	totals := map[corev1.ResourceName]float64{}
	for _, node := range a.cluster.Nodes {
		for name, amount := range node.Allocatable {
			totals[name] += float64(amount)
		}
	}
	sizes := make(rank, len(a.order))
	for task, i := range a.order {
		for name, amount := range a.revisions[i].Pod.Requests {
			sizes[task] = max(sizes[task], float64(amount)/(totals[name]+1))
		}
	}
	return sizes
}

// rankByChoice puts the pods with the most nodes to choose from first. A DaemonSet's pod has no choice.
func (a *application) rankByChoice() rank {
	closed := make(rank, len(a.order))
	for task, i := range a.order {
		for _, node := range a.start.Nodes() {
			if a.revisions[i].Daemon || !a.revisions[i].Nodes.Admits(node) {
				closed[task]++
			}
		}
	}
	return closed
}
