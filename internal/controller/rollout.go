package controller

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// A Rollout brings a workload to a revision. It has a slot for each pod that the workload is to have.
type Rollout struct {
	*Revision
	Created []*cluster.Pod // the pods that it has made
	Victims []*cluster.Pod // the pods of the cluster that they have preempted

	manager   *Manager
	slots     int
	current   map[int]*cluster.Pod // by slot
	old       map[int]*cluster.Pod // by slot, or in the order in which they go if pods have no identities
	replaced  map[int]*cluster.Pod // the old pods that are gone
	firstFree int                  // no slot before it lacks a current pod
	failed    []int                // the slots whose pods did not run, when they were last tried
	assumed   int                  // pods that were not played, since any number would fit
}

// Limits on the work for one workload.
const (
	enoughPods  = 2000 // where that many more pods than nodes fit and nothing bounds the next, any number does
	maxFailures = 100  // of a StatefulSet's pods that are made side by side
)

// Begin starts the revision's rollout.
func (r *Revision) Begin(m *Manager) {
	m.Apply(r)
}

// Apply starts a rollout, and takes it as far as it goes on the nodes that there are.
func (m *Manager) Apply(r *Revision) *Rollout {
	rollout := newRollout(m, r)
	m.queue = append(m.queue, rollout)
	if r.Daemon {
		m.replaceDaemon(r)
	}
	rollout.sync()
	if selectors := r.Pod.AffinitySelectors(); len(selectors) > 0 && !rollout.IsDone() {
		for _, label := range selectors[0].Anchors(func(label cluster.Label) int { return len(m.followers[label]) }) {
			m.followers[label] = append(m.followers[label], rollout)
		}
	}
	return rollout
}

func newRollout(m *Manager, revision *Revision) *Rollout {
	r := &Rollout{Revision: revision, manager: m, slots: revision.Replicas, current: map[int]*cluster.Pod{}}
	if r.Daemon {
		r.slots = len(m.Nodes())
	}
	if r.Refusal != nil {
		r.slots = 0
	}
	for _, pod := range r.Leaving {
		m.RemovePod(pod)
	}
	if len(r.Current)+len(r.Old) > 0 && r.Refusal == nil {
		r.adopt()
	}
	return r
}

// adopt gives the pods of the cluster their slots, and deletes those that have none or that go before any new pod comes.
func (r *Rollout) adopt() {
	r.old = map[int]*cluster.Pod{}
	r.replaced = map[int]*cluster.Pod{}
	pods := slices.DeleteFunc(slices.Concat(r.Current, r.deletionOrder()), func(pod *cluster.Pod) bool { return !r.manager.HasPod(pod) })
	stays := 0
	for _, pod := range r.Current {
		if r.manager.HasPod(pod) {
			stays++
		}
	}
	for i, slot := range r.slotsOf(r.manager.Scheduler, pods) {
		pod := pods[i]
		if i >= stays && !r.hasIdentities() {
			slot = i
		}
		switch {
		case slot < 0 || r.current[slot] != nil || r.old[slot] != nil || r.Daemon && !r.mayStay(pod):
			r.manager.RemovePod(pod)
		case i < stays:
			r.current[slot] = r.withOperatorLabels(pod)
			r.manager.rolloutOf[r.current[slot]] = r
		default:
			r.old[slot] = pod
			r.manager.rolloutOf[pod] = r
		}
	}
	if surge, _ := r.limits(); r.Daemon && surge == 0 || !r.Strategy.Rolling && !r.hasIdentities() {
		for slot := range r.old {
			r.delete(slot)
		}
	}
}

// withOperatorLabels gives an operator's running pod the labels that stand for those of the operator's own anti-affinity.
func (r *Rollout) withOperatorLabels(pod *cluster.Pod) *cluster.Pod {
	if !r.Operated {
		return pod
	}
	labelled := *pod
	labelled.Labels = maps.Clone(r.Pod.Labels)
	maps.Copy(labelled.Labels, pod.Labels)
	r.manager.RemovePod(pod)
	r.manager.AddPod(&labelled)
	return &labelled
}

// deletionOrder follows the ReplicaSet controller: pods that are not ready go first, and then those that share a node.
func (r *Rollout) deletionOrder() []*cluster.Pod {
	if r.hasIdentities() {
		return r.Old
	}
	onNode := map[string]int{}
	for _, pod := range r.Old {
		onNode[pod.Node]++
	}
	rank := func(pod *cluster.Pod) int {
		if pod.Unready {
			return cluster.MostPods
		}
		return onNode[pod.Node]
	}
	return slices.SortedStableFunc(slices.Values(r.Old), func(a, b *cluster.Pod) int { return cmp.Compare(rank(b), rank(a)) })
}

