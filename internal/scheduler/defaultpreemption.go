package scheduler

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/internal/cluster"
)

// maxCandidates is how many nodes with pods to preempt are compared, if a preemption on one of them breaks no budget.
const maxCandidates = 100

// A preemption is a way to make room on one node.
type preemption struct {
	node       *cluster.NodeInfo
	victims    []*cluster.Pod // the highest priority first
	violations int            // how many of them a disruption budget does not allow
}

// isAsGoodAsAnyOn reports whether no preemption on the node can rank higher, which spares trying it.
func (p preemption) isAsGoodAsAnyOn(node *cluster.NodeInfo, pod PodInfo) bool {
	if len(p.victims) == 0 || p.violations > 0 {
		return false
	}
	top := p.victims[0].Priority
	return top < node.LowestPriority || top == node.LowestPriority && (len(p.victims) == 1 || len(p.victims) <= fewestVictims(node, pod))
}

// fewestVictims returns how many of a node's pods must go at least, for the pod to have room.
func fewestVictims(node *cluster.NodeInfo, pod PodInfo) (fewest int) {
	for name, amount := range pod.Requests {
		allocatable, requested, known := node.Room(name)
		lacking := requested + amount - allocatable
		if !known || lacking <= 0 || amount == 0 {
			continue
		}
		largest := int64(1)
		for _, other := range node.Pods {
			if pod.outranks(other) {
				largest = max(largest, other.Requests[name])
			}
		}
		fewest = max(fewest, int((lacking+largest-1)/largest))
	}
	return fewest
}

// preempt returns the node where the pod fits once the least important pods are gone, or nil. Disruption budgets only
// rank the victims and the nodes.
func (s *Scheduler) preempt(pod PodInfo) (*cluster.NodeInfo, []*cluster.Pod) {
	if pod.NodeName != "" {
		return nil, nil
	}
	var (
		trial *Scheduler
		best  preemption
	)
	found := 0
	for _, node := range s.candidates(pod) {
		if found >= maxCandidates && best.violations == 0 {
			break
		}
		if !pod.mayUse(node) || node.LowestPriority >= pod.Priority && !pod.PriorityUnknown {
			continue
		}
		if best.isAsGoodAsAnyOn(node, pod) {
			found++
			continue
		}
		if !slices.ContainsFunc(node.Pods, pod.outranks) {
			continue
		}
		if trial == nil {
			trial = s.Fork()
		}
		p, fits := trial.preemptOn(pod, node)
		if !fits {
			continue
		}
		if best.node == nil || cmp.Or(cmp.Compare(p.violations, best.violations), compareVictims(p.victims, best.victims)) < 0 {
			best = p
		}
		found++
	}
	return best.node, best.victims
}

// outranks reports whether the pod may take another's room. A nominated pod holds none against a higher priority.
// A pod whose priority is not known may have the highest that a user can give, against the pods that were read.
func (pod PodInfo) outranks(other *cluster.Pod) bool {
	const highestUserPriority = 1_000_000_000
	if pod.PriorityUnknown && other.MadeBy == nil {
		return other.Priority < highestUserPriority
	}
	return other.Priority < pod.Priority && (other.Nominated || !pod.NeverPreempts)
}

// preemptOn takes away all the pods that it outranks, and puts back as many as still let it fit: first those that a budget
// protects, and the highest priority first. It leaves the snapshot as it found it.
func (s *Scheduler) preemptOn(pod PodInfo, node *cluster.NodeInfo) (p preemption, fits bool) {
	lower := podsOn([]*cluster.NodeInfo{node}, pod.outranks)
	slices.SortStableFunc(lower, byFallingPriority)
	for _, other := range lower {
		s.RemovePod(other)
	}
	if !s.FitsOn(pod, s.Node(node.Name)) {
		for _, other := range lower {
			s.AddPod(other)
		}
		return p, false
	}
	p.node = node
	protected, others := s.splitByBudgets(lower)
	for i, other := range slices.Concat(protected, others) {
		s.AddPod(other)
		if s.FitsOn(pod, s.Node(node.Name)) {
			continue
		}
		s.RemovePod(other)
		p.victims = append(p.victims, other)
		if i < len(protected) {
			p.violations++
		}
	}
	for _, victim := range p.victims {
		s.AddPod(victim)
	}
	slices.SortStableFunc(p.victims, byFallingPriority)
	return p, true
}

func byFallingPriority(a, b *cluster.Pod) int {
	return cmp.Compare(b.Priority, a.Priority)
}

// splitByBudgets tells the pods that would exceed a budget, if all went in this order, from the others. Here an empty
// selector picks no pod.
func (s *Scheduler) splitByBudgets(pods []*cluster.Pod) (protected, others []*cluster.Pod) {
	spent := map[*cluster.BudgetStatus]int{}
	for _, pod := range pods {
		exceeds := false
		for _, budget := range s.BudgetsOf(pod) {
			spent[budget]++
			exceeds = exceeds || len(budget.Selector.Labels) > 0 && spent[budget] > budget.DisruptionsAllowed()
		}
		if exceeds {
			protected = append(protected, pod)
		} else {
			others = append(others, pod)
		}
	}
	return protected, others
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
