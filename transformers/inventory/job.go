package inventory

import (
	"cmp"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
)

// readRetries reads a Job. It follows kubernetes/kubernetes, pkg/controller/job.
func readRetries(job *yaml.Node) *cluster.Retries {
	const defaultBackoffLimit = 6
	limit, failed := numberAt(job, "spec", "backoffLimit"), numberOr(0, job, "status", "failed")
	policy := yamltree.Get(job, "spec", "podFailurePolicy")
	retries := &cluster.Retries{
		Left:          *cmp.Or(limit, new(defaultBackoffLimit)) - failed,
		HasFailed:     failed > 0,
		HasSucceeded:  numberOr(0, job, "status", "succeeded") > 0,
		IsKnown:       limit != nil,
		AwaitsFailure: !yamltree.IsNull(policy) || yamltree.Text(job, "spec", "podReplacementPolicy") == string(batchv1.Failed),
	}
	if perIndex := numberAt(job, "spec", "backoffLimitPerIndex"); perIndex != nil && *perIndex == 0 {
		retries.Left = 0
	}
	applyFailurePolicy(retries, yamltree.Items(yamltree.Get(policy, "rules")))
	return retries
}

// applyFailurePolicy goes by the first rule that matches an evicted pod.
func applyFailurePolicy(retries *cluster.Retries, rules []*yaml.Node) {
	isSignalMatched := false
	for _, rule := range rules {
		action := batchv1.PodFailurePolicyAction(yamltree.Text(rule, "action"))
		fails := action == batchv1.PodFailurePolicyActionFailJob || action == batchv1.PodFailurePolicyActionFailIndex
		if !isSignalMatched && matchesSignal(yamltree.Get(rule, "onExitCodes")) {
			isSignalMatched = true
			retries.FailsOnSignal = fails
		}
		if slices.ContainsFunc(yamltree.Items(yamltree.Get(rule, "onPodConditions")), matchesDisruption) {
			retries.IgnoresDisruptions = action == batchv1.PodFailurePolicyActionIgnore
			if fails {
				retries.Left = 0
			}
			return
		}
	}
}

func matchesDisruption(pattern *yaml.Node) bool {
	status := cmp.Or(yamltree.Text(pattern, "status"), string(corev1.ConditionTrue))
	return yamltree.Text(pattern, "type") == string(corev1.DisruptionTarget) && status == string(corev1.ConditionTrue)
}

// matchesSignal reports whether a rule's onExitCodes match a container that SIGTERM or SIGKILL ends.
func matchesSignal(onExitCodes *yaml.Node) bool {
	const terminated, killed = "143", "137"
	codes := yamltree.Strings(yamltree.Get(onExitCodes, "values"))
	switch batchv1.PodFailurePolicyOnExitCodesOperator(yamltree.Text(onExitCodes, "operator")) {
	case batchv1.PodFailurePolicyOnExitCodesOpIn:
		return slices.Contains(codes, terminated) || slices.Contains(codes, killed)
	case batchv1.PodFailurePolicyOnExitCodesOpNotIn:
		return !slices.Contains(codes, terminated) || !slices.Contains(codes, killed)
	}
	return false
}
