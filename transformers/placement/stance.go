package placement

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// A Stance is where a workload may run, relative to the pool.
type Stance string

// The stances. All of them work within the workload's other rules.
const (
	Require Stance = "require" // only on the pool
	Prefer  Stance = "prefer"  // anywhere, the pool first
	Allow   Stance = "allow"   // anywhere
	Avoid   Stance = "avoid"   // anywhere, other nodes first
	Forbid  Stance = "forbid"  // never on the pool, nor on the control plane
	Keep    Stance = "keep"    // as its author said
)

// Stances lists every stance.
func Stances() []Stance {
	return []Stance{Require, Prefer, Allow, Avoid, Forbid, Keep}
}

// PreferenceWeight is the highest that the API allows.
const PreferenceWeight = 100

// Resolve returns what a stance comes to for a class.
func (pool Pool) Resolve(stance Stance, class Class) Stance {
	switch {
	case stance == Keep && class.IsPinned() && pool.Exists():
		return Require
	case stance == Keep && class == WorkerOnly:
		return Forbid
	}
	return stance
}

// WantsPool reports whether the stance lets a workload onto the pool.
func (s Stance) WantsPool() bool {
	return s == Require || s == Prefer || s == Allow
}

// contradiction returns the author's rules on the pool's key that leave the stance no way to hold.
func (pool Pool) contradiction(rules NodeRules, stance Stance) []Expression {
	if !pool.Exists() || !stance.WantsPool() && stance != Forbid {
		return nil
	}
	var conflicting []Expression
	for _, term := range rules.Alternatives() {
		_, own := split(term)
		onKeys := slices.DeleteFunc(own.MatchExpressions, func(e Expression) bool {
			return !slices.ContainsFunc(pool.inside, func(selector Expression) bool { return selector.Key == e.Key })
		})
		canEnter, canLeave := false, true
		for _, selector := range pool.inside {
			enters, leaves := outcomes(onKeys, selector)
			canEnter = canEnter || enters
			canLeave = canLeave && leaves
		}
		if stance == Forbid && canLeave || stance != Forbid && canEnter {
			return nil
		}
		conflicting = append(conflicting, onKeys...)
	}
	return distinct(conflicting)
}

// outcomes reports whether the author's own rules let a pod onto nodes that the selector picks, and onto others.
func outcomes(own []Expression, selector Expression) (canEnter, canLeave bool) {
	canEnter, canLeave = labelexpr.Outcomes(own, selector)
	if IsRole(selector) && labelexpr.Implies(own, labelexpr.In(selector.Key, "false")) {
		canEnter = false
	}
	return canEnter, canLeave
}

func (pool Pool) setRequired(rules *NodeRules, stance Stance) {
	want := map[Stance]nodeSet{Require: anyOf(pool.inside), Forbid: {pool.outside}}[stance]
	var inEveryTerm []Expression
	if len(want) == 1 {
		inEveryTerm = want[0]
	}
	repeats := len(distinct(rules.Terms)) < len(rules.Terms)
	switch {
	case rules.requiredSide() == neither:
		rules.Terms = slices.Concat(pool.respell(rules.Terms)...)
	case stance == Keep: // a pin, and no pool to spell it for
		return
	case want != nil && pool.allRight(rules.Alternatives(), want):
		return
	default:
		rules.remove(func(e Expression) bool { return IsRole(e) && !contains(inEveryTerm, e) })
	}
	for _, e := range inEveryTerm {
		rules.require(e)
	}
	if len(want) > 1 {
		rules.requireAny(pool.inside)
	}
	if !repeats { // terms that differed only in their spelling of a role
		rules.Terms = distinct(rules.Terms)
	}
}

// remove deletes the required expressions that match. A term that held nothing else now admits any node,
// and so does the whole requirement.
func (r *NodeRules) remove(matches func(Expression) bool) {
	maps.DeleteFunc(r.Selector, func(key, value string) bool { return matches(labelexpr.In(key, value)) })
	for i, term := range r.Terms {
		r.Terms[i].MatchExpressions = slices.DeleteFunc(term.MatchExpressions, matches)
		if !isEmpty(term) && isEmpty(r.Terms[i]) {
			r.Terms = nil
			return
		}
	}
}

func (pool Pool) setPreferred(rules *NodeRules, stance Stance) {
	if !pool.Exists() {
		return
	}
	rules.Preferences = pool.respellPreferences(rules.Preferences)
	want := map[Stance]nodeSet{Prefer: anyOf(pool.inside), Avoid: {pool.Elsewhere()}}[stance]
	leading := leadingTerms(rules.Preferences)
	if len(want) > 1 && pool.pickTogether(leading, want) {
		return
	}
	for _, alternative := range want {
		if !slices.ContainsFunc(leading, func(term corev1.NodeSelectorTerm) bool { return pool.picksSame(term, alternative) }) {
			rules.Preferences = append(rules.Preferences, corev1.PreferredSchedulingTerm{
				Weight: PreferenceWeight, Preference: corev1.NodeSelectorTerm{MatchExpressions: alternative},
			})
		}
	}
}

// leadingTerms returns the terms of the preferences that no other outweighs, and that speak only of labels.
func leadingTerms(preferences []corev1.PreferredSchedulingTerm) []corev1.NodeSelectorTerm {
	var heaviest int32
	for _, preference := range preferences {
		heaviest = max(heaviest, preference.Weight)
	}
	var terms []corev1.NodeSelectorTerm
	for _, preference := range preferences {
		if len(preference.Preference.MatchFields) == 0 && preference.Weight >= min(heaviest, PreferenceWeight) {
			terms = append(terms, preference.Preference)
		}
	}
	return terms
}

// picksSame reports whether term is want, or is roles that pick the same nodes of the samples.
func (pool Pool) picksSame(term corev1.NodeSelectorTerm, want []Expression) bool {
	have := term.MatchExpressions
	return len(have) == len(want) && all(have, func(e Expression) bool { return contains(want, e) }) ||
		len(have) > 0 && all(have, IsRole) && len(pool.samples) > 0 && pool.picksOnly(have, nodeSet{want}) && pool.picksOnly(want, nodeSet{have})
}

// pickTogether reports whether some of the terms are roles that, between them, pick the nodes of the samples that want has.
func (pool Pool) pickTogether(terms []corev1.NodeSelectorTerm, want nodeSet) bool {
	siblings := indexSiblings(terms)
	return slices.ContainsFunc(terms, func(term corev1.NodeSelectorTerm) bool {
		return all(term.MatchExpressions, IsRole) && pool.isRight(term, siblings, want)
	})
}