// limits returns the limits of an update. An operator is taken to replace its pods one by one.
func (r *Rollout) limits() (surge, unavailable int) {
	if r.Operated {
		return 0, 1
	}
	return r.UpdateLimits(r.Wanted())
}

// Wanted returns how many pods the workload is to have.
func (r *Rollout) Wanted() int {
	if !r.Daemon {
		return r.Replicas
	}
	count := 0
	for slot, node := range r.manager.Nodes() {
		if node != nil && !isStarted(node) && r.wants(slot) {
			count++
		}
	}
	return count
}

// Subject returns the workload that is rolled out.
func (r *Rollout) Subject() *cluster.Workload {
	return r.Workload
}

// Count says how many of the workload's pods run, and why the next pod does not.
func (r *Rollout) Count() Count {
	return Count{r.Wanted(), r.Running(), r.Failure()}
}

// Running returns how many pods of the revision run.
func (r *Rollout) Running() int {
	return len(r.current) + r.assumed
}

// IsDone reports whether every pod runs, and no old one is left.
func (r *Rollout) IsDone() bool {
	return r.firstFree >= r.slots && len(r.old) == 0
}

// HasOldPods reports whether any old pod is left.
func (r *Rollout) HasOldPods() bool {
	return len(r.old) > 0
}

// sync takes the rollout further, and then the rollouts that may have waited for its pods.
func (r *Rollout) sync() (progress bool) {
	followers := r.manager.followers
	for next := []*Rollout{r}; len(next) > 0; next = next[1:] {
		if !next[0].advance() {
			continue
		}
		progress = true
		if len(followers) == 0 {
			continue
		}
		for _, label := range next[0].Pod.Anchors() {
			followers[label] = slices.DeleteFunc(followers[label], (*Rollout).IsDone)
			next = append(next, followers[label]...)
		}
	}
	return progress
}

// advance makes and deletes pods until it can do neither, and reports whether any pod came or went.
func (r *Rollout) advance() (progress bool) {
	for !r.IsDone() && (r.createPods() || r.deleteOldPod()) {
		progress = true
	}
	return progress
}

// createPods fills the slots that the strategy lets it.
func (r *Rollout) createPods() (progress bool) {
	surge, _ := r.limits()
	r.failed = nil
	for slot := r.firstFree; slot < r.slots; slot++ {
		switch {
		case r.current[slot] != nil || !r.wants(slot):
		case !r.hasIdentities() && len(r.current)+len(r.old) >= r.Replicas+surge:
			return progress
		case r.hasIdentities() && r.old[slot] != nil && !r.Daemon:
			continue
		case r.create(slot):
			progress = true
		default:
			r.failed = append(r.failed, slot)
			if !r.Daemon && (!r.hasIdentities() || r.Ordered || len(r.failed) == maxFailures) {
				return progress
			}
			continue
		}
		if slot == r.firstFree {
			r.firstFree++
		}
	}
	return progress
}

func (r *Rollout) create(slot int) bool {
	binding, runs := r.manager.Create(r.pod(slot))
	if !runs {
		return false
	}
	r.current[slot] = binding.Pod
	r.manager.rolloutOf[binding.Pod] = r
	r.Created = append(r.Created, binding.Pod)
	for _, victim := range binding.Victims {
		wasThere := victim.MadeBy == nil || r.manager.read.HasPod(victim)
		if wasThere && !victim.Nominated && !victim.Terminating && r.manager.rolloutOf[victim] != r {
			r.Victims = append(r.Victims, victim)
		}
	}
	if r.Daemon && r.old[slot] != nil {
		r.delete(slot)
	}
	if len(r.failed)+len(r.old) == 0 && r.isEnough(binding.Pod) {
		r.assumed = r.Replicas - len(r.current)
		r.slots = 0
	}
	return true
}

// pod returns the pod for a slot. Where the cluster's claims were not given, a pod that has run is taken to have its own.
func (r *Rollout) pod(slot int) (scheduler.PodInfo, []cluster.Claim) {
	pod, claims := r.podFor(slot, r.replaced[slot])
	if r.Daemon {
		pod.OnlyNode = r.manager.Nodes()[slot].Name
	}
	if r.replaced[slot] != nil && r.hasIdentities() && !r.manager.Given.Has(cluster.KindClaim) {
		claims = slices.DeleteFunc(claims, func(claim cluster.Claim) bool { return claim.State != cluster.ClaimEphemeral })
	}
	return pod, claims
}

