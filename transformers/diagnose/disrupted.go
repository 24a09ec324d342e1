package diagnose

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
)

// These are the problems that only a running workload can have.

func (w runningWorkload) unexplained() []Problem {
	if len(w.Unexplained) == 0 {
		return nil
	}
	return about(w.Subject, NoNode, Warning, "has "+podNames(w.Unexplained)+" Pending, although nothing that was played out keeps it off the nodes.",
		"If it stays so, the scheduler's own reason is in the pod's events.")
}

func (w runningWorkload) unqueued() []Problem {
	if len(w.Unqueued) == 0 {
		return nil
	}
	code, cause := TooFewNodes, "has "+podNames(w.Unqueued)+" Pending"
	if w.Running == 0 {
		code = NoNode
	}
	if first := w.Unqueued[0]; !first.IsGated() {
		return about(w.Subject, code, Warning, cause+" with the scheduler "+first.OtherScheduler()+", which is not played out.",
			"See that this scheduler runs; its reason is in the pod's events.")
	}
	return about(w.Subject, code, Warning, cause+" behind a scheduling gate, so no scheduler looks for a node.",
		"The controller that set `spec.schedulingGates`, such as a job queue, must remove it.")
}

func (w runningWorkload) stuck() []Problem {
	if len(w.Stuck) == 0 {
		return nil
	}
	nodes := enumerate(firstFew(unique(each(w.Stuck, func(pod *cluster.Pod) string { return pod.Node })), 3))
	return about(w.Subject, TooFewNodes, Warning,
		fmt.Sprintf("has %s Terminating where no kubelet answers, on %s, and replaces no pod before it is gone.", podNames(w.Stuck), nodes),
		"Bring the node back; or, once it is sure to be off, delete it or give it the taint "+corev1.TaintNodeOutOfService+":NoExecute.")
}

func (w runningWorkload) stranded() []Problem {
	s := w.Stranded
	if s == nil {
		return nil
	}
	which := "its pod"
	if w.Running > 1 {
		which = fmt.Sprintf("%d of its %d pods", s.Pods, w.Running)
	}
	advice := w.judged().advice(w.result, s.Rejections)
	cause := "would stay Pending if made again: " + because(s.Rejections)
	if s.Refusal != nil {
		words := describeRefusal(s.Refusal)
		advice, cause = words.advice, "would be refused if made again: "+words.cause
	}
	return about(w.Subject, Stranded, Warning, "runs, but "+which+" "+cause+".", advice)
}

func (w runningWorkload) wouldPreempt() []Problem {
	if len(w.WouldPreempt) == 0 || w.Stranded != nil || len(w.Victims) > 0 {
		return nil
	}
	return about(w.Subject, Preempts, Warning, "runs, but if made again it would evict "+podNames(w.WouldPreempt)+".",
		"Make room for it, or add `preempts` to `accept` if they may go.")
}

func (w runningWorkload) drainBlocked() []Problem {
	block := w.DrainBlock
	if block == nil && len(w.Terminating) > 0 {
		return about(w.Subject, DrainBlocked, Warning,
			fmt.Sprintf("blocks the drain with %s: the node %s is unreachable, so an evicted pod stays Terminating.", counted(len(w.Terminating), "pod"), w.Terminating[0].Node),
			"Bring the node back, or shut it down and delete it.")
	}
	if block == nil {
		return nil
	}
	cause, advice := describeBudgets(block.Budgets)
	return about(w.Subject, DrainBlocked, Warning, fmt.Sprintf("blocks the drain with %s: %s.", counted(block.Pods, "pod"), cause), advice)
}

func describeBudgets(budgets []cluster.BudgetStatus) (cause, advice string) {
	b := budgets[0]
	name := "the PodDisruptionBudget " + b.Name
	figures := fmt.Sprintf("%s needs %s, and has %d", name, counted(b.Desired, "ready pod"), b.Healthy)
	switch {
	case len(budgets) > 1:
		names := each(budgets, func(b cluster.BudgetStatus) string { return b.Name })
		return "the PodDisruptionBudgets " + enumerate(names) + " select the same pod, and the API server evicts none that has more than one", "Keep only one of them."
	case b.Unscaled:
		return name + " counts from the replicas of a controller, and its pods have none that scales", "Give it a minAvailable that is a number."
	case b.Expected == 0:
		return name + " has neither minAvailable nor maxUnavailable, and allows no eviction", "Give it one of the two."
	case b.Desired >= b.Expected:
		return figures + ", so it never allows an eviction", "Add a replica, or let the budget allow one unavailable pod."
	}
	return figures + "; no more become ready, since the others are Pending or failing", "Get those pods running first."
}

func (w runningWorkload) lost() []Problem {
	if !w.Lost {
		return nil
	}
	return about(w.Subject, Lost, Warning, "has no controller, so it is deleted and nothing makes it again.", "Save its manifest first, or add `lost` to `accept`.")
}

func (w runningWorkload) outage() []Problem {
	if !w.Outage {
		return nil
	}
	return about(w.Subject, Outage, Warning, fmt.Sprintf("loses all %d of its pods at once.", w.Running),
		"Spread them over more nodes; against a drain, a PodDisruptionBudget also helps.")
}

// narrowed gives one problem for the nodes that an agent is evicted from, and one for those that it would not come back to.
func (w runningWorkload) narrowed() []Problem {
	var problems []Problem
	for _, evicted := range []bool{true, false} {
		var nodes []simulation.LeftNode
		for _, node := range w.Narrowed {
			if node.Evicted == evicted {
				nodes = append(nodes, node)
			}
		}
		if len(nodes) == 0 {
			continue
		}
		what, c := "will not come back to", clauseOf(nodes[0].Reason)
		if evicted {
			what = "leaves"
		}
		names := firstFew(each(nodes, func(node simulation.LeftNode) string { return node.Name }), 3)
		problems = append(problems, about(w.Subject, Narrowed, Warning,
			fmt.Sprintf("is an agent, and %s %s: %s %s %s.", what, enumerate(names), nodes[0].Name, c.verb.one, c.rest),
			capital(c.advice)+"; if it is what you want, add `narrowed` to `accept`.")...)
	}
	return problems
}
