package admission

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"placement.fn/set-placement/internal/cluster"
)

// ValidateUpdate refuses a change to a field of a controller that cannot be updated. It follows kubernetes/kubernetes,
// pkg/apis/apps/validation and pkg/apis/batch/validation.
func ValidateUpdate(w, live *cluster.Workload) Refusal {
	if live == nil || w.IsRecreated {
		return nil
	}
	var changed string
	switch {
	case w.IsJob():
		changed = changedJobField(w, live)
	case w.APIVersion == "apps/v1":
		changed = changedAppsField(w, live)
	}
	if changed == "" {
		return nil
	}
	return ImmutableField{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name, Field: changed}
}

// The fields of ImmutableField for which the way round differs.
const (
	FieldSelector       = "spec.selector"
	FieldClaimTemplates = "spec.volumeClaimTemplates"
)

func changedJobField(w, live *cluster.Workload) string {
	if live.IsUnstartedJob {
		live = withSchedulingOf(w, *live)
	}
	if w.HasTemplateOf(live) {
		return ""
	}
	return "spec.template"
}

// withSchedulingOf returns a Job with the fields of another that may be changed until the Job starts.
func withSchedulingOf(w *cluster.Workload, job cluster.Workload) *cluster.Workload {
	job.PodLabels = w.PodLabels
	job.Spec.NodeSelector = w.Spec.NodeSelector
	job.Spec.Tolerations = w.Spec.Tolerations
	if equality.Semantic.DeepEqual(podRules(job.Spec.Affinity), podRules(w.Spec.Affinity)) {
		job.Spec.Affinity = w.Spec.Affinity
	}
	return &job
}

func podRules(affinity *corev1.Affinity) corev1.Affinity {
	rules := *cmp.Or(affinity, &corev1.Affinity{})
	rules.NodeAffinity = nil
	return rules
}

func changedAppsField(w, live *cluster.Workload) string {
	isSameClaim := func(a, b cluster.Claim) bool { return equality.Semantic.DeepEqual(a, b) }
	switch {
	case w.Selector != nil && live.Selector != nil && !equality.Semantic.DeepEqual(w.Selector, live.Selector):
		return FieldSelector
	case !slices.EqualFunc(w.ClaimTemplates, live.ClaimTemplates, isSameClaim):
		return FieldClaimTemplates
	case w.Ordered != live.Ordered:
		return "spec.podManagementPolicy"
	case w.ServiceName != "" && live.ServiceName != "" && w.ServiceName != live.ServiceName:
		return "spec.serviceName"
	}
	return ""
}
