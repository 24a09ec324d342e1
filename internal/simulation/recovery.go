package simulation

import (
	"cmp"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/scheduler"
)

// A disruption is what has happened to one running workload, before its controller acts.
type disruption struct {
	*runningWorkload
	deleted  []*cluster.Pod // they are gone from the snapshot
	draining []*cluster.Pod // they are to be evicted
	waiting  []*cluster.Pod // they need a node: each is Pending, or stands for the pod that replaces it
}

// A recovery is one fork, in which some disrupted workloads get their pods back as far as they can.
type recovery struct {
	running *Running
	manager *controller.Manager
	evictor *controller.Evictor // nil unless there is a drain
	order   []*progress
	of      map[*runningWorkload]*progress
	madeBy  map[*cluster.Pod]*progress
}

// A progress is how far one workload has come in a recovery.
type progress struct {
	disruption
	pods        int // that have a node
	created     []*cluster.Pod
	victims     []*cluster.Pod
	terminating []*cluster.Pod // they were evicted, and never go
	lost        bool
	outage      bool
}

// recover plays the disruptions in a fork of s, in their order.
func (r *Running) recover(s *scheduler.Scheduler, disruptions []disruption) *recovery {
	rec := &recovery{running: r, manager: controller.NewManager(s, r.daemons), of: map[*runningWorkload]*progress{}, madeBy: map[*cluster.Pod]*progress{}}
	if slices.ContainsFunc(disruptions, func(d disruption) bool { return len(d.draining) > 0 }) {
		rec.evictor = controller.NewEvictor(s.Catalog)
	}
	for _, d := range disruptions {
		p := rec.progressOf(d.runningWorkload)
		p.draining, p.waiting = slices.Clone(d.draining), slices.Clone(d.waiting)
		for _, pod := range d.deleted {
			rec.noteGone(p, pod)
		}
	}
	rec.settle()
	if rec.manager.EnableAutoscaling() {
		rec.settle()
	}
	return rec
}

func (rec *recovery) progressOf(w *runningWorkload) *progress {
	if rec.of[w] == nil {
		rec.of[w] = &progress{disruption: disruption{runningWorkload: w}, pods: len(w.bound)}
		rec.order = append(rec.order, rec.of[w])
	}
	return rec.of[w]
}

// settle goes on until no pod is evicted or bound. As in a drain, all the evictions that can start do so at once.
func (rec *recovery) settle() {
	for moved := true; moved; {
		moved = false
		for _, p := range rec.order {
			moved = rec.evict(p) || moved
		}
		for _, p := range rec.order { // a victim's workload that is added meanwhile has its turn in the next round
			moved = rec.bindWaiting(p) || moved
		}
	}
}

func (rec *recovery) evict(p *progress) (moved bool) {
	p.draining = slices.DeleteFunc(p.draining, func(pod *cluster.Pod) bool {
		if len(rec.evictor.Refusing(pod)) > 0 {
			return false
		}
		rec.manager.RemovePod(pod)
		if rec.manager.Node(pod.Node).KeepsDeletedPods() {
			p.terminating = append(p.terminating, pod)
		}
		rec.noteGone(p, pod)
		moved = true
		return true
	})
	return moved
}

// noteGone has a pod made again, if anything would do that.
func (rec *recovery) noteGone(p *progress, pod *cluster.Pod) {
	if rec.evictor != nil {
		rec.evictor.Count(pod, -1)
	}
	p.pods--
	p.outage = p.outage || p.pods == 0 && len(p.bound) > 1 && p.keepsReplicas()
	switch {
	case !p.hasController() && !pod.Nominated: // which is not deleted, and only has to find another node
		p.lost = !pod.Mirror
	case p.Kind == "StatefulSet" && slices.Contains(p.terminating, pod): // whose name is still taken
	case p.Daemon && !rec.wantsDaemon(p, pod.Node):
	default:
		p.waiting = append(p.waiting, pod)
	}
}

func (rec *recovery) wantsDaemon(p *progress, name string) bool {
	node := rec.manager.Node(name)
	return node != nil && p.match.Admits(node)
}

// bindWaiting finds nodes for as many of a workload's pods as it can. An ordered StatefulSet makes none after one that
// is Pending.
func (rec *recovery) bindWaiting(p *progress) (moved bool) {
	if p.isOrdered() {
		slices.SortFunc(p.waiting, compareOrdinals)
	}
	waiting := p.waiting
	p.waiting = nil
	var failed []*cluster.Pod
	for _, pod := range waiting {
		if len(failed) > 0 && (p.isOrdered() || isAlike(failed[len(failed)-1], pod)) || !rec.bind(p, pod) {
			failed = append(failed, pod)
		}
	}
	p.waiting = append(failed, p.waiting...)
	return len(failed) < len(waiting)
}

