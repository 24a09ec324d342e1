package scheduler

import (
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// A resourceFilter is a resource that the pod requests, or its slot.
type resourceFilter struct {
	name      corev1.ResourceName
	requested int64
}

// nodeResourcesFit names an extended resource first: to lower another request is no use on a node that lacks it.
func nodeResourcesFit(pod PodInfo) []filter {
	var extended, others []filter
	for _, name := range slices.Sorted(maps.Keys(pod.Requests)) {
		switch f := (resourceFilter{name, pod.Requests[name]}); {
		case f.requested == 0:
		case cluster.IsExtended(name):
			extended = append(extended, f)
		default:
			others = append(others, f)
		}
	}
	return append(append(extended, others...), resourceFilter{corev1.ResourcePods, 1})
}

func (f resourceFilter) passes(node *cluster.NodeInfo) bool {
	allocatable, requested, known := node.Room(f.name)
	return !known || requested+f.requested <= allocatable
}

func (f resourceFilter) explain(nodes []*cluster.NodeInfo) []Rejection {
	reason := InsufficientResource{Resource: f.name, Requested: f.requested}
	for _, node := range nodes {
		allocatable, requested, _ := node.Room(f.name)
		reason.MostFree = max(reason.MostFree, allocatable-requested)
	}
	reason.Holders = f.holders(nodes)
	return []Rejection{{Reason: reason, Nodes: nodes}}
}

// holders returns a pod of each workload whose new pods request the resource on the nodes. Among very many, none is to blame.
func (f resourceFilter) holders(nodes []*cluster.NodeInfo) []*cluster.Pod {
	const most = 50
	var holders []*cluster.Pod
	for _, node := range nodes {
		if node.NewPods == 0 {
			continue
		}
		for _, pod := range node.Pods {
			isListed := func(other *cluster.Pod) bool { return other.MadeBy == pod.MadeBy }
			if pod.MadeBy != nil && (pod.Requests[f.name] > 0 || f.name == corev1.ResourcePods) && !slices.ContainsFunc(holders, isListed) {
				holders = append(holders, pod)
			}
			if len(holders) > most {
				return nil
			}
		}
	}
	return holders
}

// resourceScores adds the strategy LeastAllocated and the plugin NodeResourcesBalancedAllocation.
func resourceScores(pod PodInfo, nodes []*cluster.NodeInfo) []float64 {
	cpu, memory := pod.Requests[corev1.ResourceCPU], pod.Requests[corev1.ResourceMemory]
	return scoreEach(nodes, func(node *cluster.NodeInfo) float64 {
		allCPU, usedCPU, _ := node.Room(corev1.ResourceCPU)
		allMemory, usedMemory, _ := node.Room(corev1.ResourceMemory)
		free := 2 - share(node.ScoredCPU+pod.ScoredCPU, allCPU) - share(node.ScoredMemory+pod.ScoredMemory, allMemory)
		score := math.Floor(free / 2 * maxScore)
		if cpu+memory > 0 {
			imbalance := math.Abs(share(usedCPU+cpu, allCPU)-share(usedMemory+memory, allMemory)) / 2
			score += math.Floor((1 - imbalance) * maxScore)
		}
		return score
	})
}

// share is 0 where the total is not known.
func share(part, total int64) float64 {
	if total == 0 {
		return 0
	}
	return min(float64(part)/float64(total), 1)
}