// isEnough reports whether so many pods fit that the rest will, since nothing bounds the node that the last has gone to.
func (r *Rollout) isEnough(last *cluster.Pod) bool {
	if r.Daemon || len(r.Created) < enoughPods {
		return false
	}
	node := r.manager.Node(last.Node)
	isBounded := func(name corev1.ResourceName) bool {
		if node.Group != nil {
			_, limited := node.Group.Limits[name]
			return limited
		}
		_, _, known := node.Room(name)
		return known
	}
	bounded := len(r.manager.Quotas[r.Namespace]) > 0 || isBounded(corev1.ResourcePods) || node.Group != nil && isBounded(cluster.ResourceNodes) ||
		slices.ContainsFunc(slices.Collect(maps.Keys(last.Requests)), isBounded)
	return len(r.Created) >= cluster.MostPods || !bounded && (node.Group != nil || len(r.Created) >= enoughPods+len(r.manager.Nodes()))
}

// deleteOldPod deletes the next if the strategy allows. A StatefulSet goes from its last pod down, while all others run.
func (r *Rollout) deleteOldPod() bool {
	if len(r.old) == 0 || r.Daemon {
		return false
	}
	slots := slices.Collect(maps.Keys(r.old))
	if r.hasIdentities() {
		if len(r.failed) == 0 {
			r.delete(slices.Max(slots))
		}
		return len(r.failed) == 0
	}
	next := slices.Min(slots)
	_, unavailable := r.limits()
	if !r.old[next].Unready && len(r.current)+len(r.old) <= r.Replicas-unavailable {
		return false
	}
	r.delete(next)
	return true
}

func (r *Rollout) delete(slot int) {
	r.manager.RemovePod(r.old[slot])
	if r.hasIdentities() {
		r.replaced[slot] = r.old[slot]
	}
	delete(r.old, slot)
}

// forget takes note that a pod was preempted.
func (r *Rollout) forget(pod *cluster.Pod) {
	maps.DeleteFunc(r.old, func(_ int, other *cluster.Pod) bool { return other == pod })
	maps.DeleteFunc(r.current, func(_ int, other *cluster.Pod) bool { return other == pod })
	r.firstFree = 0
}

// Failure returns why the rollout is not done, or nil. For a daemon it has the reason on each node.
func (r *Rollout) Failure() *PodFailure {
	switch {
	case r.Refusal != nil:
		return &PodFailure{Refusal: r.Refusal}
	case r.IsDone() || len(r.failed) == 0:
		return nil
	}
	failed := r.failed
	if !r.Daemon {
		failed = failed[:1]
	}
	all := &PodFailure{}
	for _, slot := range failed {
		pod, _ := r.pod(slot)
		failure := r.manager.Explain(pod)
		if failure.Refusal != nil {
			return failure
		}
		all.Rejections = append(all.Rejections, failure.Rejections...)
	}
	all.Rejections = scheduler.Merge(all.Rejections...)
	return all
}

// NextUpdate returns why the first pod of a later update would not run, if that update may stop no pod before; or nil.
func (r *Rollout) NextUpdate() *PodFailure {
	surge, unavailable := r.UpdateLimits(r.Wanted())
	if surge == 0 || unavailable > 0 || len(r.current) == 0 || r.assumed > 0 {
		return nil
	}
	next := *r.Revision
	next.Current = nil
	next.label("the next revision of " + r.ID)
	pod, claims := next.podFor(r.slots, nil)
	if r.Daemon {
		pod.OnlyNode = r.current[slices.Min(slices.Collect(maps.Keys(r.current)))].Node
	}
	trial := r.manager.Fork()
	if _, runs := trial.Create(pod, claims); runs {
		return nil
	}
	return trial.Explain(pod)
}

// pendingPods returns the pods that the rollout has made and no node takes.
func (r *Rollout) pendingPods() []*cluster.Pod {
	slots := r.failed
	if surge, _ := r.limits(); len(slots) > 0 && !r.hasIdentities() {
		count := min(r.Replicas+min(surge-len(r.old), 0)-len(r.current), cluster.MostPods)
		slots = nil
		for slot := r.failed[0]; len(slots) < count; slot++ {
			slots = append(slots, slot)
		}
	}
	var pods []*cluster.Pod
	for _, slot := range slots {
		if pod, _ := r.pod(slot); r.current[slot] == nil {
			pods = append(pods, asPending(pod))
		}
	}
	return pods
}

// Surges reports whether old pods may wait for new ones, and not the other way round.
func (r *Rollout) Surges() bool {
	surge, _ := r.limits()
	return surge > 0 || !r.hasIdentities()
}

// Snapshot returns the snapshot that the rollout acts on.
func (r *Rollout) Snapshot() *cluster.Snapshot {
	return r.manager.Snapshot
}
