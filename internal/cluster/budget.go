package cluster

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// This file follows kubernetes/kubernetes, pkg/controller/disruption.

// A BudgetStatus is what the disruption controller works out for a budget.
type BudgetStatus struct {
	*Budget
	Expected, Desired, Healthy int
	Unscaled                   bool // it needs the replicas of its pods' controllers, and one has none, or no pod has a controller
	IsOverruled                bool // the cluster allows another number of evictions than its pods explain, and Desired goes by that
}

// DisruptionsAllowed returns how many of its healthy pods may go.
func (s BudgetStatus) DisruptionsAllowed() int {
	if s.Expected == 0 {
		return 0
	}
	return max(s.Healthy-s.Desired, 0)
}

// IsHealthy reports whether a budget counts the pod as available.
func (p *Pod) IsHealthy() bool {
	return p.Node != "" && !p.Nominated && !p.Unready && !p.Terminating
}

// A budgetIndex has the budgets by the anchors of their selectors.
type budgetIndex map[namespacedLabel][]*BudgetStatus

type namespacedLabel struct {
	namespace string
	Label
}

// BudgetsOf returns the budgets that select a pod, by name. Each has the status of the cluster as it was read, and must not be modified.
func (c *Catalog) BudgetsOf(pod *Pod) []*BudgetStatus {
	return c.budgets().selecting(c, pod)
}

// CurrentBudgetsOf is BudgetsOf with the healthy pods that have come and gone since the cluster was read.
func (s *Snapshot) CurrentBudgetsOf(pod *Pod) []BudgetStatus {
	var budgets []BudgetStatus
	for _, read := range s.BudgetsOf(pod) {
		status, healthy := *read, podSetOf(onlyHealthy, []PodSelector{read.Selector})
		for fork := s; fork.parent != nil; fork = fork.parent {
			status.Healthy += fork.log.countOf(s.Catalog, healthy).total
		}
		budgets = append(budgets, status)
	}
	return budgets
}

func (x budgetIndex) selecting(c *Catalog, pod *Pod) []*BudgetStatus {
	var found []*BudgetStatus
	for _, label := range pod.Anchors() {
		for _, status := range x[namespacedLabel{pod.Namespace, label}] {
			if c.Selects(status.Selector, pod) {
				found = append(found, status)
			}
		}
	}
	slices.SortFunc(found, func(a, b *BudgetStatus) int { return strings.Compare(a.Name, b.Name) })
	return found
}

// selectedPods sums up the pods of one budget.
type selectedPods struct {
	pods, healthy int
	replicas      int  // of their controllers
	lacksScale    bool // one of those has no replicas
	last          *RunningWorkload
}

func newBudgetIndex(catalog *Catalog, c *Cluster) budgetIndex {
	index, selected := budgetIndex{}, map[*BudgetStatus]*selectedPods{}
	seen := map[[2]string]bool{}
	for _, budget := range slices.Backward(ObjectsOf[*Budget](c.Objects)) {
		name := [2]string{budget.Namespace, budget.Name}
		if seen[name] {
			continue
		}
		seen[name] = true
		status := &BudgetStatus{Budget: budget}
		selected[status] = &selectedPods{}
		size := func(label Label) int { return len(index[namespacedLabel{budget.Namespace, label}]) }
		for _, anchor := range budget.Selector.Anchors(size) {
			key := namespacedLabel{budget.Namespace, anchor}
			index[key] = append(index[key], status)
		}
	}
	if len(index) == 0 {
		return nil
	}
	for _, w := range c.Workloads() {
		for _, pod := range w.Pods {
			for _, status := range index.selecting(catalog, pod) {
				selected[status].add(w, pod)
			}
		}
	}
	for status, pods := range selected {
		status.update(pods)
		status.believeCluster()
	}
	return index
}

// add takes the pods of each workload one after the other.
func (s *selectedPods) add(w *RunningWorkload, pod *Pod) {
	s.pods++
	if pod.IsHealthy() {
		s.healthy++
	}
	if w != s.last && w.Kind != "Pod" {
		s.last = w
		s.replicas += w.Replicas
		s.lacksScale = s.lacksScale || w.Daemon || w.Kind == "Job" || w.Kind == "CronJob"
	}
}

func (s *BudgetStatus) update(selected *selectedPods) {
	scaled := func(amount *intstr.IntOrString) int {
		n, _ := intstr.GetScaledValueFromIntOrPercent(amount, selected.replicas, true) // the API server has validated it
		return n
	}
	s.Healthy = selected.healthy
	switch {
	case s.MinAvailable != nil && s.MinAvailable.Type == intstr.Int:
		s.Expected = selected.pods
		s.Desired = s.MinAvailable.IntValue()
	case s.MinAvailable == nil && s.MaxUnavailable == nil:
	case selected.lacksScale || selected.replicas == 0:
		s.Unscaled = true
	case s.MinAvailable != nil:
		s.Expected = selected.replicas
		s.Desired = scaled(s.MinAvailable)
	default:
		s.Expected = selected.replicas
		s.Desired = max(selected.replicas-scaled(s.MaxUnavailable), 0)
	}
}

// believeCluster makes the budget allow as many evictions as its own status says.
func (s *BudgetStatus) believeCluster() {
	switch {
	case s.Reported == nil:
	case s.Reported.SyncFailed:
		s.Expected = 0
		s.Unscaled = true
	case s.Reported.DisruptionsAllowed != s.DisruptionsAllowed():
		s.Desired = s.Healthy - s.Reported.DisruptionsAllowed
		s.Expected = max(s.Expected, s.Healthy)
		s.Unscaled = false
		s.IsOverruled = true
	}
}
