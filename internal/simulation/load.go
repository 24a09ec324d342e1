package simulation

import (
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// A Load says what the pods of each node request, and what the node has free, of cpu, memory and pod slots.
type Load struct {
	cpu, memory, slots resourceLoad
}

// A resourceLoad is the load of one resource.
type resourceLoad struct {
	nodes   map[string]nodeLoad
	free    int64 // on all the nodes
	isKnown bool  // every node gives its allocatable
}

type nodeLoad struct {
	allocatable, free int64
	evicted           int64 // the requests of the pods that a drain moves
}

// LoadOf sums the requests of a state.
func LoadOf(state *State) Load {
	return Load{loadOf(state, corev1.ResourceCPU), loadOf(state, corev1.ResourceMemory), loadOf(state, corev1.ResourcePods)}
}

func loadOf(state *State, resource corev1.ResourceName) resourceLoad {
	load := resourceLoad{nodes: map[string]nodeLoad{}, isKnown: true}
	for node := range state.manager().ExistingNodes() {
		allocatable, requested, isKnown := node.Room(resource)
		n := nodeLoad{allocatable: allocatable, free: max(allocatable-requested, 0)}
		for _, pod := range node.Pods {
			n.evicted += evictedRequest(pod, resource)
		}
		load.nodes[node.Name] = n
		load.free += n.free
		load.isKnown = load.isKnown && isKnown
	}
	return load
}

// evictedRequest is 0 for a pod that a drain does not move.
func evictedRequest(pod *cluster.Pod, resource corev1.ResourceName) int64 {
	switch {
	case pod.IsDaemon() || pod.Mirror || pod.Terminating:
		return 0
	case resource == corev1.ResourcePods:
		return 1
	}
	return pod.Requests[resource]
}

// Share returns how much of a node's scarcest resource the pods take that a drain would move, from 0 to 1.
func (l Load) Share(node string) float64 {
	return max(l.cpu.share(node), l.memory.share(node), l.slots.share(node))
}

func (l resourceLoad) share(name string) float64 {
	if node := l.nodes[name]; node.allocatable > 0 {
		return float64(node.evicted) / float64(node.allocatable)
	}
	return 0
}

// PodsOn counts the pods that a drain of some nodes would move.
func (l Load) PodsOn(nodes []string) (count int) {
	for _, name := range nodes {
		count += int(l.slots.nodes[name].evicted)
	}
	return count
}

// FitsWithout reports whether the other nodes together have room for the pods of some nodes. If not, no drain of the nodes can end well.
func (l Load) FitsWithout(nodes []string) bool {
	return l.cpu.fitsWithout(nodes) && l.memory.fitsWithout(nodes) && l.slots.fitsWithout(nodes)
}

func (l resourceLoad) fitsWithout(nodes []string) bool {
	left := l.free
	for _, name := range nodes {
		left -= l.nodes[name].free + l.nodes[name].evicted
	}
	return left >= 0 || !l.isKnown
}
