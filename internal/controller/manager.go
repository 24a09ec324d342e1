// Package controller does to a snapshot what the control plane would. Each controller has a file: rollouts, the replacement
// of pods that are gone, drains, DaemonSets, volumes and the autoscaler. Manager.Settle runs them until nothing moves.
package controller

import (
	"sync"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// A Manager runs the controllers of one snapshot. As with a snapshot, it must not be changed while a fork is in use.
type Manager struct {
	*scheduler.Scheduler
	*origin
	daemons     func() []daemon
	providers   func() []*Provider
	expected    []*Revision      // of the bundle that is being applied
	updated     *workloadUpdates // nil until a workload has other pods than it was read with. Forks share it
	autoscaling bool

	// A fork starts without these.
	queue        []controller // only for the workloads that a task has concerned
	drain        *drain
	replacements map[int]*Replacement // by the workload's index
	rolloutOf    map[*cluster.Pod]*Rollout
	followers    map[cluster.Label][]*Rollout // the rollouts that wait for a pod to sit beside, by a label of that pod
}

// An origin is what all the forks of a manager start from.
type origin struct {
	cluster   *cluster.Cluster
	read      *cluster.Snapshot
	workloads func() *workloadIndex
	plugins   *pluginIndex
	scheduler *scheduler.Scheduler // of read
}

// A controller makes or deletes pods.
type controller interface {
	// sync does what can be done now, and reports whether any pod came or went.
	sync() (progress bool)
}

// A Task is work for the controller of one workload: a Revision or a Disruption. It can be begun in many forks.
type Task interface {
	Begin(*Manager)
}

// A Progress is how far the controller of one workload has come: a Rollout or a Replacement.
type Progress interface {
	Subject() *cluster.Workload
	IsDone() bool
	Count() Count
}

// NewManager returns the manager of a cluster as it was read. Controllers act only in its forks.
func NewManager(c *cluster.Cluster) *Manager {
	return newManager(withPodsOfPlannedNodes(c))
}

func newManager(c *cluster.Cluster) *Manager {
	s := scheduler.New(cluster.NewSnapshot(c))
	running := sync.OnceValue(c.Workloads)
	workloads := sync.OnceValue(func() *workloadIndex { return newWorkloadIndex(s, running(), c) })
	daemons := sync.OnceValue(func() []daemon { return newDaemons(s, running()) })
	o := &origin{cluster: c, read: s.Snapshot, scheduler: s, workloads: workloads, plugins: newPluginIndex(s, c, running)}
	return &Manager{Scheduler: s, origin: o, daemons: daemons, providers: o.plugins.providers}
}

// AsRead returns the cluster that the manager started from.
func (m *Manager) AsRead() *cluster.Cluster {
	return m.cluster
}

// asReadManager returns a manager for the snapshot that all the forks start from, with the cluster's own plugins in sight.
func (m *Manager) asReadManager() *Manager {
	read := m.on(m.scheduler)
	read.providers = m.plugins.providers
	return read
}

// Fork returns a manager for a fork of the snapshot, with an empty queue.
func (m *Manager) Fork() *Manager {
	return m.on(m.Scheduler.Fork())
}

// Branch returns a manager for a branch of the snapshot, with an empty queue.
func (m *Manager) Branch() *Manager {
	return m.on(m.Scheduler.Branch())
}

func (m *Manager) on(s *scheduler.Scheduler) *Manager {
	return &Manager{
		Scheduler: s, origin: m.origin, daemons: m.daemons, providers: m.providers, expected: m.expected, updated: m.updated, autoscaling: m.autoscaling,
		replacements: map[int]*Replacement{}, rolloutOf: map[*cluster.Pod]*Rollout{}, followers: map[cluster.Label][]*Rollout{},
	}
}

// Settle runs the controllers in the queue until no pod comes or goes: first on the nodes that there are, and then with the
// autoscalers. A controller that joins the queue meanwhile has its turn in the next pass.
func (m *Manager) Settle() {
	for progress := true; progress; {
		progress = false
		for _, c := range m.queue {
			progress = c.sync() || progress
		}
		if !progress && !m.autoscaling {
			progress = m.EnableAutoscaling()
		}
	}
}

// Progress returns the rollouts and the replacements, in the order of the queue.
func (m *Manager) Progress() []Progress {
	return inQueue[Progress](m)
}

// Rollouts returns the rollouts, in the order of the queue.
func (m *Manager) Rollouts() []*Rollout {
	return inQueue[*Rollout](m)
}

// Replacements returns the replacements, in the order of the queue.
func (m *Manager) Replacements() []*Replacement {
	return inQueue[*Replacement](m)
}

func inQueue[T Progress](m *Manager) []T {
	found := make([]T, 0, len(m.queue))
	for _, c := range m.queue {
		if typed, ok := c.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}
