package fit

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// A pod is one as the API server has admitted it, with its selectors ready to be matched.
type pod struct {
	name            string // for people: that of a running pod, or of a workload
	namespace       string
	labels          map[string]string
	namespaceLabels map[string]string
	requests        cluster.Amounts // with its slot
	ports           []cluster.Port
	claims          []string

	affinity, antiAffinity []term
	spread                 []constraint

	applying, daemon, terminating bool
}

func (s *Scene) admit(name string, given *cluster.Pod, requests cluster.Amounts) *pod {
	p := &pod{
		name: name, namespace: given.Namespace, labels: given.Labels, namespaceLabels: s.namespaceLabels(given.Namespace),
		requests: requests, ports: given.Ports, claims: given.Claims, terminating: given.Terminating,
	}
	for _, t := range given.Placement.PodAffinity() {
		p.affinity = append(p.affinity, p.newTerm(t))
	}
	for _, t := range given.Placement.AntiAffinity() {
		term := p.newTerm(t)
		term.inAny = term.inAny && !s.isBlindTo(t)
		p.antiAffinity = append(p.antiAffinity, term)
	}
	for _, c := range given.Placement.Spread {
		if c.WhenUnsatisfiable == corev1.DoNotSchedule {
			p.spread = append(p.spread, constraint{c, p.newTerm(countedBy(c))})
		}
	}
	return p
}

// countedBy returns the term for the pods that a spread constraint counts.
func countedBy(c corev1.TopologySpreadConstraint) corev1.PodAffinityTerm {
	return corev1.PodAffinityTerm{TopologyKey: c.TopologyKey, LabelSelector: c.LabelSelector, MatchLabelKeys: c.MatchLabelKeys}
}

// isBlindTo reports whether the term picks namespaces by labels that were not given.
func (s *Scene) isBlindTo(t corev1.PodAffinityTerm) bool {
	return len(s.Cluster.Objects.Namespaces) == 0 && len(s.Cluster.Pods) > 0 &&
		slices.ContainsFunc(expressions(t.NamespaceSelector), func(e placement.Expression) bool { return e.Key != corev1.LabelMetadataName })
}

// namespaceLabels returns those that were given, or else the one that every namespace has.
func (s *Scene) namespaceLabels(name string) map[string]string {
	return s.namespaces.get(name, func() map[string]string {
		labels := map[string]string{corev1.LabelMetadataName: name}
		maps.Copy(labels, s.givenLabels[name])
		return labels
	})
}

// A term selects pods, and names the label whose domains it speaks of. It matches any text, so that a placeholder equals
// only itself.
type term struct {
	key        string
	nothing    bool // it has no selector
	labels     []placement.Expression
	namespaces []string
	inAny      bool // it also takes the namespaces whose labels satisfy those below
	namespaced []placement.Expression
}

// newTerm also does what the API server does with matchLabelKeys and mismatchLabelKeys.
func (p *pod) newTerm(given corev1.PodAffinityTerm) term {
	t := term{
		key: given.TopologyKey, nothing: given.LabelSelector == nil, labels: expressions(given.LabelSelector),
		namespaces: given.Namespaces, inAny: given.NamespaceSelector != nil, namespaced: expressions(given.NamespaceSelector),
	}
	if len(t.namespaces) == 0 && !t.inAny {
		t.namespaces = []string{p.namespace}
	}
	add := func(operator corev1.NodeSelectorOperator, keys []string) {
		for _, key := range keys {
			if value, present := p.labels[key]; present {
				t.labels = append(t.labels, placement.Expression{Key: key, Operator: operator, Values: []string{value}})
			}
		}
	}
	add(corev1.NodeSelectorOpIn, given.MatchLabelKeys)
	add(corev1.NodeSelectorOpNotIn, given.MismatchLabelKeys)
	return t
}

func expressions(selector *metav1.LabelSelector) []placement.Expression {
	if selector == nil {
		return nil
	}
	list := placement.NodeRules{Selector: selector.MatchLabels}.Alternatives()[0].MatchExpressions
	for _, e := range selector.MatchExpressions {
		list = append(list, placement.Expression{Key: e.Key, Operator: corev1.NodeSelectorOperator(e.Operator), Values: e.Values})
	}
	return list
}

func (t term) selects(p *pod) bool {
	inNamespace := slices.Contains(t.namespaces, p.namespace) || t.inAny && labelexpr.Matches(p.namespaceLabels, t.namespaced...)
	return !t.nothing && inNamespace && labelexpr.Matches(p.labels, t.labels...)
}
