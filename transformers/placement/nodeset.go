package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// A nodeSet is the nodes that satisfy all the expressions of any one of its alternatives.
type nodeSet [][]Expression

// anyOf returns the nodes that satisfy one of the expressions.
func anyOf(expressions []Expression) nodeSet {
	var set nodeSet
	for _, e := range expressions {
		set = append(set, []Expression{e})
	}
	return set
}

func (set nodeSet) has(node map[string]string) bool {
	return slices.ContainsFunc(set, func(alternative []Expression) bool { return labelexpr.Matches(node, alternative...) })
}

// and returns the nodes that are in both sets.
func (set nodeSet) and(other nodeSet) nodeSet {
	var both nodeSet
	for _, first := range set {
		for _, second := range other {
			both = append(both, slices.Concat(first, second))
		}
	}
	return both
}

// requireAny ANDs "one of the selectors" with the rules. A term cannot say that, so it becomes a term for each selector.
func (r *NodeRules) requireAny(selectors []Expression) {
	if len(r.Terms) == 0 {
		r.Terms = expand(corev1.NodeSelectorTerm{}, r.Selector, selectors)
		return
	}
	var terms []corev1.NodeSelectorTerm
	for _, term := range r.Terms {
		if isEmpty(term) {
			terms = append(terms, term)
		} else {
			terms = append(terms, expand(term, r.Selector, selectors)...)
		}
	}
	r.Terms = terms
}

// expand returns a copy of term for each of the selectors that the author's own rules leave possible.
func expand(term corev1.NodeSelectorTerm, nodeSelector map[string]string, selectors []Expression) []corev1.NodeSelectorTerm {
	given := slices.Concat(labelexpr.OfSelector(nodeSelector), term.MatchExpressions)
	if slices.ContainsFunc(selectors, func(e Expression) bool { return contains(given, e) }) {
		return []corev1.NodeSelectorTerm{term}
	}
	_, own := split(corev1.NodeSelectorTerm{MatchExpressions: given})
	var terms []corev1.NodeSelectorTerm
	for _, e := range selectors {
		if canEnter, _ := outcomes(own.MatchExpressions, e); canEnter {
			narrowed := term.DeepCopy()
			narrowed.MatchExpressions = append(narrowed.MatchExpressions, e)
			terms = append(terms, *narrowed)
		}
	}
	return terms
}
