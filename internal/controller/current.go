package controller

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// A running pod is current if the revision changes nothing that the scheduler reads of it.

// currentTest compares the templates where it can, since admission and webhooks add to a pod.
func (r *Revision) currentTest(own []*cluster.Pod, live *cluster.Workload) func(*cluster.Pod) bool {
	key := r.RevisionLabel()
	isOfAnotherRevision := func(pod *cluster.Pod) bool { return !pod.Terminating && pod.Labels[key] != own[0].Labels[key] }
	switch {
	case r.Operated:
		return r.isCoveredBy
	case live == nil || slices.ContainsFunc(own, isOfAnotherRevision):
		return r.isLike
	}
	same := maps.Equal(r.PodLabels, live.PodLabels) && sameTemplate(r.Spec, live.Spec)
	return func(*cluster.Pod) bool { return same }
}

func sameTemplate(a, b cluster.PodSpec) bool {
	a.Unmodelled, b.Unmodelled = nil, nil
	return equality.Semantic.DeepEqual(a, b)
}

// isLike reports whether the pod is what admission makes of the revision's template. One with more containers may
// request more.
func (r *Revision) isLike(pod *cluster.Pod) bool {
	want := r.Pod.PodSpec
	sameRequests := maps.Equal(nonZero(pod.Requests), nonZero(want.Requests)) || pod.Containers > want.Containers && hasAtLeast(pod.Requests, want.Requests)
	return sameRequests && labelexpr.Matches(pod.Labels, labelexpr.OfSelector(r.PodLabels)...) &&
		maps.Equal(pod.NodeSelector, want.NodeSelector) && slices.Equal(pod.Ports, want.Ports) && slices.Equal(pod.Disks, want.Disks) &&
		pod.RuntimeClass == want.RuntimeClass && (want.PriorityClass == "" || pod.PriorityClass == want.PriorityClass) &&
		!slices.ContainsFunc(want.ClaimNames, func(name string) bool { return !slices.Contains(pod.Claims, name) }) &&
		toleratesAll(pod.Tolerations, want.Tolerations) && toleratesAll(want.Tolerations, authored(pod.Tolerations)) &&
		equality.Semantic.DeepEqual(r.rulesOf(pod.PodPlacement), r.rulesOf(want.PodPlacement))
}

// isCoveredBy is for an operator's pod, to which the operator adds rules and requests of its own.
func (r *Revision) isCoveredBy(pod *cluster.Pod) bool {
	want := r.Pod.PodSpec
	sameTerms := r.Daemon || len(want.RequiredTerms()) == 0 || equality.Semantic.DeepEqual(pod.RequiredTerms(), want.RequiredTerms())
	return sameTerms && labelexpr.Matches(pod.NodeSelector, labelexpr.OfSelector(want.NodeSelector)...) &&
		toleratesAll(pod.Tolerations, want.Tolerations) && hasAtLeast(pod.Requests, want.Requests) &&
		countRequired(pod.PodPlacement) >= countRequired(want.PodPlacement)
}

func countRequired(p cluster.PodPlacement) int {
	count := 0
	for _, term := range cluster.TermsOf(p.Affinity, "", nil) {
		if term.Required {
			count++
		}
	}
	for _, c := range p.Spread {
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			count++
		}
	}
	return count
}

func nonZero(amounts cluster.Amounts) cluster.Amounts {
	amounts = maps.Clone(amounts)
	maps.DeleteFunc(amounts, func(_ corev1.ResourceName, amount int64) bool { return amount == 0 })
	return amounts
}

func hasAtLeast(have, want cluster.Amounts) bool {
	for name, amount := range want {
		if have[name] < amount {
			return false
		}
	}
	return true
}

// authored leaves out the tolerations of a node's conditions, which the control plane adds.
func authored(tolerations []corev1.Toleration) []corev1.Toleration {
	return slices.DeleteFunc(slices.Clone(tolerations), func(t corev1.Toleration) bool { return strings.HasPrefix(t.Key, "node.kubernetes.io/") })
}

func toleratesAll(have, want []corev1.Toleration) bool {
	return !slices.ContainsFunc(authored(want), func(wanted corev1.Toleration) bool {
		return !slices.ContainsFunc(have, func(t corev1.Toleration) bool {
			return t.Key == wanted.Key && t.Value == wanted.Value && t.Effect == wanted.Effect
		})
	})
}

// rulesOf returns the affinity and the spread without what the control plane writes into them: the name of a daemon's
// node, and the values of matchLabelKeys.
func (r *Revision) rulesOf(p cluster.PodPlacement) cluster.PodPlacement {
	spec := (&corev1.PodSpec{Affinity: p.Affinity, TopologySpreadConstraints: p.Spread}).DeepCopy()
	strip := func(selector *metav1.LabelSelector, keys ...string) {
		if selector != nil {
			isWritten := func(e metav1.LabelSelectorRequirement) bool { return slices.Contains(keys, e.Key) }
			selector.MatchExpressions = slices.DeleteFunc(selector.MatchExpressions, isWritten)
		}
	}
	stripTerms := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for _, weighted := range preferred {
			required = append(slices.Clip(required), weighted.PodAffinityTerm)
		}
		for _, term := range required {
			strip(term.LabelSelector, slices.Concat(term.MatchLabelKeys, term.MismatchLabelKeys)...)
		}
	}
	for _, c := range spec.TopologySpreadConstraints {
		strip(c.LabelSelector, c.MatchLabelKeys...)
	}
	rules := cluster.PodPlacement{Affinity: &corev1.Affinity{NodeAffinity: new(p.NodeAffinity())}, Spread: spec.TopologySpreadConstraints}
	if r.Daemon {
		rules.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
	}
	if a := spec.Affinity; a != nil && a.PodAffinity != nil {
		stripTerms(a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
		rules.Affinity.PodAffinity = a.PodAffinity
	}
	if a := spec.Affinity; a != nil && a.PodAntiAffinity != nil {
		stripTerms(a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
		rules.Affinity.PodAntiAffinity = a.PodAntiAffinity
	}
	return rules
}
