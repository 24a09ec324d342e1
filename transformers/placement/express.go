package placement

import (
	"maps"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// WithoutSelector returns p with what its nodeSelector has gained since before moved to its node affinity, for a
// resource that has no field for a nodeSelector.
func (p Placement) WithoutSelector(before Placement) Placement {
	p = p.Clone()
	rules := p.NodeRules()
	for _, e := range labelexpr.OfSelector(rules.Selector) {
		if value, had := before.NodeSelector[e.Key]; !had || value != e.Values[0] {
			delete(rules.Selector, e.Key)
			rules.requireInTerms(e)
		}
	}
	p.setNodeRules(rules)
	return p
}

// WithoutTerms is the reverse, for a resource that has no field for node affinity. It returns p as it is if a
// nodeSelector cannot say the same.
func (pool Pool) WithoutTerms(p Placement) Placement {
	edited := p.Clone()
	rules := edited.NodeRules()
	if len(rules.Terms) != 1 || len(rules.Terms[0].MatchFields) > 0 {
		return p
	}
	selector := map[string]string{}
	maps.Copy(selector, rules.Selector)
	for _, e := range rules.Terms[0].MatchExpressions {
		value, known := pool.onlyValue(e)
		if _, taken := selector[e.Key]; taken || !known {
			return p
		}
		selector[e.Key] = value
	}
	rules.Selector = selector
	rules.Terms = nil
	edited.setNodeRules(rules)
	return edited
}

// onlyValue returns the only value that e comes to. For Exists that is known only of a role label on which the samples
// agree: the samples' value of any other label is made up.
func (pool Pool) onlyValue(e Expression) (value string, known bool) {
	if e.Operator != corev1.NodeSelectorOpExists {
		return labelexpr.FirstValue(e), e.Operator == corev1.NodeSelectorOpIn && len(e.Values) == 1
	}
	var values []string
	for _, node := range pool.samples {
		if value, present := node[e.Key]; present {
			values = append(values, value)
		}
	}
	values = distinct(values)
	if len(values) != 1 || !IsRole(e) && !strings.HasPrefix(e.Key, "node-role.kubernetes.io/") {
		return "", false
	}
	return values[0], true
}
