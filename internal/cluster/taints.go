package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// startUpKeys are the taints that a node has until an agent or a cloud controller has started. A key that starts or ends
// with a slash stands for all the keys that end or start so.
var startUpKeys = []string{
	corev1.TaintNodeNetworkUnavailable,
	// Cloud providers and Cluster API.
	uninitialized,
	// Autoscalers.
	"ignore-taint.cluster-autoscaler.kubernetes.io/", "startup-taint.cluster-autoscaler.kubernetes.io/", "karpenter.sh/unregistered",
	// Network and storage agents: Cilium, the CSI drivers of AWS and Azure, and Istio.
	"/agent-not-ready", "cni.istio.io/not-ready", "readiness.k8s.io/",
}

const uninitialized = "/uninitialized"

// conditionKeys are the taints of a node that is unwell, cordoned or about to be removed.
var conditionKeys = []string{
	corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable, corev1.TaintNodeOutOfService, "node.cloudprovider.kubernetes.io/shutdown",
	corev1.TaintNodeMemoryPressure, corev1.TaintNodeDiskPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable,
	// Autoscalers.
	"ToBeDeletedByClusterAutoscaler", "DeletionCandidateOfClusterAutoscaler", "status-taint.cluster-autoscaler.kubernetes.io/",
	"karpenter.sh/disrupted", "karpenter.sh/disruption",
}

func hasKeyIn(taint corev1.Taint, keys ...string) bool {
	domain, name, _ := strings.Cut(taint.Key, "/")
	return slices.ContainsFunc(keys, func(key string) bool { return key == taint.Key || key == domain+"/" || key == "/"+name })
}

// IsStartUp reports whether an agent or a cloud controller removes the taint once it has started.
func IsStartUp(taint corev1.Taint) bool {
	return hasKeyIn(taint, startUpKeys...)
}

// IsPassing reports whether the taint comes and goes, and so says nothing of what a node is for.
func IsPassing(taint corev1.Taint) bool {
	return IsStartUp(taint) || hasKeyIn(taint, conditionKeys...)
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
