package admission

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// CheckQuotas returns the refusal of one more pod by its namespace's quotas on pods, requests and limits, or nil.
func CheckQuotas(s *cluster.Snapshot, pod *cluster.Pod) Refusal {
	for _, quota := range s.Quotas[pod.Namespace] {
		if !isInScope(quota, pod) {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(quota.Hard)) {
			if isUnspecified(pod, name) {
				return UnspecifiedForQuota{quota.Name, name}
			}
			requested := charge(pod, name)
			if requested == 0 {
				continue
			}
			figure := func(other *cluster.Pod) int64 {
				if !isInScope(quota, other) || other.Abandoned && name != "count/pods" {
					return 0
				}
				return charge(other, name)
			}
			used := quota.UsedAtFirst(name, func() int64 { return s.SumOverRead(pod.Namespace, figure) }) + s.SumOverChanges(pod.Namespace, figure)
			if used+requested > quota.Hard[name] {
				return OverQuota{quota.Name, name, requested, used, quota.Hard[name]}
			}
		}
	}
	return nil
}

// charge returns what a pod counts toward one of a quota's figures.
func charge(pod *cluster.Pod, name corev1.ResourceName) int64 {
	if name == corev1.ResourcePods || name == "count/pods" {
		return 1
	}
	resource, isLimit := podResource(name)
	if isLimit {
		return pod.Limits[resource]
	}
	return pod.Requests[resource]
}

func podResource(name corev1.ResourceName) (resource corev1.ResourceName, isLimit bool) {
	rest, isLimit := strings.CutPrefix(string(name), "limits.")
	return corev1.ResourceName(strings.TrimPrefix(rest, "requests.")), isLimit
}

// isUnspecified reports whether a container lacks a figure that the quota counts. That is refused for cpu and memory alone.
func isUnspecified(pod *cluster.Pod, name corev1.ResourceName) bool {
	resource, isLimit := podResource(name)
	if resource != corev1.ResourceCPU && resource != corev1.ResourceMemory || pod.Resources.Unknown || pod.Resources.HasPodLevel() {
		return false
	}
	if len(pod.Resources.Containers) == 0 { // of a pod that was read, only the totals are kept
		_, hasRequest := pod.Requests[resource]
		_, hasLimit := pod.Limits[resource]
		return pod.Containers > 0 && (isLimit && !hasLimit || !isLimit && !hasRequest)
	}
	return slices.ContainsFunc(pod.Resources.Containers, func(c cluster.Container) bool {
		_, hasRequest := c.Requests[resource]
		_, hasLimit := c.Limits[resource]
		return isLimit && !hasLimit || !isLimit && !hasRequest
	})
}

func isInScope(quota *cluster.Quota, pod *cluster.Pod) bool {
	for _, scope := range quota.Scopes {
		isBestEffort := pod.Requests[corev1.ResourceCPU]+pod.Requests[corev1.ResourceMemory] == 0
		var holds bool
		switch corev1.ResourceQuotaScope(scope.Key) {
		case corev1.ResourceQuotaScopePriorityClass:
			holds = labelexpr.Holds(scope, pod.PriorityClass, pod.PriorityClass != "")
		case corev1.ResourceQuotaScopeBestEffort:
			holds = isBestEffort
		case corev1.ResourceQuotaScopeNotBestEffort:
			holds = !isBestEffort
		case corev1.ResourceQuotaScopeTerminating:
			holds = pod.HasDeadline
		case corev1.ResourceQuotaScopeNotTerminating:
			holds = !pod.HasDeadline
		case corev1.ResourceQuotaScopeCrossNamespacePodAffinity:
			holds = slices.ContainsFunc(pod.Terms, func(t cluster.Term) bool {
				return t.ByNamespace || !slices.Equal(t.Namespaces, []string{pod.Namespace})
			})
		}
		if !holds {
			return false
		}
	}
	return true
}
