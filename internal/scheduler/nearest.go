package scheduler

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// This file finds what it would take for a rejected pod to run.

// nearestOf returns the node that has the fewest reasons to reject the pod, and all of that node's reasons but the first.
func nearestOf(nodes []*cluster.NodeInfo, pod PodInfo, filters []filter) (nearest *cluster.NodeInfo, also []Reason) {
	failed := make([]filter, 0, len(filters)) // each node overwrites it
	failedBy := func(node *cluster.NodeInfo) []filter {
		failed = failed[:0]
		for _, f := range filters {
			if !node.IsTemplate && !f.passes(node) {
				failed = append(failed, f)
			}
		}
		return failed
	}
	fewest := math.MaxInt
	for _, node := range nodes {
		if count := pod.Match.failuresOf(node).count() + len(failedBy(node)); count < fewest {
			nearest, fewest = node, count
		}
		if fewest <= 1 {
			return nearest, nil
		}
	}
	reasons := pod.Match.Reasons(nearest)
	for _, f := range failedBy(nearest) {
		reasons = append(reasons, f.explain([]*cluster.NodeInfo{nearest})[0].Reason)
	}
	return nearest, reasons[1:]
}

// withHelpingPolicies tries the pod with its spread constraints counting only the nodes that it can use.
func (s *Scheduler) withHelpingPolicies(skew MaxSkew, pod PodInfo, nodes []*cluster.NodeInfo) MaxSkew {
	var failed failures // by any node: a policy that leaves out no node changes nothing
	for _, node := range s.Nodes() {
		if node != nil {
			failed |= pod.Match.failuresOf(node)
		}
	}
	for _, honors := range []struct{ taints, affinity bool }{{taints: true}, {affinity: true}, {taints: true, affinity: true}} {
		if honors.taints && failed&failsTaints == 0 || honors.affinity && failed&failsLabels == 0 && pod.OnlyNode == "" {
			continue
		}
		trial := pod
		trial.Pod = new(*pod.Pod)
		trial.PodSpec = new(*pod.PodSpec)
		trial.Spread = slices.Clone(pod.Spread)
		for i := range trial.Spread {
			if honors.taints {
				trial.Spread[i].NodeTaintsPolicy = new(corev1.NodeInclusionPolicyHonor)
			}
			if honors.affinity {
				trial.Spread[i].NodeAffinityPolicy = new(corev1.NodeInclusionPolicyHonor)
			}
		}
		filters := s.filters(trial)
		if slices.ContainsFunc(nodes, func(node *cluster.NodeInfo) bool { return passesAll(filters, node) }) {
			skew.NeedsTaintsPolicy, skew.NeedsAffinityPolicy = honors.taints, honors.affinity
			break
		}
	}
	return skew
}
