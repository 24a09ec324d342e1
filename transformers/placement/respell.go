package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// respell returns what each term becomes once the role expressions that are wrong on the samples are rewritten. None is
// removed. A term becomes several if the pool has several selectors.
func (pool Pool) respell(terms []corev1.NodeSelectorTerm) [][]corev1.NodeSelectorTerm {
	// Only terms that ask for the same sides count as siblings: any other could pick different nodes once it is respelled.
	siblings := map[sides]siblingIndex{}
	result := make([][]corev1.NodeSelectorTerm, len(terms))
	for i, term := range terms {
		result[i] = terms[i : i+1]
		roles, _ := split(term)
		if len(roles) == 0 || !pool.Exists() && controlPlane.isAskedBy(term) {
			continue
		}
		own := sidesOf(term)
		if siblings[own] == nil {
			siblings[own] = indexSiblings(slices.DeleteFunc(slices.Clone(terms), func(t corev1.NodeSelectorTerm) bool { return sidesOf(t) != own }))
		}
		if pool.isRight(term, siblings[own], pool.spell(roles)) {
			continue
		}
		result[i] = nil
		for _, alternative := range pool.spell(term.MatchExpressions) {
			result[i] = append(result[i], corev1.NodeSelectorTerm{MatchExpressions: alternative, MatchFields: term.MatchFields})
		}
	}
	return result
}

// respellPreferences is respell for preferences. A preference may become several, and none of them repeats an earlier preference.
func (pool Pool) respellPreferences(preferences []corev1.PreferredSchedulingTerm) []corev1.PreferredSchedulingTerm {
	terms := make([]corev1.NodeSelectorTerm, len(preferences))
	for i, preference := range preferences {
		terms[i] = preference.Preference
	}
	var result []corev1.PreferredSchedulingTerm
	seen := map[string]bool{}
	for i, spelled := range pool.respell(terms) {
		for _, term := range spelled {
			preference := corev1.PreferredSchedulingTerm{Weight: preferences[i].Weight, Preference: term}
			if len(spelled) > 1 {
				key := preference.String()
				if seen[key] {
					continue
				}
				seen[key] = true
			}
			result = append(result, preference)
		}
	}
	return result
}

// sides says whether a term asks for the control plane, and for the workers.
type sides struct{ controlPlane, workers bool }

func sidesOf(term corev1.NodeSelectorTerm) sides {
	return sides{controlPlane.isAskedBy(term), workers.isAskedBy(term)}
}

// spell returns the expressions with the roles among them in the pool's spelling.
func (pool Pool) spell(expressions []Expression) nodeSet {
	set := nodeSet{nil}
	isInside := false
	for _, e := range expressions {
		switch side := sideOf(e); {
		case side == controlPlane && !isInside:
			set = set.and(anyOf(pool.inside))
			isInside = true
		case side == workers:
			set = set.and(nodeSet{pool.outside})
		case side == neither:
			set = set.and(nodeSet{{e}})
		}
	}
	for i := range set {
		set[i] = distinct(set[i])
	}
	return set
}

func (pool Pool) allRight(terms []corev1.NodeSelectorTerm, want nodeSet) bool {
	siblings := indexSiblings(terms)
	return all(terms, func(term corev1.NodeSelectorTerm) bool { return pool.isRight(term, siblings, want) })
}

// isRight reports whether the role expressions of term already pick, on the samples, the nodes that want picks.
// Authors often list several spellings as alternatives, so a node that term misses may be left to a sibling that asks
// for nothing more.
func (pool Pool) isRight(term corev1.NodeSelectorTerm, siblings siblingIndex, want nodeSet) bool {
	roles, own := split(term)
	if len(pool.samples) == 0 || !pool.picksOnly(roles, want) {
		return false
	}
	return all(pool.samples, func(node map[string]string) bool {
		return !want.has(node) || len(roles) > 0 && labelexpr.Matches(node, roles...) || siblings.any(own, func(s sibling) bool {
			return labelexpr.Matches(node, s.roles...) && pool.picksOnly(s.roles, want) && asksNoMore(s.own, own)
		})
	})
}

func (pool Pool) picksOnly(have []Expression, want nodeSet) bool {
	return all(pool.samples, func(node map[string]string) bool {
		return !labelexpr.Matches(node, have...) || want.has(node)
	})
}

func asksNoMore(term, than corev1.NodeSelectorTerm) bool {
	return all(term.MatchExpressions, func(e Expression) bool { return contains(than.MatchExpressions, e) }) &&
		all(term.MatchFields, func(e Expression) bool { return contains(than.MatchFields, e) })
}

// A sibling is a term with a role in it.
type sibling struct {
	roles []Expression
	own   corev1.NodeSelectorTerm
}

// A siblingIndex files each sibling under one of its own expressions, or under "" if it has none. That keeps the search
// for a sibling that asks no more than a term short, among thousands.
type siblingIndex map[string][]sibling

func indexSiblings(terms []corev1.NodeSelectorTerm) siblingIndex {
	index := siblingIndex{}
	for _, term := range distinct(terms) {
		roles, own := split(term)
		if len(roles) == 0 {
			continue
		}
		key := ""
		for _, e := range slices.Concat(own.MatchExpressions, own.MatchFields) {
			if key == "" || len(index[labelexpr.Format(e)]) < len(index[key]) {
				key = labelexpr.Format(e)
			}
		}
		index[key] = append(index[key], sibling{roles, own})
	}
	return index
}

// any reports whether serves holds for a sibling that may ask no more than own.
func (index siblingIndex) any(own corev1.NodeSelectorTerm, serves func(sibling) bool) bool {
	return slices.ContainsFunc(index[""], serves) ||
		slices.ContainsFunc(slices.Concat(own.MatchExpressions, own.MatchFields), func(e Expression) bool {
			return slices.ContainsFunc(index[labelexpr.Format(e)], serves)
		})
}
