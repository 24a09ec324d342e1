// Package simulation answers every question about a cluster in one way. Start makes a State of the cluster, Play takes steps
// from a state to the next state, and Compare says what is new for each workload. Audit judges one state by itself.
package simulation

import (
	"slices"
	"sync"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// A State is a cluster at rest: its nodes, its workloads with their bound and Pending pods, and its budgets. It is never
// changed, so any number of questions can start from it at the same time. Each part is worked out when it is first needed.
type State struct {
	cluster   func() *cluster.Cluster
	manager   func() *controller.Manager
	comebacks func() *comebacks

	history *record // of the last step; nil for a state from Start

	// The last step leaves one of these, with which Compare plays that step again in other ways.
	round       *round
	application *application
}

// Start returns the state of a cluster as it was read.
func Start(c *cluster.Cluster) *State {
	s := newState(func() *controller.Manager { return controller.NewManager(c) }, nil)
	s.cluster = func() *cluster.Cluster { return c }
	return s
}

func newState(manager func() *controller.Manager, history *record) *State {
	s := &State{manager: sync.OnceValue(manager), history: history}
	s.cluster = sync.OnceValue(func() *cluster.Cluster { return s.manager().Dump() })
	s.comebacks = sync.OnceValue(func() *comebacks { return newComebacks(s.manager()) })
	return s
}

// A Step is a thing that is done to a cluster: Apply, Drain, AddNodes and so on. A step passes over the name
// of a node or a workload that the cluster does not have.
type Step interface {
	play(t turn) *State
}

// A turn is the place of a step among the steps of one Play.
type turn struct {
	from    *State
	isFirst bool // the caller has the state from, so the step must not change it
	isLast  bool // the caller gets the next state, and may compare it
}

// Play takes the steps in order, lets the cluster settle after each, and returns the last state. The steps change one fork
// of the first state, which stays as it is.
func Play(state *State, steps ...Step) *State {
	for i, step := range steps {
		state = step.play(turn{from: state, isFirst: i == 0, isLast: i == len(steps)-1})
	}
	return state
}

// HasWaitingPods reports whether the steps that have led to a state leave a pod without a node, or a drain unfinished. That takes
// much less time than to compare the state.
func (s *State) HasWaitingPods() bool {
	return slices.ContainsFunc(s.manager().Unfinished(), func(w *controller.Workload) bool {
		return len(w.Evicting) > 0 || slices.ContainsFunc(w.Waiting, func(pod *cluster.Pod) bool { return pod.Node != "" })
	})
}
