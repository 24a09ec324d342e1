package controller

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// A pod is current if it was made from the revision's template. Templates are compared where they are known, since admission
// and webhooks add to a pod.

// A likeness says whether a pod was made from a template.
type likeness int

const (
	different likeness = iota
	same
	seemsSame // in all that the scheduler reads. The rest is not known
)

func seemsSameIf(holds bool) likeness {
	if holds {
		return seemsSame
	}
	return different
}

func (r *Revision) currentTest(c *cluster.Catalog, own []*cluster.Pod, live *cluster.Workload) func(*cluster.Pod) likeness {
	if r.Operated {
		return func(pod *cluster.Pod) likeness { return seemsSameIf(r.isCoveredBy(pod)) }
	}
	ofLive := r.liveTest(own, live)
	ofReplicaSets := map[*cluster.Workload]likeness{}
	return func(pod *cluster.Pod) likeness {
		replicaSet := replicaSetOf(c, pod)
		if replicaSet == nil || live == nil || r.Controller != cluster.Deployment {
			return ofLive(pod)
		}
		if _, isKnown := ofReplicaSets[replicaSet]; !isKnown {
			ofReplicaSets[replicaSet] = r.compareTemplate(replicaSet, live)
		}
		return ofReplicaSets[replicaSet]
	}
}

// replicaSetOf returns nil unless a ReplicaSet that was given owns the pod.
func replicaSetOf(c *cluster.Catalog, pod *cluster.Pod) *cluster.Workload {
	return c.ReplicaSets[cluster.WorkloadKey{Kind: pod.Owner.Kind, Namespace: pod.Namespace, Name: pod.Owner.Name}]
}

// securityAfterWebhooks returns what Pod Security will read of the workload's pods. A pod that was made from a template with the
// same security contexts shows what webhooks make of them.
func securityAfterWebhooks(c *cluster.Catalog, w *cluster.Workload, own []*cluster.Pod, live *cluster.Workload) cluster.Security {
	if live == nil || w.Spec.Security == "" {
		return w.Spec.Security
	}
	updateRevision := updateRevisionOf(live, own)
	for _, pod := range own {
		source := replicaSetOf(c, pod)
		if live.IsJob() || updateRevision != "" && pod.Labels[w.RevisionLabel()] == updateRevision {
			source = live
		}
		if source != nil && source.Spec.Security == w.Spec.Security && pod.Security != "" {
			return pod.Security
		}
	}
	return w.Spec.Security
}

// liveTest goes by the workload's object in the cluster, which may be nil, and whose template some pods may not have yet.
func (r *Revision) liveTest(own []*cluster.Pod, live *cluster.Workload) func(*cluster.Pod) likeness {
	if live == nil {
		return func(pod *cluster.Pod) likeness { return seemsSameIf(r.isLike(pod)) }
	}
	key := r.RevisionLabel()
	updateRevision := updateRevisionOf(live, own)
	isMixed := slices.ContainsFunc(own, func(pod *cluster.Pod) bool { return !pod.Terminating && pod.Labels[key] != own[0].Labels[key] })
	ofTemplate := r.compareTemplate(live, live)
	return func(pod *cluster.Pod) likeness {
		switch {
		case updateRevision != "" && pod.Labels[key] == updateRevision:
			return ofTemplate
		case updateRevision != "" && pod.Labels[key] != "" && pod.MadeBy == nil:
			return different
		case isMixed || pod.Node == "":
			return seemsSameIf(!r.Digest.Differs(live.Digest) && r.isLike(pod))
		}
		return ofTemplate
	}
}

// updateRevisionOf returns the revision label of the pods that have the template of an object in the cluster, or "".
func updateRevisionOf(live *cluster.Workload, own []*cluster.Pod) string {
	for _, pod := range own {
		if live.TemplateGeneration != "" && pod.Labels["pod-template-generation"] == live.TemplateGeneration {
			return pod.Labels[live.RevisionLabel()]
		}
	}
	return live.UpdateRevision
}

// compareTemplate compares the revision's template with another. An apply keeps the time of the live object's restart.
func (r *Revision) compareTemplate(other, live *cluster.Workload) likeness {
	switch {
	case !r.HasTemplateOf(other):
		return different
	case !r.Digest.IsKnown() || !other.Digest.IsKnown():
		return seemsSame
	case cmp.Or(r.RestartedAt, live.RestartedAt) != other.RestartedAt:
		return different
	}
	return same
}

// hasRequestsOf allows a pod with more containers than the template to request more.
func (r *Revision) hasRequestsOf(pod *cluster.Pod) bool {
	want := r.Pod.PodSpec
	return maps.Equal(nonZero(pod.Requests), nonZero(want.Requests)) || pod.Containers > want.Containers && hasAtLeast(pod.Requests, want.Requests)
}

// isLike reports whether the pod is what admission makes of the revision's template.
func (r *Revision) isLike(pod *cluster.Pod) bool {
	want := r.Pod.PodSpec
	return r.hasRequestsOf(pod) && labelexpr.Matches(pod.Labels, labelexpr.OfSelector(r.PodLabels)...) &&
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
