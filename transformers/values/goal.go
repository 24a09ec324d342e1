package values

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// A goal is one way to spell the placement that a workload is to get.
type goal struct {
	placement.Placement
	reach Reach
}

// A Reach says how much of a rewrite the values give a workload.
type Reach int

// The reaches.
const (
	Placed            Reach = iota
	WithoutPreference       // it may run on the same nodes, and lacks a preference among them
	OnlyTolerations         // it is as it was, but for its tolerations
	Unplaced
)

// goalsOf returns the ways to go from one placement to another, the best first. The last changes nothing. Start is what
// the workload has with the user's own pins taken out.
func goalsOf(from, start, to placement.Placement, clusters []*cluster.Cluster) []goal {
	if isSame(from, to) {
		return []goal{{from, Placed}}
	}
	var goals []goal
	unpreferred := to.NodeRules()
	unpreferred.Preferences = start.NodeRules().Preferences
	for reach, p := range []placement.Placement{Placed: to, WithoutPreference: to.WithNodeRules(unpreferred)} {
		spellings := []placement.Placement{
			withChartsSelector(p, from, start, clusters), p, asAffinity(p, start), asSelector(p, clusters), besideTerms(p, start, clusters),
		}
		for _, spelling := range spellings {
			if !slices.ContainsFunc(goals, func(g goal) bool { return g.Equal(spelling) }) {
				goals = append(goals, goal{spelling, Reach(reach)})
			}
		}
	}
	tolerant := from
	tolerant.Tolerations = to.Tolerations
	if len(to.Tolerations) > len(from.Tolerations) {
		goals = append(goals, goal{tolerant, OnlyTolerations})
	}
	return append(goals, goal{from, Unplaced})
}

// withChartsSelector keeps the nodeSelector that a chart falls back on once the user's is gone, such as a selector for
// Linux, if that excludes none of the clusters' nodes which p admits. Otherwise it returns p.
func withChartsSelector(p, from, start placement.Placement, clusters []*cluster.Cluster) placement.Placement {
	if len(p.NodeSelector) > 0 || len(start.NodeSelector) == 0 || from.NodeRules().Mentions(slices.Collect(maps.Keys(start.NodeSelector))...) {
		return p
	}
	terms := p.NodeRules().Alternatives()
	selector := labelexpr.OfSelector(start.NodeSelector)
	admitsSome := false
	for _, c := range clusters {
		for _, labels := range c.Labels() {
			admits := func(term corev1.NodeSelectorTerm) bool { return labelexpr.Matches(labels, term.MatchExpressions...) }
			if len(terms) > 0 && !slices.ContainsFunc(terms, admits) {
				continue
			}
			if !labelexpr.Matches(labels, selector...) {
				return p
			}
			admitsSome = true
		}
	}
	if admitsSome {
		p.NodeSelector = start.NodeSelector
	}
	return p
}

// asAffinity says the whole nodeSelector in each required term, and adds nothing to the nodeSelector that the workload starts with.
func asAffinity(p, start placement.Placement) placement.Placement {
	rules := p.NodeRules()
	if len(rules.Selector) == 0 {
		return p
	}
	rules.Terms = rules.Alternatives()
	rules.Selector = maps.Clone(rules.Selector)
	maps.DeleteFunc(rules.Selector, func(key, value string) bool {
		had, isThere := start.NodeSelector[key]
		return !isThere || had != value
	})
	return p.WithNodeRules(rules)
}

// asSelector says a single required term as a nodeSelector. A label that need only exist is given the value that it has
// on all the clusters' nodes. It returns p if there is no such way.
func asSelector(p placement.Placement, clusters []*cluster.Cluster) placement.Placement {
	rules := p.NodeRules()
	if len(rules.Terms) != 1 || len(rules.Terms[0].MatchFields) > 0 || len(rules.Terms[0].MatchExpressions) == 0 {
		return p
	}
	selector := map[string]string{}
	for _, e := range rules.Alternatives()[0].MatchExpressions {
		values := e.Values
		if e.Operator == corev1.NodeSelectorOpExists {
			values = valuesOfLabel(e.Key, clusters)
		}
		if known, isThere := selector[e.Key]; !labelexpr.IsLabelRequest(e) || len(values) != 1 || isThere && known != values[0] {
			return p
		}
		selector[e.Key] = values[0]
	}
	return p.WithNodeRules(placement.NodeRules{Selector: selector, Preferences: rules.Preferences})
}

