package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
)

// AntiAffinity returns p's required pod anti-affinity.
func (p Placement) AntiAffinity() []corev1.PodAffinityTerm {
	if p.Affinity == nil || p.Affinity.PodAntiAffinity == nil {
		return nil
	}
	return p.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// PodAffinity returns p's required pod affinity.
func (p Placement) PodAffinity() []corev1.PodAffinityTerm {
	if p.Affinity == nil || p.Affinity.PodAffinity == nil {
		return nil
	}
	return p.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
}

// soften turns required pod anti-affinity and DoNotSchedule spread into preferences.
func (p *Placement) soften() {
	for _, term := range p.AntiAffinity() {
		anti := p.Affinity.PodAntiAffinity
		anti.RequiredDuringSchedulingIgnoredDuringExecution = nil
		preferred := &anti.PreferredDuringSchedulingIgnoredDuringExecution
		weighted := corev1.WeightedPodAffinityTerm{Weight: PreferenceWeight, PodAffinityTerm: term}
		if !slices.ContainsFunc(*preferred, func(other corev1.WeightedPodAffinityTerm) bool { return equality.Semantic.DeepEqual(other, weighted) }) {
			*preferred = append(*preferred, weighted)
		}
	}

	// The API server takes one soft constraint for a key, and minDomains only on a hard one.
	var soft []corev1.TopologySpreadConstraint
	for _, constraint := range p.Spread {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			if slices.ContainsFunc(p.Spread, func(other corev1.TopologySpreadConstraint) bool {
				return other.TopologyKey == constraint.TopologyKey && other.WhenUnsatisfiable == corev1.ScheduleAnyway
			}) {
				continue
			}
			constraint.WhenUnsatisfiable = corev1.ScheduleAnyway
			constraint.MinDomains = nil
		}
		soft = append(soft, constraint)
	}
	p.Spread = soft
}
