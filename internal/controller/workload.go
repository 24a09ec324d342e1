package controller

import (
	"cmp"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/scheduler"
)

// A Workload is a workload that the cluster has, with its pods at one moment. It is not modified.
type Workload struct {
	*cluster.RunningWorkload
	Index    int                  // the highest priority comes first, as the scheduler takes the pods
	Template *Revision            // nil if the workload is known by its pods alone
	Match    *scheduler.NodeMatch // the nodes that admit its pods, or that a DaemonSet makes pods for
	Wanted   int                  // how many pods it is to have

	// Terminating pods are in none of these lists.
	Bound    []*cluster.Pod // they have a node
	Pending  []*cluster.Pod // they had no node when the cluster was read, and have not been tried since
	Waiting  []*cluster.Pod // they were tried and found no node. A pod that names a node stands for its successor
	Evicting []*cluster.Pod // the bound pods that a drain has yet to evict

	remaking *remaking                              // nil if Template is
	refusals map[cluster.Security]admission.Refusal // of the successors that have the security contexts of an old pod
	failures map[*cluster.Workload]int              // how many pods each of its Jobs has lost in the steps so far

	LacksNode bool // a bound pod is on a node that was not given
}

// A workloadIndex has the workloads as they were read.
type workloadIndex struct {
	all        []*Workload
	ofPod      map[*cluster.Pod]*Workload
	byKey      map[cluster.WorkloadKey]*Workload
	daemonSets []*Workload
	unfinished []*Workload
	pending    []*Workload // they have a Pending pod
}

// workloadUpdates has the workloads as some steps have left them. It is not modified.
type workloadUpdates struct {
	all        []*Workload // by index
	unfinished []*Workload
}

func newWorkloadIndex(s *scheduler.Scheduler, running []*cluster.RunningWorkload, c *cluster.Cluster) *workloadIndex {
	x := &workloadIndex{ofPod: make(map[*cluster.Pod]*Workload, len(c.Pods)), byKey: make(map[cluster.WorkloadKey]*Workload, len(running))}
	x.all = parallel.Map(running, func(w *cluster.RunningWorkload) *Workload { return newWorkload(s, w) })
	slices.SortStableFunc(x.all, func(a, b *Workload) int { return cmp.Compare(b.priority(), a.priority()) })
	for i, w := range x.all {
		w.Index = i
		x.byKey[w.Key()] = w
		for _, pod := range w.Pods {
			x.ofPod[pod] = w
		}
		if len(w.Pending) > 0 {
			x.pending = append(x.pending, w)
		}
		if w.Daemon {
			x.daemonSets = append(x.daemonSets, w)
		}
	}
	for _, pod := range c.Evicting {
		x.ofPod[pod].Evicting = append(x.ofPod[pod].Evicting, pod)
	}
	x.unfinished = slices.DeleteFunc(slices.Clone(x.all), (*Workload).isFinished)
	return x
}

func newWorkload(s *scheduler.Scheduler, running *cluster.RunningWorkload) *Workload {
	w := &Workload{RunningWorkload: running}
	if !w.Inferred {
		w.Template = newTemplate(s, running)
		w.remaking = newRemaking(s.Catalog, w)
	}
	w.refusals = w.readmitPods(s.Catalog)
	w.Match = w.admittingNodes(s)
	for _, pod := range w.Pods {
		switch {
		case pod.Terminating || isOverhead(s.Snapshot, pod):
		case w.Daemon && pod.Node == "" && s.Node(NodeOfDaemonPod(pod)) == nil: // its controller deletes it
		case pod.Node == "" && pod.MadeBy != nil:
			w.Waiting = append(w.Waiting, pod)
		case pod.Node == "":
			w.Pending = append(w.Pending, pod)
		default:
			w.Bound = append(w.Bound, pod)
			w.LacksNode = w.LacksNode || s.Node(pod.Node) == nil
		}
	}
	w.Wanted = len(w.Bound) + len(w.Pending) + len(w.Waiting)
	if w.keepsReplicas() {
		w.Wanted = w.Replicas
	}
	return w
}

// isOverhead reports whether the pod is a DaemonSet's, on a node that an autoscaler has started. Such a pod takes room, and is
// not counted among the pods of its DaemonSet.
func isOverhead(s *cluster.Snapshot, pod *cluster.Pod) bool {
	if pod.MadeBy == nil || !pod.IsDaemon() {
		return false
	}
	node := s.Node(pod.Node)
	return node != nil && isStarted(node)
}

func (w *Workload) priority() int32 {
	if len(w.Pods) > 0 {
		return w.Pods[0].Priority
	}
	return w.Template.Pod.Priority
}

// HasController reports whether a deleted pod of the workload is made again.
func (w *Workload) HasController() bool {
	return w.Kind != "Pod"
}

