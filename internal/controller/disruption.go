package controller

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/intstr"

	"placement.fn/set-placement/internal/cluster"
)

// This file follows kubernetes/kubernetes, pkg/controller/disruption and pkg/registry/core/pod/storage/eviction.go.

// Budgets has the status of each disruption budget of a cluster, before any pod is evicted. It is not modified.
type Budgets struct {
	catalog     *cluster.Catalog
	inNamespace map[string][]*BudgetStatus
}

// A BudgetStatus is what the disruption controller works out for one.
type BudgetStatus struct {
	*cluster.Budget
	Expected, Desired, Healthy int
	Unscaled                   bool // it needs the replicas of its pods' controllers, and one has none, or no pod has a controller
}

// NewBudgets returns those of a cluster.
func NewBudgets(catalog *cluster.Catalog, budgets []*cluster.Budget, workloads []*cluster.RunningWorkload) *Budgets {
	b := &Budgets{catalog, map[string][]*BudgetStatus{}}
	inNamespace := map[string][]*cluster.RunningWorkload{}
	for _, w := range workloads {
		inNamespace[w.Namespace] = append(inNamespace[w.Namespace], w)
	}
	for _, budget := range budgets {
		others := slices.DeleteFunc(b.inNamespace[budget.Namespace], func(other *BudgetStatus) bool { return other.Name == budget.Name })
		b.inNamespace[budget.Namespace] = append(others, b.statusOf(budget, inNamespace[budget.Namespace]))
	}
	return b
}

func (b *Budgets) statusOf(budget *cluster.Budget, workloads []*cluster.RunningWorkload) *BudgetStatus {
	status := &BudgetStatus{Budget: budget}
	pods, replicas, lacksScale := 0, 0, false
	for _, w := range workloads {
		before := pods
		for _, pod := range w.Pods {
			if b.catalog.Selects(budget.Selector, pod) {
				pods++
				if isHealthy(pod) {
					status.Healthy++
				}
			}
		}
		if pods > before && w.Kind != "Pod" {
			replicas += w.Replicas
			lacksScale = lacksScale || w.Daemon || w.Kind == "Job" || w.Kind == "CronJob"
		}
	}
	scaled := func(amount *intstr.IntOrString) int {
		n, _ := intstr.GetScaledValueFromIntOrPercent(amount, replicas, true) // the API server has validated it
		return n
	}
	switch {
	case budget.MinAvailable != nil && budget.MinAvailable.Type == intstr.Int:
		status.Expected, status.Desired = pods, budget.MinAvailable.IntValue()
	case budget.MinAvailable == nil && budget.MaxUnavailable == nil:
	case lacksScale || replicas == 0:
		status.Unscaled = true
	case budget.MinAvailable != nil:
		status.Expected, status.Desired = replicas, scaled(budget.MinAvailable)
	default:
		status.Expected, status.Desired = replicas, max(replicas-scaled(budget.MaxUnavailable), 0)
	}
	return status
}

func isHealthy(pod *cluster.Pod) bool {
	return pod.Node != "" && !pod.Nominated && !pod.Unready && !pod.Terminating
}

func (b *Budgets) selecting(pod *cluster.Pod) []*BudgetStatus {
	var found []*BudgetStatus
	for _, status := range b.inNamespace[pod.Namespace] {
		if b.catalog.Selects(status.Selector, pod) {
			found = append(found, status)
		}
	}
	return found
}

// An Evictor is the Eviction API in one fork. It must be told of each pod that comes or goes there.
type Evictor struct {
	budgets *Budgets
	gained  map[*BudgetStatus]int // healthy pods since the start
}

// NewEvictor returns one for a fork in which no pod has come or gone yet.
func (b *Budgets) NewEvictor() *Evictor {
	return &Evictor{b, map[*BudgetStatus]int{}}
}

// Count takes note of a pod that has come, with +1, or has gone, with -1.
func (e *Evictor) Count(pod *cluster.Pod, sign int) {
	if isHealthy(pod) {
		for _, status := range e.budgets.selecting(pod) {
			e.gained[status] += sign
		}
	}
}

// Refusing returns the budgets that keep a pod from being evicted, as they now stand. If several select it, they all do.
func (e *Evictor) Refusing(pod *cluster.Pod) []BudgetStatus {
	if pod.Starting || pod.Terminating {
		return nil
	}
	var now []BudgetStatus
	for _, status := range e.budgets.selecting(pod) {
		current := *status
		current.Healthy += e.gained[status]
		now = append(now, current)
	}
	if len(now) == 1 && now[0].allows(pod) {
		return nil
	}
	return now
}

func (s BudgetStatus) allows(pod *cluster.Pod) bool {
	if pod.Unready && (s.AlwaysEvictsUnready || s.Healthy >= s.Desired && s.Desired > 0) {
		return true
	}
	return s.Expected > 0 && s.Healthy > s.Desired
}
