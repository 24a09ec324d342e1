package explain

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
)

// This file words the faults that only a running workload can have.

func unqueued(pods []*cluster.Pod) Wording {
	start := "has " + podNames(pods) + " Pending"
	if !pods[0].IsGated() {
		return Wording{
			Cause:  start + " with the scheduler " + pods[0].OtherScheduler() + ", which is not played out.",
			Advice: "See that this scheduler runs; its reason is in the pod's events.",
		}
	}
	return Wording{
		Cause:  start + " behind a scheduling gate, so no scheduler looks for a node.",
		Advice: "The controller that set `spec.schedulingGates`, such as a job queue, must remove it.",
	}
}

func stuck(pods []*cluster.Pod) Wording {
	nodes := nodesOf(pods)
	if !controller.IsEvictedBy(pods[0], cluster.Unreachable(corev1.TaintEffectNoExecute)) {
		return Wording{
			Cause:  fmt.Sprintf("has %s where no kubelet answers, on %s. It tolerates that for ever, so no pod is evicted or replaced.", podNames(pods), nodes),
			Advice: "Give its toleration of " + corev1.TaintNodeUnreachable + ":NoExecute a tolerationSeconds, or delete the node once it is sure to be off.",
		}
	}
	return Wording{
		Cause:  fmt.Sprintf("has %s Terminating where no kubelet answers, on %s, and replaces no pod before it is gone.", podNames(pods), nodes),
		Advice: "Bring the node back; or, once it is sure to be off, delete it or give it the taint " + corev1.TaintNodeOutOfService + ":NoExecute.",
	}
}

func stranded(on check.OnCluster) Wording {
	s := on.Stranded
	start := "runs, but its pod"
	if s.IsNextRun || on.Running == 0 {
		return nextRunFails(on)
	}
	if on.Running > 1 {
		start = fmt.Sprintf("runs, but %d of its %d pods", s.Pods, on.Running)
	}
	if s.Refusal != nil {
		words := describeRefusal(s.Refusal)
		return Wording{Cause: start + " would be refused if made again: " + words.cause + ".", Advice: words.advice}
	}
	return Wording{Cause: start + " would stay Pending if made again: " + because(s.Rejections) + "."}.withAdvice(on, s.Rejections)
}

func nextRunFails(on check.OnCluster) Wording {
	start := "is scaled to zero, and its first pod"
	switch {
	case on.Running > 0:
		start = "runs, but the pod of its next run"
	case on.Workload.Controller == cluster.CronJob:
		start = "has no pod now, and the pod of its next run"
	case on.Workload.IsJob():
		start = "has no pod now, and the pod of its next try"
	}
	if on.Stranded.Refusal != nil {
		words := describeRefusal(on.Stranded.Refusal)
		return Wording{Cause: start + " would be refused: " + words.cause + ".", Advice: words.advice}
	}
	return Wording{Cause: start + " would stay Pending: " + because(on.Stranded.Rejections) + ".", Advice: advice(on, on.Stranded.Rejections)}
}

func outdated(on check.OnCluster) Wording {
	pod := on.Outdated[0]
	return Wording{
		Cause: fmt.Sprintf("has %s Pending from an earlier template or admission: %s. A new pod would get a node, but a Pending pod is not replaced.",
			podNames(on.Outdated), because(on.Rejected())),
		Advice: "Delete it: `" + deleteCommand("pod", pod.Namespace, pod.Name) + "`.",
	}
}

func rolloutHangs(on check.OnCluster) Wording {
	start := fmt.Sprintf("is in a rolling update that hangs, with %s left", english.Counted(on.OldPods, "old pod"))
	if on.Blocked {
		return rolloutBlocked(on, start+": no more may stop", on.PodFailure)
	}
	return Wording{Cause: start + ": its new pods are Pending, because " + causeOf(on.PodFailure) + ".", Advice: advice(on, on.Rejected())}
}

func jobFails(on check.OnCluster) Wording {
	if on.FailedJob.Status.Retries.FailsOnSignal {
		return Wording{
			Cause:  "loses a pod of the Job " + on.FailedJob.Name + ", whose podFailurePolicy fails it for good on the exit code of a stopped container.",
			Advice: "Wait until the Job has finished. For later Jobs, put a rule that ignores DisruptionTarget first in the podFailurePolicy.",
		}
	}
	return Wording{
		Cause:  "loses a pod of the Job " + on.FailedJob.Name + ", which has no retry left and so fails for good.",
		Advice: "Wait until the Job has finished. For later Jobs, raise backoffLimit, or let a podFailurePolicy ignore DisruptionTarget.",
	}
}

