package cluster

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// A PodSelector picks pods by their labels and their namespace.
type PodSelector struct {
	Labels          []labelexpr.Expression
	Namespaces      []string
	ByNamespace     bool // it also takes the namespaces that satisfy NamespaceLabels
	NamespaceLabels []labelexpr.Expression
	SelectsNothing  bool

	key string // the same for equal selectors
}

// A Term is a term of a pod's affinity or anti-affinity.
type Term struct {
	PodSelector
	TopologyKey string
	Anti        bool
	Required    bool
	Weight      int // of a preference
}

// NewPodSelector returns the selector for a term of a pod, with what the API server makes of matchLabelKeys and mismatchLabelKeys.
func NewPodSelector(term corev1.PodAffinityTerm, namespace string, labels map[string]string) PodSelector {
	s := PodSelector{
		Labels: Expressions(term.LabelSelector), SelectsNothing: term.LabelSelector == nil,
		Namespaces: term.Namespaces, ByNamespace: term.NamespaceSelector != nil, NamespaceLabels: Expressions(term.NamespaceSelector),
	}
	if len(s.Namespaces) == 0 && !s.ByNamespace {
		s.Namespaces = []string{namespace}
	}
	add := func(operator corev1.NodeSelectorOperator, keys []string) {
		for _, key := range keys {
			if value, present := labels[key]; present {
				s.Labels = append(s.Labels, labelexpr.Expression{Key: key, Operator: operator, Values: []string{value}})
			}
		}
	}
	add(corev1.NodeSelectorOpIn, term.MatchLabelKeys)
	add(corev1.NodeSelectorOpNotIn, term.MismatchLabelKeys)
	s.key = strings.Join([]string{
		labelexpr.Key(s.Labels), strings.Join(s.Namespaces, ","), labelexpr.Key(s.NamespaceLabels),
		strconv.FormatBool(s.ByNamespace), strconv.FormatBool(s.SelectsNothing),
	}, "\n")
	return s
}

// Expressions returns the expressions of a label selector, with an expression for each of its matchLabels.
func Expressions(selector *metav1.LabelSelector) []labelexpr.Expression {
	if selector == nil {
		return nil
	}
	list := labelexpr.OfSelector(selector.MatchLabels)
	for _, e := range selector.MatchExpressions {
		list = append(list, labelexpr.Expression{Key: e.Key, Operator: corev1.NodeSelectorOperator(e.Operator), Values: e.Values})
	}
	return list
}

// TermsOf returns the terms of a pod with this affinity, namespace and labels.
func TermsOf(affinity *corev1.Affinity, namespace string, labels map[string]string) []Term {
	if affinity == nil {
		return nil
	}
	var terms []Term
	add := func(anti bool, required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for _, t := range required {
			terms = append(terms, Term{PodSelector: NewPodSelector(t, namespace, labels), TopologyKey: t.TopologyKey, Anti: anti, Required: true})
		}
		for _, weighted := range preferred {
			t := weighted.PodAffinityTerm
			terms = append(terms, Term{PodSelector: NewPodSelector(t, namespace, labels), TopologyKey: t.TopologyKey, Anti: anti, Weight: int(weighted.Weight)})
		}
	}
	if a := affinity.PodAffinity; a != nil {
		add(false, a.RequiredDuringSchedulingIgnoredDuringExecution, a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if a := affinity.PodAntiAffinity; a != nil {
		add(true, a.RequiredDuringSchedulingIgnoredDuringExecution, a.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	return terms
}

// IsRequiredAffinity reports whether the pod must share a domain with one that the term selects.
func (t Term) IsRequiredAffinity() bool {
	return t.Required && !t.Anti
}

// IsRequiredAntiAffinity reports whether it must not.
func (t Term) IsRequiredAntiAffinity() bool {
	return t.Required && t.Anti
}

// AffinitySelectors returns the selectors of the pod's required affinity. A pod that it can sit beside matches them all.
func (p *Pod) AffinitySelectors() []PodSelector {
	var selectors []PodSelector
	for _, term := range p.Terms {
		if term.IsRequiredAffinity() {
			selectors = append(selectors, term.PodSelector)
		}
	}
	return selectors
}

// A Label is a key and its value.
type Label struct {
	Key, Value string
}

// Anchors returns labels of which every selected pod has one: of all such sets, the one for which size is least.
// If the selector asks for no label, that is the zero Label.
func (s PodSelector) Anchors(size func(Label) int) []Label {
	best, least := []Label{{}}, -1
	for _, e := range s.Labels {
		if e.Operator != corev1.NodeSelectorOpIn {
			continue
		}
		var labels []Label
		total := 0
		for _, value := range slices.Compact(slices.Sorted(slices.Values(e.Values))) {
			labels = append(labels, Label{e.Key, value})
			total += size(Label{e.Key, value})
		}
		if least < 0 || total < least {
			best, least = labels, total
		}
	}
	return best
}

// Anchors returns the pod's labels, and the zero Label.
func (p *Pod) Anchors() []Label {
	labels := make([]Label, 1, len(p.Labels)+1)
	for key, value := range p.Labels {
		labels = append(labels, Label{key, value})
	}
	return labels
}
