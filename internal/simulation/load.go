package simulation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// A Load says what the pods of each node request, and what the node has free, of cpu, memory and pod slots.
type Load struct {
	nodes map[string]nodeLoad
	free  figures // on all the nodes
}

type figures [3]float64

type nodeLoad struct {
	evicted figures // the requests of the pods that a drain moves
	free    figures
	share   float64 // of the scarcest resource, that those pods take
}

// unbounded stands for the room of a node that does not give its allocatable.
const unbounded = 1e17

// LoadOf sums the requests of a state.
func LoadOf(state *State) Load {
	load := Load{nodes: map[string]nodeLoad{}}
	for node := range state.manager().ExistingNodes() {
		var n nodeLoad
		for _, pod := range node.Pods {
			if !pod.IsDaemon() && !pod.Mirror && !pod.Terminating {
				n.evicted = figures{n.evicted[0] + float64(pod.Requests[corev1.ResourceCPU]), n.evicted[1] + float64(pod.Requests[corev1.ResourceMemory]),
					n.evicted[2] + 1}
			}
		}
		for i, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods} {
			n.free[i] = unbounded
			if allocatable, requested, isKnown := node.Room(name); isKnown {
				n.free[i] = float64(max(allocatable-requested, 0))
				n.share = max(n.share, n.evicted[i]/float64(allocatable+1))
			}
			load.free[i] += n.free[i]
		}
		load.nodes[node.Name] = n
	}
	return load
}

// Share returns how much of a node the pods take that a drain would move, from 0 to 1.
func (l Load) Share(node string) float64 {
	return l.nodes[node].share
}

// PodsOn counts the pods that a drain of some nodes would move.
func (l Load) PodsOn(nodes []string) (count int) {
	for _, name := range nodes {
		count += int(l.nodes[name].evicted[2])
	}
	return count
}

// FitsWithout reports whether the other nodes together have room for the pods of some nodes. If not, no drain of them can end well.
func (l Load) FitsWithout(nodes []string) bool {
	left := l.free
	for _, name := range nodes {
		for i, n := 0, l.nodes[name]; i < len(left); i++ {
			left[i] -= n.free[i] + n.evicted[i]
		}
	}
	for i, amount := range left {
		if amount < 0 && l.free[i] < unbounded {
			return false
		}
	}
	return true
}

// HasWaitingPods reports whether the steps that have led to a state leave a pod without a node, or a drain unfinished. That takes
// much less time than to compare the state.
func (s *State) HasWaitingPods() bool {
	return slices.ContainsFunc(s.manager().Unfinished(), func(w *controller.Workload) bool {
		return len(w.Evicting) > 0 || slices.ContainsFunc(w.Waiting, func(pod *cluster.Pod) bool { return pod.Node != "" })
	})
}
