package controller

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// A Disruption is what has happened to the pods of one workload, before its controller acts.
type Disruption struct {
	Workload  *Workload
	Deleted   []*cluster.Pod // they are gone from the snapshot
	Abandoned []*cluster.Pod // they are on a node that has stopped answering
	Evict     []*cluster.Pod // a drain is to evict them
	Restart   []*cluster.Pod // they are to be deleted, each when no other pod waits for a node
	Schedule  []*cluster.Pod // they need a node: each is Pending, or stands for a pod that a DaemonSet has yet to make
	Joined    []*cluster.Pod // they have come with a new node
}

// IsEmpty reports whether the disruption leaves the workload's controller nothing to do.
func (d *Disruption) IsEmpty() bool {
	return len(d.Deleted)+len(d.Abandoned)+len(d.Evict)+len(d.Restart)+len(d.Schedule)+len(d.Joined) == 0 && d.Workload.isFinished()
}

// Begin starts the replacement of the workload's pods.
func (d *Disruption) Begin(m *Manager) {
	r := m.wake(d.Workload)
	r.scheduled = d.Schedule
	r.waiting = append(r.waiting, d.Schedule...)
	r.restarting = d.Restart
	r.Created = slices.Clone(d.Joined)
	r.bound += len(d.Joined)
	m.evict(r, d.Evict)
	for _, pod := range d.Deleted {
		r.noteGone(pod)
	}
	for _, pod := range d.Abandoned {
		r.abandon(pod)
	}
}

// A Replacement makes the pods of one workload again as they go, and finds nodes for the pods that have none.
type Replacement struct {
	Events
	manager    *Manager
	workload   *Workload // as it was at the start
	bound      int       // how many pods have a node
	gone       map[*cluster.Pod]bool
	scheduled  []*cluster.Pod
	waiting    []*cluster.Pod
	evicting   []*cluster.Pod
	restarting []*cluster.Pod
	abandoned  []*cluster.Pod            // as the snapshot now has them
	failures   map[*cluster.Workload]int // by Job
}

// Events are what happened to a workload while its pods were replaced.
type Events struct {
	Created     []*cluster.Pod
	Victims     []*cluster.Pod    // the pods that the new pods have preempted
	Terminating []*cluster.Pod    // a drain has evicted them from a node that is unreachable, and waits for ever
	Stuck       []*cluster.Pod    // they are on a node that has stopped answering, and are not replaced
	FailedJob   *cluster.Workload // it has lost more pods than it may
	Lost        bool              // the workload is a pod with no controller, and was deleted
	Outage      bool              // all its several pods were gone at one time
}

// ReplacementOf returns the replacement of a workload's pods, or nil if no task has concerned the workload.
func (m *Manager) ReplacementOf(w *Workload) *Replacement {
	return m.replacements[w.Index]
}

// wake puts a workload in the queue, unless it is there. Its controller takes up what it has left unfinished.
func (m *Manager) wake(w *Workload) *Replacement {
	if r := m.replacements[w.Index]; r != nil {
		return r
	}
	r := &Replacement{manager: m, workload: w, bound: len(w.Bound), gone: map[*cluster.Pod]bool{}, failures: maps.Clone(w.failures)}
	r.waiting = slices.DeleteFunc(slices.Clone(w.Waiting), func(pod *cluster.Pod) bool { return w.Daemon && !m.wantsPodOn(w, NodeOfDaemonPod(pod)) })
	m.replacements[w.Index] = r
	m.queue = append(m.queue, r)
	m.evict(r, w.Evicting)
	return r
}

func (r *Replacement) sync() (progress bool) {
	progress = r.bindWaiting()
	if len(r.waiting) > 0 || len(r.restarting) == 0 {
		return progress
	}
	r.manager.RemovePod(r.restarting[0])
	r.noteGone(r.restarting[0])
	r.restarting = r.restarting[1:]
	return true
}

// abandon leaves a pod on a node that has stopped answering. Unless the pod tolerates that for ever, it is evicted, and then
// stays Terminating.
func (r *Replacement) abandon(pod *cluster.Pod) {
	left := *pod
	left.MadeBy = r.workload.Workload
	left.Unready = true
	left.Terminating = IsEvictedBy(pod, cluster.Unreachable(corev1.TaintEffectNoExecute))
	left.Abandoned = left.Terminating
	r.manager.RemovePod(pod)
	r.manager.AddPod(&left)
	r.abandoned = append(r.abandoned, &left)
	if !left.Terminating || r.workload.Kind == "StatefulSet" || r.workload.AwaitsFailureOf(pod) {
		r.Stuck = append(r.Stuck, pod)
	}
	r.noteGone(pod)
}

// countFailure holds a pod that is gone against its Job.
func (r *Replacement) countFailure(pod *cluster.Pod) {
	job := r.workload.JobOf(pod)
	if job == nil {
		return
	}
	if node := r.manager.Node(pod.Node); job.Status.Retries.FailsOnSignal && node != nil && !node.KeepsDeletedPods() {
		r.FailedJob = job // only a kubelet reports an exit code
	}
	if job.Status.Retries.IgnoresDisruptions {
		return
	}
	if r.failures == nil {
		r.failures = map[*cluster.Workload]int{}
	}
	if r.failures[job]++; r.failures[job] > job.Status.Retries.Left {
		r.FailedJob = job
	}
}