func returns(pods []*cluster.Pod) Wording {
	return Wording{
		Cause:  "tolerates the cordon, and is made again on " + nodesOf(pods) + ", so the drain does not leave the node empty.",
		Advice: "Narrow its tolerations so that they leave out " + corev1.TaintNodeUnschedulable + ", or scale it down for the drain.",
	}
}

func leavesHostPath(pods []*cluster.Pod) Wording {
	return Wording{
		Cause:  fmt.Sprintf("has %s made again on another node, without what its hostPath volume holds on %s.", podNames(pods), nodesOf(pods)),
		Advice: "Copy the data first, or add `host-bound` to `accept` if it keeps none there.", OffersAccept: true,
	}
}

func nodesOf(pods []*cluster.Pod) string {
	return english.Enumerate(english.FirstFew(lists.Unique(lists.Map(pods, func(pod *cluster.Pod) string { return pod.Node })), 3))
}

func drainWaits(pods []*cluster.Pod) Wording {
	return Wording{
		Cause: fmt.Sprintf("blocks the drain with %s: the node %s is unreachable, so an evicted pod stays Terminating.",
			english.Counted(len(pods), "pod"), pods[0].Node),
		Advice: "Bring the node back, or shut it down and delete it.",
	}
}

func drainBlocked(block *simulation.DrainBlock) Wording {
	cause, advice := describeBudgets(block.Budgets)
	return Wording{Cause: fmt.Sprintf("blocks the drain with %s: %s.", english.Counted(block.Pods, "pod"), cause), Advice: advice}
}

func describeBudgets(budgets []cluster.BudgetStatus) (cause, advice string) {
	b := budgets[0]
	name := "the PodDisruptionBudget " + b.Name
	figures := fmt.Sprintf("%s needs %s, and has %d", name, english.Counted(b.Desired, "ready pod"), b.Healthy)
	switch {
	case len(budgets) > 1:
		names := lists.Map(budgets, func(b cluster.BudgetStatus) string { return b.Name })
		return "the PodDisruptionBudgets " + english.Enumerate(names) +
			" select the same pod, and the API server evicts none that has more than one", "Keep only one of them."
	case b.Reported != nil && b.Reported.SyncFailed:
		return name + " allows no eviction, and its status says SyncFailed",
			"Give it a minAvailable that is a number, or a selector that leaves out the pods of Jobs, finished ones too."
	case b.IsOverruled:
		return fmt.Sprintf("%s says in its status that it allows %s", name, english.Counted(b.Reported.DisruptionsAllowed, "disruption")),
			"See its status for the pods that it counts."
	case b.Unscaled:
		return name + " counts from the replicas of a controller, and its pods have none that scales", "Give it a minAvailable that is a number."
	case b.Expected == 0:
		return name + " has neither minAvailable nor maxUnavailable, and allows no eviction", "Give it one of the two."
	case b.Desired >= b.Expected:
		return figures + ", so it never allows an eviction", "Add a replica, or let the budget allow one unavailable pod."
	}
	return figures + "; no more become ready, since the others are Pending or failing", "Get those pods running first."
}

func lost() Wording {
	return Wording{
		Cause:  "has no controller, so it is deleted and nothing makes it again.",
		Advice: "Save its manifest first, or add `lost` to `accept`.", OffersAccept: true,
	}
}

func outage(pods int) Wording {
	return Wording{
		Cause:  fmt.Sprintf("loses all %d of its pods at once.", pods),
		Advice: "Spread them over more nodes; against a drain, a PodDisruptionBudget also helps.",
	}
}

// leftNodes names the nodes that an agent is evicted from, or else the nodes where it only runs until its pod is deleted.
func leftNodes(all []simulation.LeftNode, verb string, isEvicted bool) Wording {
	nodes := lists.Keep(all, func(node simulation.LeftNode) bool { return node.Evicted == isEvicted })
	names := english.FirstFew(lists.Map(nodes, func(node simulation.LeftNode) string { return node.Name }), 3)
	if nodes[0].IsNew {
		verb = "does not follow to"
	}
	c := clauseOf(nodes[0].Reason)
	return Wording{
		Cause:  fmt.Sprintf("is an agent, and %s %s: %s %s %s.", verb, english.Enumerate(names), nodes[0].Name, c.verb.one, c.rest),
		Advice: english.Capital(c.advice) + "; if it is what you want, add `narrowed` to `accept`.", OffersAccept: true,
	}
}
