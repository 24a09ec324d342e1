package simulation

import (
	"cmp"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/scheduler"
)

// A Bundle is all that is applied together.
type Bundle struct {
	Workloads []*cluster.Workload
	Objects   []cluster.Object

	// Competes reports whether a workload counts when all are judged together on a sample, of which little is typical.
	Competes func(workload int) bool
	// CountsOnly leaves out the other orders and later updates.
	CountsOnly bool
}

// An application is a bundle at the moment when it is applied to a cluster.
type application struct {
	Bundle
	cluster   *cluster.Cluster
	base      *scheduler.Scheduler
	daemons   []controller.Daemon
	revisions []*controller.Revision
	leaders   leaderIndex
	results   []Result
}

// Apply says what happens if the bundle is applied to each of the clusters.
func Apply(b Bundle, clusters ...*cluster.Cluster) []*Outcome {
	invalid := parallel.Map(b.Workloads, validate)
	return parallel.Map(clusters, func(c *cluster.Cluster) *Outcome {
		a := newApplication(b, c.With(b.Objects), invalid)
		a.judge()
		return &Outcome{Cluster: a.cluster, Nodes: a.base.Nodes(), Results: a.results, base: a.base}
	})
}

// validate passes over the rules about neighbours in an operator's resource, which the operator may complete.
func validate(w *cluster.Workload) admission.Refusal {
	p := w.Spec.Placement
	if w.Operated {
		p = cluster.Placement{NodeSelector: p.NodeSelector, Tolerations: p.Tolerations}
	}
	return cmp.Or(admission.ValidateReplicas(w), admission.Validate(p))
}

func newApplication(b Bundle, c *cluster.Cluster, invalid []admission.Refusal) *application {
	a := &application{Bundle: b, cluster: c, base: scheduler.New(cluster.NewSnapshot(c)), results: make([]Result, len(b.Workloads))}
	if len(a.base.Templates()) > 0 {
		a.daemons = daemonsOf(a.base, c.Workloads())
	}
	own, controllers := ownPods(b.Workloads, c.Pods), c.Controllers()
	counter := admission.NewObjectCounter(a.base.Catalog)
	counted := map[cluster.WorkloadKey]bool{}
	for i, w := range b.Workloads {
		revision := controller.NewRevision(a.base, asSampleHasIt(w, c), own[i], controllers[w.Key()])
		if invalid[i] != nil {
			revision.Refusal = invalid[i]
		}
		if revision.Refusal == nil && !counted[w.Key()] {
			revision.Refusal = createObjects(counter, revision, controllers[w.Key()] == nil && len(own[i]) == 0)
		}
		counted[w.Key()] = true
		a.revisions = append(a.revisions, revision)
		a.results[i] = Result{Workload: w, Match: revision.Nodes}
	}
	a.noteNamesakes()
	a.leaders = newLeaderIndex(a)
	for i := range a.revisions {
		a.assumeUnknownLeaders(i)
	}
	return a
}

// createObjects counts a new workload's own object, and the ReplicaSet that a new or changed Deployment gets.
func createObjects(counter *admission.ObjectCounter, r *controller.Revision, isNew bool) admission.Refusal {
	group, _, _ := strings.Cut(r.APIVersion, "/")
	if group != "apps" && group != "batch" {
		return nil
	}
	if isNew {
		if refusal := counter.Create(r.Namespace, group, r.Kind); refusal != nil {
			return refusal
		}
	}
	if r.Kind == "Deployment" && (isNew || len(r.Old) > 0 && len(r.Current) == 0) {
		return counter.Create(r.Namespace, group, "ReplicaSet")
	}
	return nil
}

func daemonsOf(s *scheduler.Scheduler, workloads []*cluster.RunningWorkload) []controller.Daemon {
	var daemons []controller.Daemon
	for _, w := range workloads {
		if w.Daemon {
			daemons = append(daemons, controller.NewDaemon(s, w))
		}
	}
	return daemons
}

// ownPods returns the pods of the cluster that each workload has. A pod that only resembles a workload's is taken for
// one of them until it has all its replicas.
func ownPods(workloads []*cluster.Workload, pods []*cluster.Pod) [][]*cluster.Pod {
	own, inNamespace := make([][]*cluster.Pod, len(workloads)), map[string][]int{}
	for i, w := range workloads {
		inNamespace[w.Namespace] = append(inNamespace[w.Namespace], i)
	}
	for _, pod := range pods {
		found := false
		for _, i := range inNamespace[pod.Namespace] {
			if workloads[i].Owns(pod) {
				own[i] = append(own[i], pod)
				found = true
			}
		}
		for _, i := range inNamespace[pod.Namespace] {
			if w := workloads[i]; !found && (w.Daemon || len(own[i]) < w.Replicas) && w.Resembles(pod) {
				own[i] = append(own[i], pod)
				found = true
			}
		}
	}
	return own
}