func (w *runningWorkload) isOrdered() bool {
	return w.Ordered || w.Inferred && w.Kind == "StatefulSet"
}

func compareOrdinals(a, b *cluster.Pod) int {
	return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), strings.Compare(a.Name, b.Name))
}

// isAlike reports whether two pods of one workload are the same to the scheduler.
func isAlike(a, b *cluster.Pod) bool {
	return a.Owner.Kind == "ReplicaSet" && a.Owner == b.Owner && len(a.Ephemeral) == 0
}

// isAdmitted reports whether a waiting pod exists already.
func isAdmitted(pod *cluster.Pod) bool {
	return pod.Node == ""
}

func (rec *recovery) bind(p *progress, old *cluster.Pod) bool {
	pod, claims := p.Replacement(rec.manager.Scheduler, old)
	pod.Unready = rec.running.isFailing(old)
	var (
		binding scheduler.Binding
		runs    bool
	)
	switch {
	case isAdmitted(old):
		binding, runs = rec.manager.Run(pod)
	case p.Refusal() == nil:
		binding, runs = rec.manager.Create(pod, claims)
	}
	if !runs {
		return false
	}
	if rec.evictor != nil {
		rec.evictor.Count(binding.Pod, +1)
	}
	p.pods++
	p.created = append(p.created, binding.Pod)
	rec.madeBy[binding.Pod] = p
	for _, victim := range binding.Victims {
		rec.noteVictim(p, victim)
	}
	return true
}

// isFailing reports whether a pod has started on a sound node and is not ready, so that its replacement won't be either.
func (r *Running) isFailing(pod *cluster.Pod) bool {
	node := r.base.Node(pod.Node)
	return pod.Unready && !pod.Starting && node != nil && !node.IsDown()
}

func (rec *recovery) noteVictim(by *progress, victim *cluster.Pod) {
	owner := rec.madeBy[victim]
	if w := rec.running.workloadOf[victim]; w != nil && !victim.Terminating {
		owner = rec.progressOf(w)
		by.victims = append(by.victims, victim)
	}
	if owner != nil {
		rec.noteGone(owner, victim)
	}
}

// count says how many of the workload's pods have a node, and why the next has none.
func (rec *recovery) count(p *progress) Count {
	count := Count{Replicas: max(p.replicas(), p.pods+len(p.waiting)), Fit: p.pods}
	if p.Daemon {
		count.Replicas = p.pods + len(p.waiting)
	}
	if len(p.waiting) == 0 {
		return count
	}
	switch pod, _ := p.Replacement(rec.manager.Scheduler, p.waiting[0]); {
	case isAdmitted(p.waiting[0]):
		count.Failure = rec.manager.ExplainRun(pod)
	case p.Refusal() != nil:
		count.Failure = &controller.Failure{Refusal: p.Refusal()}
	default:
		count.Failure = rec.manager.Explain(pod)
	}
	return count
}

// describe returns what has become of a workload. One that is short is played again alone on s, to tell whether the
// others have crowded it out.
func (rec *recovery) describe(s *scheduler.Scheduler, d disruption) (Result, Fate) {
	p := rec.of[d.runningWorkload]
	result, fate := d.untouched()
	result.Count, result.Victims = rec.count(p), p.victims
	fate.Lost, fate.Outage = p.lost, p.outage
	fate.Terminating = p.terminating
	if len(p.draining) > 0 {
		fate.DrainBlock = &DrainBlock{len(p.draining), rec.evictor.Refusing(p.draining[0])}
	}
	if len(p.waiting) > 0 && len(rec.order) > 1 {
		alone := rec.running.recover(s, []disruption{d})
		if count := alone.count(alone.of[d.runningWorkload]); count.Failure == nil && !count.IsShort() {
			result.Crowded, result.Count = new(result.Count), count
		}
	}
	result.Unchecked = uncheckedOfPods(rec.manager.Snapshot, p.created)
	return result, fate
}

// uncheckedOfPods returns what was not judged of pods that were bound.
func uncheckedOfPods(s *cluster.Snapshot, pods []*cluster.Pod) []Unchecked {
	found := slices.Concat(uncheckedOfNewNodes(s, pods), uncheckedOfClaims(s, pods))
	for _, pod := range pods {
		for _, field := range pod.Unmodelled {
			found = append(found, Unchecked{UncheckedField, field.String()})
		}
		if node := s.Node(pod.Node); node == nil {
			found = append(found, Unchecked{Kind: UncheckedMissingNode})
		} else if node.Allocatable == nil && node.Group == nil {
			found = append(found, Unchecked{Kind: UncheckedRoom})
		}
	}
	slices.SortFunc(found, func(a, b Unchecked) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), strings.Compare(a.Name, b.Name)) })
	return slices.Compact(found)
}
