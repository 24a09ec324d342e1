package admission

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// The plugins PodNodeSelector, PodTolerationRestriction and ExtendedResourceToleration, and what OpenShift and GKE add.
// A namespace that has a plugin's annotation is taken to have the plugin.

func podNodeSelector(c *cluster.Catalog, namespace string, spec *cluster.PodSpec) Refusal {
	if n := c.Namespaces[namespace]; n != nil {
		return addSelector(spec, n.NodeSelector, cluster.Origin{Kind: cluster.KindNamespace, Name: namespace})
	}
	return nil
}

func addSelector(spec *cluster.PodSpec, selector map[string]string, origin cluster.Origin) Refusal {
	if len(selector) == 0 {
		return nil
	}
	merged, origins := map[string]string{}, map[string]cluster.Origin{}
	maps.Copy(merged, spec.NodeSelector)
	maps.Copy(origins, spec.SelectorFrom)
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		switch own, present := merged[key]; {
		case !present:
			merged[key] = selector[key]
			origins[key] = origin
		case own != selector[key]:
			return SelectorConflict{origin, key, own, selector[key]}
		}
	}
	spec.NodeSelector = merged
	spec.SelectorFrom = origins
	return nil
}

func addTolerations(spec *cluster.PodSpec, tolerations ...corev1.Toleration) {
	spec.Tolerations = append(slices.Clip(spec.Tolerations), tolerations...)
}

func podTolerationRestriction(c *cluster.Catalog, namespace string, spec *cluster.PodSpec) Refusal {
	n := c.Namespaces[namespace]
	if n == nil {
		return nil
	}
	addTolerations(spec, n.DefaultTolerations...)
	for _, t := range spec.Tolerations {
		if len(n.AllowedTolerations) > 0 && !slices.ContainsFunc(n.AllowedTolerations, func(allowed corev1.Toleration) bool { return covers(allowed, t) }) {
			return TolerationNotAllowed{t}
		}
	}
	return nil
}

// covers reports whether allowed tolerates all that t does.
func covers(allowed, t corev1.Toleration) bool {
	anyValue := allowed.Operator == corev1.TolerationOpExists
	switch {
	case allowed.Key != t.Key && (allowed.Key != "" || !anyValue), allowed.Effect != "" && allowed.Effect != t.Effect:
		return false
	case allowed.Effect == corev1.TaintEffectNoExecute && allowed.TolerationSeconds != nil &&
		(t.TolerationSeconds == nil || *t.TolerationSeconds > *allowed.TolerationSeconds):
		return false
	}
	return anyValue || t.Operator != corev1.TolerationOpExists && t.Value == allowed.Value
}

// cloudTolerations are those for a pod that requests an extended resource, on GKE, EKS and AKS; and on GKE, for one that
// selects Arm nodes.
func cloudTolerations(c *cluster.Catalog, _ string, spec *cluster.PodSpec) Refusal {
	if c.Cloud == cluster.NoCloud {
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Requests)) {
		if cluster.IsExtended(name) {
			addTolerations(spec, corev1.Toleration{Key: string(name), Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule})
		}
	}
	const arm = "arm64"
	selectsArm := func(term corev1.NodeSelectorTerm) bool {
		return labelexpr.Implies(term.MatchExpressions, labelexpr.In(corev1.LabelArchStable, arm))
	}
	if c.Cloud == cluster.GKE && slices.ContainsFunc(spec.NodeTerms(), selectsArm) {
		addTolerations(spec, corev1.Toleration{Key: corev1.LabelArchStable, Value: arm, Effect: corev1.TaintEffectNoSchedule})
	}
	return nil
}
