package placement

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
	"/agent-not-ready", "cni.istio.io/not-ready",
}

// IsPassing reports whether the taint is one that comes and goes.
func IsPassing(taint corev1.Taint) bool {
	domain, name, _ := strings.Cut(taint.Key, "/")
	return slices.ContainsFunc(passingKeys, func(key string) bool { return key == taint.Key || key == domain+"/" || key == "/"+name })
}

// Lasting returns the taints that keep pods off a node, and go on doing so.
func Lasting(taints []corev1.Taint) []corev1.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(taint corev1.Taint) bool {
		return taint.Effect == corev1.TaintEffectPreferNoSchedule || IsPassing(taint)
	})
}
