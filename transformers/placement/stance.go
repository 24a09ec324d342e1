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
	selector := pool.inside[0]
	var conflicting []Expression
	for _, term := range rules.Alternatives() {
		_, own := split(term)
		onKey := slices.DeleteFunc(own.MatchExpressions, func(e Expression) bool { return e.Key != selector.Key })
		canEnter, canLeave := labelexpr.Outcomes(onKey, selector)
		if IsRole(selector) && labelexpr.Implies(onKey, labelexpr.In(selector.Key, "false")) {
			canEnter = false
		}
		if stance == Forbid && canLeave || stance != Forbid && canEnter {
			return nil
		}
		conflicting = append(conflicting, onKey...)
	}
	return distinct(conflicting)
}

func (pool Pool) setRequired(rules *NodeRules, stance Stance) {
	want := map[Stance][]Expression{Require: pool.inside, Forbid: pool.outside}[stance]
	repeats := len(distinct(rules.Terms)) < len(rules.Terms)
	switch {
	case rules.requiredSide() == neither:
		rules.Terms = pool.respell(rules.Terms)
	case stance == Keep: // a pin, and no pool to spell it for
		return
	case want != nil && pool.allRight(rules.Alternatives(), want):
		return
	default:
		rules.remove(func(e Expression) bool { return IsRole(e) && !contains(want, e) })
	}
	for _, e := range want {
		rules.require(e)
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
	terms := make([]corev1.NodeSelectorTerm, len(rules.Preferences))
	for i, preference := range rules.Preferences {
		terms[i] = preference.Preference
	}
	var heaviest int32
	for i, term := range pool.respell(terms) {
		rules.Preferences[i].Preference = term
		heaviest = max(heaviest, rules.Preferences[i].Weight)
	}
	want := map[Stance][]Expression{Prefer: pool.inside, Avoid: {labelexpr.Negate(pool.inside[0])}}[stance]
	leads := func(preference corev1.PreferredSchedulingTerm) bool {
		have := preference.Preference.MatchExpressions
		_, own := split(preference.Preference)
		same := len(have) == 1 && contains(want, have[0]) ||
			len(have) > 0 && isEmpty(own) && len(pool.samples) > 0 && pool.picksOnly(have, want) && pool.picksOnly(want, have)
		return same && len(own.MatchFields) == 0 && preference.Weight >= min(heaviest, PreferenceWeight)
	}
	if want != nil && !slices.ContainsFunc(rules.Preferences, leads) {
		rules.Preferences = append(rules.Preferences, corev1.PreferredSchedulingTerm{
			Weight: PreferenceWeight, Preference: corev1.NodeSelectorTerm{MatchExpressions: want},
		})
	}
}
