package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// passingKeys are the taints that are set for a while, and say nothing of what a node is for. A key that starts or ends
// with a slash stands for all that end or start so.
var passingKeys = []string{
	// The node's conditions, and a cordon.
	corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeNetworkUnavailable, corev1.TaintNodeOutOfService,
	corev1.TaintNodeMemoryPressure, corev1.TaintNodeDiskPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable,
	// Cloud providers and Cluster API.
	"/uninitialized", "node.cloudprovider.kubernetes.io/shutdown",
	// Autoscalers.
	"ToBeDeletedByClusterAutoscaler", "DeletionCandidateOfClusterAutoscaler", "ignore-taint.cluster-autoscaler.kubernetes.io/",
	"startup-taint.cluster-autoscaler.kubernetes.io/", "status-taint.cluster-autoscaler.kubernetes.io/",
	"karpenter.sh/disrupted", "karpenter.sh/disruption", "karpenter.sh/unregistered",
	// Network and storage agents that have yet to start: Cilium, the CSI drivers of AWS and Azure, and Istio.
	"/agent-not-ready", "cni.istio.io/not-ready", "readiness.k8s.io/",
}

// IsPassing reports whether the taint comes and goes.
func IsPassing(taint corev1.Taint) bool {
	domain, name, _ := strings.Cut(taint.Key, "/")
	return slices.ContainsFunc(passingKeys, func(key string) bool { return key == taint.Key || key == domain+"/" || key == "/"+name })
}

// Lasting returns the taints that say what a node is for, and keep other pods off it.
func Lasting(taints []corev1.Taint) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(taint corev1.Taint) bool {
		return taint.Effect == corev1.TaintEffectPreferNoSchedule || IsPassing(taint)
	})
}

// Cordon is the taint of a node that is unschedulable.
func Cordon() corev1.Taint {
	return corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
}

// Settled returns the cluster as it will be when its passing taints are gone, which is c itself if it has none.
func (c *Cluster) Settled() *Cluster {
	verdicts := map[string]bool{}
	willPass := func(taint corev1.Taint) bool {
		if _, known := verdicts[taint.Key]; !known {
			verdicts[taint.Key] = c.willPass(taint)
		}
		return verdicts[taint.Key] && taint.Effect != corev1.TaintEffectPreferNoSchedule
	}
	if !slices.ContainsFunc(c.Nodes, func(node Node) bool { return slices.ContainsFunc(node.Taints, willPass) }) {
		return c
	}
	settled := *c
	settled.Nodes = slices.Clone(c.Nodes)
	for i, node := range c.Nodes {
		settled.Nodes[i].Taints = slices.DeleteFunc(slices.Clone(node.Taints), willPass)
	}
	return &settled
}

// willPass reports whether the taint will go by itself. A cordon stays until someone lifts it, and a node that is down
// may never come back. But if all the nodes have one condition, the cluster is only starting.
func (c *Cluster) willPass(taint corev1.Taint) bool {
	switch taint.Key {
	case corev1.TaintNodeUnschedulable, corev1.TaintNodeUnreachable, corev1.TaintNodeOutOfService, "node.cloudprovider.kubernetes.io/shutdown":
		return false
	case corev1.TaintNodeNotReady, corev1.TaintNodeMemoryPressure, corev1.TaintNodeDiskPressure, corev1.TaintNodePIDPressure:
		return !slices.ContainsFunc(c.Nodes, func(node Node) bool { return !node.IsTemplate && !node.HasTaint(taint.Key) })
	}
	return IsPassing(taint)
}

// CompareTaints orders taints by their text.
func CompareTaints(a, b corev1.Taint) int {
	return strings.Compare(a.ToString(), b.ToString())
}

// FormatTaints writes each as key=value:effect.
func FormatTaints(taints []corev1.Taint) []string {
	var texts []string
	for _, taint := range taints {
		texts = append(texts, taint.ToString())
	}
	return texts
}
