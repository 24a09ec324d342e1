package placement

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// Changes says how after differs from before, in phrases such as "no longer requires a" and "now tolerates b".
func Changes(before, after Placement) []string {
	was, is := before.phrases(), after.phrases()
	return distinct(slices.Concat(lacking("no longer ", was, is), lacking("now ", is, was)))
}

// lacking returns, each after prefix, the phrases that others lacks.
func lacking(prefix string, phrases, others []string) []string {
	others = slices.Sorted(slices.Values(others))
	var list []string
	for _, phrase := range phrases {
		if _, found := slices.BinarySearch(others, phrase); !found {
			list = append(list, prefix+phrase)
		}
	}
	return list
}

func (p Placement) phrases() []string {
	var phrases, terms []string
	rules := p.NodeRules()
	for _, e := range labelexpr.OfSelector(rules.Selector) {
		phrases = append(phrases, "requires "+labelexpr.Format(e))
	}
	for _, term := range rules.Terms {
		terms = append(terms, formatTerm(term))
	}
	if len(terms) > 0 {
		phrases = append(phrases, "requires "+strings.Join(terms, " or "))
	}
	for _, preference := range rules.Preferences {
		phrases = append(phrases, "prefers "+formatTerm(preference.Preference))
	}
	for _, t := range p.Tolerations {
		phrases = append(phrases, "tolerates "+FormatToleration(t))
	}
	for _, term := range p.AntiAffinity() {
		phrases = append(phrases, "insists on anti-affinity by "+term.TopologyKey)
	}
	for _, constraint := range p.Spread {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			phrases = append(phrases, "insists on spread by "+constraint.TopologyKey)
		}
	}
	return phrases
}

func formatTerm(term corev1.NodeSelectorTerm) string {
	return labelexpr.Format(slices.Concat(term.MatchExpressions, term.MatchFields)...)
}

// FormatToleration writes what t tolerates as key=value:effect.
func FormatToleration(t corev1.Toleration) string {
	taint := corev1.Taint{Key: cmp.Or(t.Key, "every taint"), Value: t.Value, Effect: t.Effect}
	return strings.TrimSuffix(taint.ToString(), ":")
}
