package simulation

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
)

// asSampleHasIt returns the workload without the rules about what a sample lacks by accident: the zones, regions and
// instance types that a cloud gives its nodes. On a real cluster it returns the workload itself.
func asSampleHasIt(w *cluster.Workload, c *cluster.Cluster) *cluster.Workload {
	if !c.IsSample || !mentionsCloudLabel(w.Spec.PodPlacement) {
		return w
	}
	spec := (&corev1.PodSpec{NodeSelector: w.Spec.NodeSelector, Affinity: w.Spec.Affinity, TopologySpreadConstraints: w.Spec.Spread}).DeepCopy()
	maps.DeleteFunc(spec.NodeSelector, func(key, _ string) bool { return isCloudLabelMissing(key, c) })
	spread := slices.DeleteFunc(spec.TopologySpreadConstraints, func(s corev1.TopologySpreadConstraint) bool {
		return isCloudLabelMissing(s.TopologyKey, c)
	})
	p := cluster.PodPlacement{NodeSelector: spec.NodeSelector, Affinity: spec.Affinity, Tolerations: w.Spec.Tolerations, Spread: spread}
	for _, term := range p.RequiredTerms() {
		for i, e := range term.MatchExpressions {
			if isCloudLabelMissing(e.Key, c) {
				term.MatchExpressions[i] = labelexpr.Exists(corev1.LabelOSStable) // which every node has
			}
		}
	}
	if p.Affinity != nil && p.Affinity.PodAffinity != nil {
		required := &p.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
		*required = slices.DeleteFunc(*required, func(term corev1.PodAffinityTerm) bool { return isCloudLabelMissing(term.TopologyKey, c) })
	}
	adapted := *w
	adapted.Spec.PodPlacement = p
	return &adapted
}

func isCloudLabelMissing(key string, c *cluster.Cluster) bool {
	return cluster.IsCloudLabel(key) && !c.Has(labelexpr.Exists(key))
}

func mentionsCloudLabel(p cluster.PodPlacement) bool {
	keys := slices.Collect(maps.Keys(p.NodeSelector))
	for _, term := range p.RequiredTerms() {
		for _, e := range term.MatchExpressions {
			keys = append(keys, e.Key)
		}
	}
	for _, c := range p.Spread {
		keys = append(keys, c.TopologyKey)
	}
	return slices.ContainsFunc(keys, cluster.IsCloudLabel) || p.Affinity != nil && p.Affinity.PodAffinity != nil
}
