package scheduler

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/internal/cluster"
)

// maxCandidates is how many nodes with a way to preempt are compared.
const maxCandidates = 100

// preempt returns the node where the pod fits once the least important pods are gone, or nil. Disruption budgets only
// rank such nodes, and are left out.
func (s *Scheduler) preempt(pod PodInfo) (best *cluster.NodeInfo, victims []*cluster.Pod) {
	if pod.NodeName != "" {
		return nil, nil
	}
	var trial *Scheduler
	found := 0
	for _, node := range s.candidates(pod) {
		if !pod.mayUse(node) || !slices.ContainsFunc(node.Pods, pod.outranks) {
			continue
		}
		if trial == nil {
			trial = s.Fork()
		}
		evicted, fits := trial.victimsOn(pod, node)
		if !fits {
			continue
		}
		if best == nil || compareVictims(evicted, victims) < 0 {
			best, victims = node, evicted
		}
		if found++; found == maxCandidates {
			break
		}
	}
	return best, victims
}

// outranks reports whether the pod may take another's room. A nominated pod holds none against a higher priority.
func (pod PodInfo) outranks(other *cluster.Pod) bool {
	return other.Priority < pod.Priority && (other.Nominated || !pod.NeverPreempts)
}

// victimsOn takes away all the pods that it outranks, and puts back as many as still let it fit, the highest priority
// first. It leaves the snapshot as it found it.
func (s *Scheduler) victimsOn(pod PodInfo, node *cluster.NodeInfo) (victims []*cluster.Pod, fits bool) {
	lower := podsOn([]*cluster.NodeInfo{node}, pod.outranks)
	slices.SortStableFunc(lower, func(a, b *cluster.Pod) int { return cmp.Compare(b.Priority, a.Priority) })
	for _, other := range lower {
		s.RemovePod(other)
	}
	fits = s.FitsOn(pod, s.Node(node.Name))
	for _, other := range lower {
		s.AddPod(other)
		if fits && !s.FitsOn(pod, s.Node(node.Name)) {
			s.RemovePod(other)
			victims = append(victims, other)
		}
	}
	for _, victim := range victims {
		s.AddPod(victim)
	}
	return victims, fits
}

// compareVictims prefers the lowest top priority, then the lowest sum of priorities, each counted from the least there is.
func compareVictims(a, b []*cluster.Pod) int {
	top := func(pods []*cluster.Pod) int64 {
		if len(pods) == 0 {
			return -1 << 32
		}
		return int64(pods[0].Priority)
	}
	sum := func(pods []*cluster.Pod) (total int64) {
		for _, pod := range pods {
			total += int64(pod.Priority) + 1<<31
		}
		return total
	}
	return cmp.Or(cmp.Compare(top(a), top(b)), cmp.Compare(sum(a), sum(b)), cmp.Compare(len(a), len(b)))
}
