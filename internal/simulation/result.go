// Package simulation answers each question about a cluster in one way: it forks a snapshot, changes it, lets admission,
// the controllers and the scheduler act until nothing moves, and compares.
package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/scheduler"
)

// An Outcome is what becomes of some workloads on one cluster.
type Outcome struct {
	Cluster *cluster.Cluster    // with the bundle's own objects
	Nodes   []*cluster.NodeInfo // as in Cluster.Nodes
	Results []Result            // by workload

	base *scheduler.Scheduler
}

// A Result is what becomes of one workload.
type Result struct {
	Workload *cluster.Workload
	Match    *scheduler.NodeMatch // the nodes that admit it by their names, labels and taints
	Count                         // if it comes alone, or with those that it must sit beside

	Blocked    bool                // it would fit, but not while its old pods run
	Crowded    *Count              // if it fits alone and not with the others, in the order of the input
	Tight      *Count              // if all fit in that order, and it does not in another
	NextUpdate *controller.Failure // why a later update would never start
	Victims    []*cluster.Pod
	Leaders    []*cluster.Workload // the others that it must sit beside; given only if it is short
	Unchecked  []Unchecked
}

// A Count says how many of a workload's pods run.
type Count struct {
	Replicas, Fit int
	*controller.Failure
}

// IsShort reports whether some do not.
func (c Count) IsShort() bool {
	return c.Fit < c.Replicas
}

// Rejected returns why the nodes do not take the next pod, if that is why it does not run.
func (c Count) Rejected() []scheduler.Rejection {
	if c.Failure == nil {
		return nil
	}
	return c.Rejections
}

// IsRefused reports whether the API server does not create the next pod.
func (c Count) IsRefused() bool {
	return c.Failure != nil && c.Refusal != nil
}

// AdmitsAny reports whether some node or template admits a workload.
func (o *Outcome) AdmitsAny(match *scheduler.NodeMatch) bool {
	return slices.ContainsFunc(o.Nodes, match.Admits)
}

// MatchOf returns the nodes that would admit a workload with another placement.
func (o *Outcome) MatchOf(w *cluster.Workload, p cluster.Placement) *scheduler.NodeMatch {
	other := *w
	other.Spec.Placement = p
	return controller.NewRevision(o.base, asSampleHasIt(&other, o.Cluster), nil, nil).Nodes
}

func countOf(rollout *controller.Rollout) Count {
	return Count{rollout.Wanted(), rollout.Running(), rollout.Failure()}
}