// besideTerms keeps the required terms that the workload starts with, which a chart may have hard-coded, and says what p adds
// to each of them as a nodeSelector. It returns p if there is no such way.
func besideTerms(p, start placement.Placement, clusters []*cluster.Cluster) placement.Placement {
	rules := p.NodeRules()
	kept := start.NodeRules().Terms
	if len(kept) == 0 || len(rules.Terms) == 0 {
		return p
	}
	added := slices.DeleteFunc(slices.Clone(rules.Terms[0].MatchExpressions), func(e labelexpr.Expression) bool {
		return labelexpr.Implies(kept[0].MatchExpressions, e)
	})
	joined := placement.NodeRules{Selector: rules.Selector}
	for _, term := range kept {
		term.MatchExpressions = slices.Concat(term.MatchExpressions, added)
		joined.Terms = append(joined.Terms, term)
	}
	if !implies(joined, rules) || !implies(rules, joined) {
		return p
	}
	rules.Terms = []corev1.NodeSelectorTerm{{MatchExpressions: added}}
	rules = asSelector(p.WithNodeRules(rules), clusters).NodeRules()
	if len(rules.Terms) > 0 {
		return p
	}
	rules.Terms = kept
	return p.WithNodeRules(rules)
}

func valuesOfLabel(key string, clusters []*cluster.Cluster) []string {
	found := map[string]bool{}
	for _, c := range clusters {
		for _, node := range c.Nodes {
			if value, isThere := node.Labels[key]; isThere {
				found[value] = true
			}
		}
	}
	return slices.Collect(maps.Keys(found))
}

// isSame reports whether two placements mean the same, however they are spelt.
func isSame(a, b placement.Placement) bool {
	x, y := a.NodeRules(), b.NodeRules()
	others := func(p placement.Placement) placement.Placement { return p.WithNodeRules(placement.NodeRules{}) }
	return implies(x, y) && implies(y, x) && equality.Semantic.DeepEqual(x.Preferences, y.Preferences) &&
		isSameField(tolerations, a, b) && isSameField(spread, a, b) && isSameField(affinity, others(a), others(b))
}

// implies reports whether b admits every node that a does.
func implies(a, b placement.NodeRules) bool {
	return !slices.ContainsFunc(a.Alternatives(), func(term corev1.NodeSelectorTerm) bool {
		return !slices.ContainsFunc(b.Alternatives(), func(other corev1.NodeSelectorTerm) bool {
			isNew := func(e labelexpr.Expression) bool { return !labelexpr.Implies(term.MatchExpressions, e) }
			return !slices.ContainsFunc(other.MatchExpressions, isNew) && equality.Semantic.DeepEqual(term.MatchFields, other.MatchFields)
		})
	})
}

func isSameField(f field, a, b placement.Placement) bool {
	switch f {
	case nodeSelector:
		return maps.Equal(a.NodeSelector, b.NodeSelector)
	case tolerations:
		return len(lacking(a.Tolerations, b.Tolerations))+len(lacking(b.Tolerations, a.Tolerations)) == 0
	case spread:
		return equality.Semantic.DeepEqual(a.Spread, b.Spread)
	default: // affinity
		return !slices.ContainsFunc(affinityLists, func(path []string) bool { return !isSameAt(path, encoded(a.Affinity), encoded(b.Affinity)) })
	}
}

// lacking returns the wanted tolerations that the others lack.
func lacking(wanted, others []corev1.Toleration) []corev1.Toleration {
	return slices.DeleteFunc(slices.Clone(wanted), func(t corev1.Toleration) bool {
		return slices.ContainsFunc(others, func(other corev1.Toleration) bool {
			t.Operator = cmp.Or(t.Operator, corev1.TolerationOpEqual)
			other.Operator = cmp.Or(other.Operator, corev1.TolerationOpEqual)
			return equality.Semantic.DeepEqual(t, other)
		})
	})
}
