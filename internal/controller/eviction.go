package controller

import (
	"placement.fn/set-placement/internal/cluster"
)

// An Evictor is the Eviction API in one fork. It must be told of each pod that comes or goes there.
// It follows kubernetes/kubernetes, pkg/registry/core/pod/storage/eviction.go.
type Evictor struct {
	catalog *cluster.Catalog
	gained  map[*cluster.BudgetStatus]int // healthy pods since the start
}

// NewEvictor returns one for a fork in which no pod has come or gone yet.
func NewEvictor(catalog *cluster.Catalog) *Evictor {
	return &Evictor{catalog, map[*cluster.BudgetStatus]int{}}
}

// Count takes note of a pod that has come, with +1, or has gone, with -1.
func (e *Evictor) Count(pod *cluster.Pod, sign int) {
	if pod.IsHealthy() {
		for _, status := range e.catalog.BudgetsOf(pod) {
			e.gained[status] += sign
		}
	}
}

// Refusing returns the budgets that keep a pod from being evicted, as they now stand. If several select it, they all do.
func (e *Evictor) Refusing(pod *cluster.Pod) []cluster.BudgetStatus {
	if pod.Starting || pod.Terminating {
		return nil
	}
	var now []cluster.BudgetStatus
	for _, status := range e.catalog.BudgetsOf(pod) {
		current := *status
		current.Healthy += e.gained[status]
		now = append(now, current)
	}
	if len(now) == 1 && allowsEviction(now[0], pod) {
		return nil
	}
	return now
}

func allowsEviction(s cluster.BudgetStatus, pod *cluster.Pod) bool {
	if pod.Unready && (s.AlwaysEvictsUnready || s.Healthy >= s.Desired && s.Desired > 0) {
		return true
	}
	return s.DisruptionsAllowed() > 0
}
