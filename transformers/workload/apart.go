package workload

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/transformers/placement"
)

// Some operators add a required pod anti-affinity of their own. A resource can choose only its topology key.

// ownLabels stand in for the labels that the operator's anti-affinity selects. They are never written.
func (w Workload) ownLabels() map[string]string {
	if w.Apart == "" {
		return nil
	}
	return map[string]string{"placement.fn/part": w.object.Kind + "/" + w.object.Name + " " + w.At.String()}
}

// keptApart returns p with the operator's anti-affinity, if its row gives the workload such a rule.
func (w Workload) keptApart(p placement.Placement) placement.Placement {
	key := w.firstValue(w.topologyKeys)
	if key == "" || strings.EqualFold(key, "none") {
		return p
	}
	p = p.Clone()
	p.Affinity = cmp.Or(p.Affinity, &corev1.Affinity{})
	p.Affinity.PodAntiAffinity = cmp.Or(p.Affinity.PodAntiAffinity, &corev1.PodAntiAffinity{})
	required := &p.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	*required = slices.Insert(*required, 0, corev1.PodAffinityTerm{TopologyKey: key, LabelSelector: &metav1.LabelSelector{MatchLabels: w.ownLabels()}})
	return p
}

// WithOperatorsRule returns p with the operator's anti-affinity, if the resource also has a field for anti-affinity.
// Effective then leaves the operator's out, so that it is never written to the field.
func (w Workload) WithOperatorsRule(p placement.Placement) placement.Placement {
	if w.Apart == "" || !w.Fields.holdAntiAffinity() {
		return p
	}
	return w.keptApart(p)
}

// HasOperatorsRule reports whether p has the operator's anti-affinity.
func (w Workload) HasOperatorsRule(p placement.Placement) bool {
	return w.Apart != "" && slices.ContainsFunc(p.AntiAffinity(), func(term corev1.PodAffinityTerm) bool {
		return term.LabelSelector != nil && maps.Equal(term.LabelSelector.MatchLabels, w.ownLabels())
	})
}