// noteGone has a pod made again, if anything would do that.
func (r *Replacement) noteGone(pod *cluster.Pod) {
	if r.gone[pod] {
		return
	}
	w := r.workload
	r.gone[pod] = true
	r.bound--
	r.Outage = r.Outage || r.bound == 0 && len(w.Bound) > 1 && w.keepsReplicas()
	switch {
	case slices.Contains(r.Stuck, pod):
	case !w.HasController() && !pod.Nominated: // a nominated pod is not deleted, and only has to find another node
		r.Lost = !pod.Mirror
	case w.Kind == "StatefulSet" && slices.Contains(r.Terminating, pod): // its name is still taken
	case w.Daemon && !r.manager.wantsPodOn(w, pod.Node):
	default:
		r.countFailure(pod)
		r.waiting = append(r.waiting, pod)
	}
}

// bindWaiting finds nodes for as many pods as it can.
func (r *Replacement) bindWaiting() (progress bool) {
	isOrdered := r.workload.IsOrdered()
	if isOrdered {
		slices.SortFunc(r.waiting, compareOrdinals)
	}
	waiting := r.waiting
	r.waiting = nil
	var failed []*cluster.Pod
	for _, pod := range waiting {
		if len(failed) > 0 && (isOrdered || isAlike(failed[len(failed)-1], pod)) || !r.bind(pod) {
			failed = append(failed, pod)
		}
	}
	r.waiting = append(failed, r.waiting...)
	return len(failed) < len(waiting)
}

func compareOrdinals(a, b *cluster.Pod) int {
	return cmp.Or(cmp.Compare(len(a.Name), len(b.Name)), strings.Compare(a.Name, b.Name))
}

// isAlike reports whether two pods of one workload are the same to the scheduler.
func isAlike(a, b *cluster.Pod) bool {
	return a.Owner.Kind == "ReplicaSet" && a.Owner == b.Owner && len(a.Ephemeral) == 0
}

// isAdmitted reports whether a waiting pod was read from the cluster as Pending, so that the API server has taken it already.
func isAdmitted(pod *cluster.Pod) bool {
	return pod.Node == "" && pod.MadeBy == nil
}

func (r *Replacement) bind(old *cluster.Pod) bool {
	m := r.manager
	pod, claims := r.workload.Successor(m.Scheduler, old)
	pod.Unready = m.isFailing(old)
	var (
		binding scheduler.Binding
		runs    bool
	)
	switch {
	case isAdmitted(old):
		binding, runs = m.Run(pod)
	case r.workload.RefusalOf(old) == nil:
		binding, runs = m.Create(pod, claims)
	}
	if !runs {
		return false
	}
	r.bound++
	r.Created = append(r.Created, binding.Pod)
	for _, victim := range binding.Victims {
		r.noteVictim(victim)
	}
	return true
}

// isFailing reports whether a pod has started on a sound node and is not ready, so that its successor won't be ready either.
func (m *Manager) isFailing(pod *cluster.Pod) bool {
	if !pod.Unready || pod.MadeBy != nil {
		return pod.Unready
	}
	node := m.read.Node(pod.Node)
	return !pod.Starting && node != nil && !node.IsDown()
}

func (r *Replacement) noteVictim(victim *cluster.Pod) {
	w := r.manager.OwnerOf(victim)
	if w == nil {
		return
	}
	owner := r.manager.wake(w)
	if victim.MadeBy == nil || !slices.Contains(owner.Created, victim) {
		r.Victims = append(r.Victims, victim)
	}
	owner.noteGone(victim)
}

// Subject returns the workload whose pods are replaced.
func (r *Replacement) Subject() *cluster.Workload {
	return r.workload.Workload
}

// IsDone reports whether no pod waits for a node.
func (r *Replacement) IsDone() bool {
	return len(r.waiting) == 0
}

// Count says how many of the workload's pods have a node, and why the next pod has none.
func (r *Replacement) Count() Count {
	return r.manager.CountOf(r.Result())
}

// Result returns the workload with the pods that it has now.
func (r *Replacement) Result() *Workload {
	w, running := *r.workload, *r.workload.RunningWorkload
	isGone := func(pod *cluster.Pod) bool { return r.gone[pod] }
	wasScheduled := func(pod *cluster.Pod) bool {
		return pod.Node == "" && (pod.MadeBy != nil || slices.Contains(r.scheduled, pod))
	}
	w.Bound = slices.DeleteFunc(slices.Concat(w.Bound, r.Created), isGone)
	w.Pending = slices.DeleteFunc(slices.Clone(w.Pending), wasScheduled)
	w.Waiting = r.waiting
	w.failures = r.failures
	w.Evicting = slices.DeleteFunc(slices.Clone(r.evicting), isGone)
	w.Wanted = max(w.Wanted, len(w.Bound)+len(w.Waiting))
	if w.Daemon {
		w.Wanted = len(w.Bound) + len(w.Waiting)
	}
	running.Pods = slices.Concat(w.Bound, w.Pending, r.abandoned)
	for _, pod := range r.workload.Pods {
		if pod.Terminating {
			running.Pods = append(running.Pods, pod)
		}
	}
	for _, pod := range r.Terminating {
		stuck := *pod
		stuck.Terminating = true
		running.Pods = append(running.Pods, &stuck)
	}
	w.RunningWorkload = &running
	return &w
}