// noteNamesakes finds the workloads that a later one replaces.
func (a *application) noteNamesakes() {
	later := map[string]bool{}
	for i, w := range slices.Backward(a.Workloads) {
		if later[w.ID] {
			a.note(i, UncheckedNamesake, "")
		}
		later[w.ID] = true
	}
}

// comesNow reports whether a workload makes its pods together with the others.
func (a *application) comesNow(i int) bool {
	w := a.Workloads[i]
	return w.Controller != cluster.CronJob && !w.RunsApart && !slices.Contains(a.results[i].Unchecked, Unchecked{Kind: UncheckedNamesake})
}

// play applies some of the workloads in order, and lets the cluster settle. The others' rollouts are nil.
func (a *application) play(order []int) []*controller.Rollout {
	manager := controller.NewManager(a.base, a.daemons)
	rollouts := make([]*controller.Rollout, len(a.revisions))
	for _, i := range order {
		rollouts[i] = manager.Apply(a.revisions[i])
	}
	manager.Settle()
	return rollouts
}

// judge plays the whole bundle. A workload that runs there would also run alone, so only the others are played again.
func (a *application) judge() {
	var all, order []int
	for i := range a.revisions {
		all = append(all, i)
		if a.comesNow(i) {
			order = append(order, i)
		}
	}
	together := a.play(order)
	parallel.Each(all, func(i int) { a.judgeWorkload(i, together[i], len(order) == 1) })
	switch {
	case a.cluster.IsSample:
		a.keepTypicalCrowding(order)
	case !a.CountsOnly:
		a.tryOtherOrders(order, together)
	}
}

// judgeWorkload takes the workload's rollout among the others, which is nil if it has none there.
func (a *application) judgeWorkload(i int, together *controller.Rollout, isOnlyOne bool) {
	result, rollout := &a.results[i], together
	isDone := together != nil && together.IsDone() && together.Refusal == nil
	if !isDone && (together == nil || !isOnlyOne) {
		rollout = a.playAlone(i, a.revisions[i])
	}
	result.Count = countOf(rollout)
	if rollout.HasOldPods() && !result.IsRefused() {
		if recreated := countOf(a.playAlone(i, a.revisions[i].Recreating())); !recreated.IsShort() && rollout.Surges() {
			result.Blocked = true
		} else if recreated.IsShort() && rollout.Surges() {
			result.Count = recreated
		}
	}
	switch {
	case result.IsShort():
		for _, leader := range a.leaders.of(i) {
			result.Leaders = append(result.Leaders, a.Workloads[leader])
		}
	case together != nil && !isDone && together.Refusal == nil:
		result.Crowded = new(countOf(together))
	case !a.cluster.IsSample && !a.CountsOnly:
		result.NextUpdate = rollout.NextUpdate()
	}
	if !rollout.Pod.PriorityUnknown {
		result.Victims = rollout.Victims
	}
	if !a.cluster.IsSample {
		a.noteUnchecked(i, rollout)
	}
}

// playAlone applies one revision, after the workloads that it must sit beside.
func (a *application) playAlone(i int, revision *controller.Revision) *controller.Rollout {
	manager := controller.NewManager(a.base, a.daemons)
	for _, leader := range a.leaders.of(i) {
		manager.Apply(a.revisions[leader].WithoutAffinity())
	}
	rollout := manager.Apply(revision)
	manager.Settle()
	return rollout
}

// keepTypicalCrowding plays a sample again with only the workloads that compete there, and those that they must sit beside.
func (a *application) keepTypicalCrowding(order []int) {
	isCrowded := func(i int) bool { return a.results[i].Crowded != nil }
	if !slices.ContainsFunc(order, isCrowded) {
		return
	}
	competes := map[int]bool{}
	for _, i := range order {
		competes[i] = a.Competes != nil && a.Competes(i) && !a.results[i].IsShort()
	}
	rollouts := a.play(slices.DeleteFunc(slices.Clone(order), func(i int) bool { return !competes[i] && !a.leaders.mayLead(i) }))
	for _, i := range order {
		a.results[i].Crowded = nil
		if competes[i] && !rollouts[i].IsDone() {
			a.results[i].Crowded = new(countOf(rollouts[i]))
		}
	}
}
