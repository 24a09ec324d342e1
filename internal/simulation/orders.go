package simulation

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/parallel"
)

// tryOtherOrders finds the workloads that fit in the order of the input, and not in another. Controllers work side by
// side, so any order can happen. Those that are tried are the likeliest to fail: backwards, the smallest pods first,
// and the pods with the most nodes to choose from first.
func (a *application) tryOtherOrders(order []int, together []*controller.Rollout) {
	makers := 0
	for _, i := range order {
		if !together[i].IsDone() {
			return
		}
		if len(together[i].Created) > 0 {
			makers++
		}
	}
	if makers < 2 {
		return
	}
	backwards := slices.Clone(order)
	slices.Reverse(backwards)
	orders := [][]int{backwards, sortedBy(order, a.sizes()), sortedBy(order, a.narrowness())}
	for _, rollouts := range parallel.Map(orders, a.play) {
		for _, i := range order {
			if !rollouts[i].IsDone() && a.results[i].Tight == nil {
				a.results[i].Tight = new(countOf(rollouts[i]))
			}
		}
	}
}

func sortedBy(order []int, rank []float64) []int {
	return slices.SortedStableFunc(slices.Values(order), func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
}

// sizes returns, for each workload, the largest share of a resource of the cluster that one of its pods requests.
func (a *application) sizes() []float64 {
	totals := map[corev1.ResourceName]float64{}
	for _, node := range a.cluster.Nodes {
		for name, amount := range node.Allocatable {
			totals[name] += float64(amount)
		}
	}
	sizes := make([]float64, len(a.revisions))
	for i, revision := range a.revisions {
		for name, amount := range revision.Pod.Requests {
			sizes[i] = max(sizes[i], float64(amount)/(totals[name]+1))
		}
	}
	return sizes
}

// narrowness returns, for each workload, how many nodes a pod of it cannot go to. A daemon's can go to only one.
func (a *application) narrowness() []float64 {
	closed := make([]float64, len(a.revisions))
	for i, revision := range a.revisions {
		for _, node := range a.base.Nodes() {
			if revision.Daemon || !revision.Nodes.Admits(node) {
				closed[i]++
			}
		}
	}
	return closed
}