// keepsReplicas reports whether the workload's controller makes pods until it has its replicas.
func (w *Workload) keepsReplicas() bool {
	return w.HasController() && !w.Daemon && !w.RunsApart && w.Kind != "Job" && w.Kind != "CronJob"
}

// IsIdle reports whether the workload has no pod now, and makes a pod later: at its next run, at a retry, or when it is scaled up.
func (w *Workload) IsIdle() bool {
	hasPods := len(w.Bound)+len(w.Pending)+len(w.Waiting) > 0
	isScaledToZero := w.keepsReplicas() && w.Replicas == 0
	awaitsRetry := w.Status.Retries != nil && w.Status.Retries.HasFailed
	return !hasPods && (w.RunsAgain() || !w.Status.IsSuspended && (isScaledToZero && w.Template != nil || awaitsRetry))
}

// RunsAgain reports whether the workload is a CronJob with a next run, whose pods come from today's template.
func (w *Workload) RunsAgain() bool {
	return w.Template != nil && w.Controller == cluster.CronJob && !w.Status.IsSuspended
}

// IsEvictedByDrain reports whether kubectl drain evicts the workload's pods. It spares only the pods of Kubernetes' own DaemonSets.
func (w *Workload) IsEvictedByDrain() bool {
	group, _, _ := strings.Cut(w.APIVersion, "/")
	return !w.Daemon || w.Kind == "DaemonSet" && group != "apps" && group != "extensions"
}

// IsOrdered reports whether the workload makes no pod after a pod that is Pending.
func (w *Workload) IsOrdered() bool {
	return w.Ordered || w.Inferred && w.Kind == "StatefulSet"
}

// Queued returns the Pending pods that the scheduler looks at.
func (w *Workload) Queued() []*cluster.Pod {
	return slices.DeleteFunc(slices.Clone(w.Pending), func(pod *cluster.Pod) bool { return !pod.IsQueued() })
}

func (w *Workload) isFinished() bool {
	return len(w.Waiting)+len(w.Evicting) == 0
}

// current returns a workload of the index as it is now, or nil for nil.
func (m *Manager) current(read *Workload) *Workload {
	if read == nil || m.updated == nil {
		return read
	}
	return m.updated.all[read.Index]
}

func (m *Manager) currentOfAll(read []*Workload) []*Workload {
	workloads := make([]*Workload, len(read))
	for i, w := range read {
		workloads[i] = m.current(w)
	}
	return workloads
}

// Workloads returns the cluster's workloads, by index.
func (m *Manager) Workloads() []*Workload {
	return m.currentOfAll(m.workloads().all)
}

// DaemonSets returns the workloads that have a pod on each node.
func (m *Manager) DaemonSets() []*Workload {
	return m.currentOfAll(m.workloads().daemonSets)
}

// Workload returns the workload with this key, or nil.
func (m *Manager) Workload(key cluster.WorkloadKey) *Workload {
	return m.current(m.workloads().byKey[key])
}

// OwnerOf returns the workload that counts the pod among its pods, or nil.
func (m *Manager) OwnerOf(pod *cluster.Pod) *Workload {
	if pod.Terminating || isOverhead(m.Snapshot, pod) {
		return nil
	}
	return m.WorkloadOf(pod)
}

// WorkloadOf is OwnerOf also for a pod that is terminating.
func (m *Manager) WorkloadOf(pod *cluster.Pod) *Workload {
	if pod.MadeBy != nil {
		return m.Workload(pod.MadeBy.Key())
	}
	return m.current(m.workloads().ofPod[pod])
}

// Unfinished returns the workloads with a pod that waits for a node or for its eviction, in no order.
func (m *Manager) Unfinished() []*Workload {
	if m.updated == nil {
		return m.workloads().unfinished
	}
	return m.updated.unfinished
}

// OncePending returns the workloads that had a Pending pod when the cluster was read.
func (m *Manager) OncePending() []*Workload {
	return m.currentOfAll(m.workloads().pending)
}

// Commit gives each workload the pods that its replacement has left it with, and returns a manager for the same snapshot
// that is ready for new tasks.
func (m *Manager) Commit() *Manager {
	next := m.on(m.Scheduler)
	next.autoscaling = false
	if len(m.replacements) == 0 {
		return next
	}
	all := m.workloads().all
	if m.updated != nil {
		all = m.updated.all
	}
	isReplaced := func(w *Workload) bool { return m.replacements[w.Index] != nil }
	next.updated = &workloadUpdates{all: slices.Clone(all), unfinished: slices.DeleteFunc(slices.Clone(m.Unfinished()), isReplaced)}
	for index, r := range m.replacements {
		w := r.Result()
		next.updated.all[index] = w
		if !w.isFinished() {
			next.updated.unfinished = append(next.updated.unfinished, w)
		}
	}
	return next
}
