// Package placement reads what a pod means by its placement, and writes that again for a pool.
// It works on corev1 values alone.
package placement

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"placement.fn/set-placement/internal/labelexpr"
)

// An Expression is one requirement on a node's labels.
type Expression = labelexpr.Expression

// Placement holds the only fields of a pod spec that are ever changed.
type Placement struct {
	NodeSelector map[string]string                 `json:"nodeSelector,omitempty"`
	Affinity     *corev1.Affinity                  `json:"affinity,omitempty"`
	Tolerations  []corev1.Toleration               `json:"tolerations,omitempty"`
	Spread       []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
}

// Equal reports whether p and other hold the same rules in the same order.
func (p Placement) Equal(other Placement) bool {
	return equality.Semantic.DeepEqual(p, other)
}

// SameNodes reports whether p and other require and prefer the same node labels.
func (p Placement) SameNodes(other Placement) bool {
	return equality.Semantic.DeepEqual(p.NodeRules(), other.NodeRules())
}

// Clone returns a copy that shares nothing with p.
func (p Placement) Clone() Placement {
	spec := (&corev1.PodSpec{
		NodeSelector: p.NodeSelector, Affinity: p.Affinity, Tolerations: p.Tolerations, TopologySpreadConstraints: p.Spread,
	}).DeepCopy()
	return Placement{spec.NodeSelector, spec.Affinity, spec.Tolerations, spec.TopologySpreadConstraints}
}

// NodeRules are the parts of a placement that speak of node labels.
type NodeRules struct {
	Selector    map[string]string
	Terms       []corev1.NodeSelectorTerm // alternatives; none means any node
	Preferences []corev1.PreferredSchedulingTerm
}

// NodeRules returns p's rules, without copying them.
func (p Placement) NodeRules() NodeRules {
	rules := NodeRules{Selector: p.NodeSelector}
	if p.Affinity == nil || p.Affinity.NodeAffinity == nil {
		return rules
	}
	rules.Preferences = p.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	if required := p.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
		rules.Terms = required.NodeSelectorTerms
	}
	return rules
}

// WithNodeRules returns p with other rules.
func (p Placement) WithNodeRules(rules NodeRules) Placement {
	p = p.Clone()
	p.setNodeRules(rules)
	return p
}

// setNodeRules stores rules, and drops the parents that this leaves empty.
func (p *Placement) setNodeRules(rules NodeRules) {
	p.NodeSelector = rules.Selector
	if old := p.NodeRules(); len(old.Terms)+len(old.Preferences)+len(rules.Terms)+len(rules.Preferences) == 0 {
		return
	}
	if p.Affinity == nil {
		p.Affinity = &corev1.Affinity{}
	}
	p.Affinity.NodeAffinity = nil
	if len(rules.Terms)+len(rules.Preferences) > 0 {
		p.Affinity.NodeAffinity = &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: rules.Preferences}
	}
	if len(rules.Terms) > 0 {
		p.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: rules.Terms}
	}
	if *p.Affinity == (corev1.Affinity{}) {
		p.Affinity = nil
	}
}

// Alternatives returns a term for each way to satisfy the required rules, with the nodeSelector folded into each.
func (r NodeRules) Alternatives() []corev1.NodeSelectorTerm {
	return labelexpr.Alternatives(r.Selector, r.Terms)
}

// Mentions reports whether a required rule speaks of one of these labels.
func (r NodeRules) Mentions(keys ...string) bool {
	return slices.ContainsFunc(r.Alternatives(), func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, func(e Expression) bool { return slices.Contains(keys, e.Key) })
	})
}

// ConflictWith is Conflict for the rules together with a node selector, such as a RuntimeClass's.
func (r NodeRules) ConflictWith(selector map[string]string) []Expression {
	r.Terms = r.Alternatives()
	r.Terms = slices.DeleteFunc(r.Terms, isEmpty)
	r.Selector = selector
	return r.Conflict()
}

// Conflict returns requirements that no label can satisfy together, if every alternative has some.
func (r NodeRules) Conflict() []Expression {
	var conflict []Expression
	for _, term := range r.Alternatives() {
		i := slices.IndexFunc(term.MatchExpressions, func(e Expression) bool { return !labelexpr.CanHold(term.MatchExpressions, e) })
		if i < 0 {
			return nil
		}
		key := term.MatchExpressions[i].Key
		conflict = slices.DeleteFunc(term.MatchExpressions, func(e Expression) bool { return e.Key != key })
	}
	return conflict
}

// require ANDs e with the rules, unless they imply it already.
func (r *NodeRules) require(e Expression) {
	if r.Implies(e) {
		return
	}
	if _, taken := r.Selector[e.Key]; !taken && e.Operator == corev1.NodeSelectorOpIn && len(e.Values) == 1 {
		if r.Selector == nil {
			r.Selector = map[string]string{}
		}
		r.Selector[e.Key] = e.Values[0]
		return
	}
	r.requireInTerms(e)
}

// Implies reports whether every node that the rules admit satisfies e.
func (r NodeRules) Implies(e Expression) bool {
	return all(r.Alternatives(), func(term corev1.NodeSelectorTerm) bool { return labelexpr.Implies(term.MatchExpressions, e) })
}

func (r *NodeRules) requireInTerms(e Expression) {
	if len(r.Terms) == 0 {
		r.Terms = []corev1.NodeSelectorTerm{{MatchExpressions: []Expression{e}}}
		return
	}
	for i, term := range r.Terms {
		if !isEmpty(term) && !labelexpr.Implies(term.MatchExpressions, e) {
			r.Terms[i].MatchExpressions = append(r.Terms[i].MatchExpressions, e)
		}
	}
}

func isEmpty(term corev1.NodeSelectorTerm) bool {
	return len(term.MatchExpressions)+len(term.MatchFields) == 0
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !holds(item) })
}

func contains(list []Expression, e Expression) bool {
	return slices.ContainsFunc(list, func(other Expression) bool {
		return other.Key == e.Key && other.Operator == e.Operator && slices.Equal(other.Values, e.Values)
	})
}

func distinct[T Expression | corev1.NodeSelectorTerm | string](list []T) []T {
	if len(list) < 2 {
		return list
	}
	seen := make(map[string]bool, len(list))
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool {
		key := fmt.Sprintf("%q", item)
		repeated := seen[key]
		seen[key] = true
		return repeated
	})
}

// Unshared returns p and other without the fields that are the same in both.
func (p Placement) Unshared(other Placement) (Placement, Placement) {
	if maps.Equal(p.NodeSelector, other.NodeSelector) {
		p.NodeSelector = nil
		other.NodeSelector = nil
	}
	if equality.Semantic.DeepEqual(p.Affinity, other.Affinity) {
		p.Affinity = nil
		other.Affinity = nil
	}
	if equality.Semantic.DeepEqual(p.Spread, other.Spread) {
		p.Spread = nil
		other.Spread = nil
	}
	return p, other
}
