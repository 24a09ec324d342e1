package inventory

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// timeAt returns the zero time for a field that is missing or is no time.
func timeAt(n *yaml.Node, keys ...string) time.Time {
	text := yamltree.Text(n, keys...)
	if text == "" {
		return time.Time{}
	}
	t, _ := time.Parse(time.RFC3339, text)
	return t
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// newestTime returns the last moment that a node or a pod tells of. A deletionTimestamp may lie in the future, and does not count.
func newestTime(o workload.Object) time.Time {
	switch o.Kind {
	case "Node":
		ready := condition(o, string(corev1.NodeReady))
		return later(timeAt(ready, "lastTransitionTime"), timeAt(ready, "lastHeartbeatTime"))
	case "Pod":
		return later(timeAt(o.Node, "metadata", "creationTimestamp"), timeAt(condition(o, string(corev1.PodReady)), "lastTransitionTime"))
	}
	return time.Time{}
}

// numberAt returns nil for a field that is missing or is no number.
func numberAt(n *yaml.Node, keys ...string) *int {
	number, err := strconv.Atoi(yamltree.Text(n, keys...))
	if err != nil {
		return nil
	}
	return &number
}

func numberOr(fallback int, n *yaml.Node, keys ...string) int {
	return *cmp.Or(numberAt(n, keys...), &fallback)
}

// readPodStatus returns nil for a pod that runs.
func readPodStatus(o workload.Object, pod *cluster.Pod) *cluster.PodStatus {
	switch {
	case pod.Terminating:
		return &cluster.PodStatus{Since: timeAt(o.Node, "metadata", "deletionTimestamp")}
	case !pod.Starting:
		return nil
	}
	scheduled := condition(o, string(corev1.PodScheduled))
	status := &cluster.PodStatus{Since: timeAt(o.Node, "metadata", "creationTimestamp")}
	if pod.Node == "" || pod.Nominated {
		status.Unschedulable = yamltree.Text(scheduled, "reason") == corev1.PodReasonUnschedulable
		if !pod.Nominated { // a nominated pod is Unschedulable only until its victims have stopped
			status.Reason = yamltree.Text(scheduled, "reason")
			status.Message = yamltree.Text(scheduled, "message")
		}
		return status
	}
	status.Since = later(status.Since, timeAt(scheduled, "lastTransitionTime"))
	for _, container := range containerStatuses(o) {
		if reason := yamltree.Text(container, "state", "waiting", "reason"); reason != "" && !status.HasKnownCause() {
			status.Reason = reason
		}
	}
	return status
}

func containerStatuses(o workload.Object) []*yaml.Node {
	status := yamltree.Get(o.Node, "status")
	return slices.Concat(yamltree.Items(yamltree.Get(status, "containerStatuses")), yamltree.Items(yamltree.Get(status, "initContainerStatuses")))
}

func readControllerStatus(o workload.Object) cluster.ControllerStatus {
	status := cluster.ControllerStatus{
		DesiredPods: numberAt(o.Node, "status", "desiredNumberScheduled"),
		IsSuspended: yamltree.IsTrue(o.Node, "spec", "suspend") || yamltree.Text(o.Node, "spec", "parallelism") == "0",
	}
	if failure := condition(o, string(appsv1.ReplicaSetReplicaFailure)); yamltree.IsTrue(failure, "status") {
		status.CreateFailure = &cluster.Condition{Reason: yamltree.Text(failure, "reason"), Message: yamltree.Text(failure, "message")}
	}
	status.Partition = numberOr(0, o.Node, "spec", "updateStrategy", "rollingUpdate", "partition")
	if o.Group == batchv1.GroupName && o.Kind == "Job" {
		status.Retries = readRetries(o.Node)
	}
	return status
}

// readBudgetStatus returns nil unless the disruption controller has written the status for today's spec.
func readBudgetStatus(o workload.Object) *cluster.ReportedBudget {
	allowed, observed := condition(o, policyv1.DisruptionAllowedCondition), numberAt(o.Node, "status", "observedGeneration")
	if yamltree.Text(allowed, "reason") == policyv1.SyncFailedReason {
		return &cluster.ReportedBudget{SyncFailed: true}
	}
	generation, count := numberAt(o.Node, "metadata", "generation"), numberAt(o.Node, "status", "disruptionsAllowed")
	isStale := generation != nil && observed != nil && *observed < *generation
	isUnwritten := allowed == nil && *cmp.Or(observed, new(0)) == 0
	if count == nil || isStale || isUnwritten {
		return nil
	}
	return &cluster.ReportedBudget{DisruptionsAllowed: *count}
}

// hasHostDirectory reports whether a pod spec mounts a folder of its node, in which the pod may keep data.
func hasHostDirectory(spec *yaml.Node) bool {
	return slices.ContainsFunc(yamltree.Items(yamltree.Get(spec, "volumes")), func(volume *yaml.Node) bool {
		hostPath := yamltree.Get(volume, "hostPath")
		folders := []corev1.HostPathType{corev1.HostPathUnset, corev1.HostPathDirectory, corev1.HostPathDirectoryOrCreate}
		return !yamltree.IsNull(hostPath) && slices.Contains(folders, corev1.HostPathType(yamltree.Text(hostPath, "type")))
	})
}
