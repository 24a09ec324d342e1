package simulation

import (
	"iter"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// A workload's leaders are the others of its bundle whose pods satisfy its required pod affinity.

type leaderIndex struct {
	*application
	byLabel  map[cluster.Label][]int // the workloads whose pods have the label; nil if no workload has such an affinity
	anchored map[cluster.Label]bool  // the labels by which some workload looks for its leaders
}

func newLeaderIndex(a *application) leaderIndex {
	x := leaderIndex{application: a, anchored: map[cluster.Label]bool{}}
	if !slices.ContainsFunc(a.revisions, func(r *controller.Revision) bool { return len(r.Pod.AffinitySelectors()) > 0 }) {
		return x
	}
	x.byLabel = map[cluster.Label][]int{}
	for i, revision := range a.revisions {
		if revision.Replicas > 0 || revision.Daemon {
			for _, label := range revision.Pod.Anchors() {
				x.byLabel[label] = append(x.byLabel[label], i)
			}
		}
	}
	for i := range a.revisions {
		for _, label := range x.anchors(i) {
			x.anchored[label] = true
		}
	}
	return x
}

// anchors returns labels of which each of the workload's leaders has one. It has none if its pods can lead each other.
func (x leaderIndex) anchors(i int) []cluster.Label {
	pod := x.revisions[i].Pod
	selectors := pod.AffinitySelectors()
	if len(selectors) == 0 || x.start.SelectAll(selectors, pod.Pod) {
		return nil
	}
	return selectors[0].Anchors(func(label cluster.Label) int { return len(x.byLabel[label]) })
}

func (x leaderIndex) each(i int) iter.Seq[int] {
	return func(yield func(int) bool) {
		selectors := x.revisions[i].Pod.AffinitySelectors()
		for _, label := range x.anchors(i) {
			for _, other := range x.byLabel[label] {
				if other != i && x.start.SelectAll(selectors, x.revisions[other].Pod.Pod) && !yield(other) {
					return
				}
			}
		}
	}
}

// of returns the workload's leaders, but no more than enough to put one on each node several times over.
func (x leaderIndex) of(i int) []int {
	var leaders []int
	for leader := range x.each(i) {
		if leaders = append(leaders, leader); len(leaders) > 2*len(x.cluster.Nodes) {
			break
		}
	}
	return leaders
}

// mayLead reports whether the workload could be another's leader.
func (x leaderIndex) mayLead(i int) bool {
	return len(x.anchored) > 0 && slices.ContainsFunc(x.revisions[i].Pod.Anchors(), func(label cluster.Label) bool { return x.anchored[label] })
}

// assumeUnknownLeaders takes a workload's pod affinity to be met if what would meet it was not given.
func (a *application) assumeUnknownLeaders(i int) {
	revision := a.revisions[i]
	if slices.ContainsFunc(revision.Pod.AffinitySelectors(), func(s cluster.PodSelector) bool { return !a.start.CanResolve(s) }) {
		a.note(i, UncheckedNamespaces)
		a.revisions[i] = revision.WithoutAffinity()
		return
	}
	if a.cluster.Given.Has(cluster.KindPod) || len(a.leaders.anchors(i)) == 0 {
		return
	}
	for range a.leaders.each(i) {
		return
	}
	a.note(i, UncheckedLeader)
	a.revisions[i] = revision.WithoutAffinity()
}
