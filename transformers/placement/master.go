package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// dropMaster removes the tolerations of the master taint, and says control-plane wherever a role rule said master.
func (p *Placement) dropMaster() {
	p.Tolerations = slices.DeleteFunc(p.Tolerations, func(t corev1.Toleration) bool { return t.Key == MasterKey })

	rules := p.NodeRules()
	renamed := false
	for i := range rules.Terms {
		renamed = renameMaster(&rules.Terms[i]) || renamed
	}
	if renamed {
		rules.Terms = distinct(rules.Terms)
	}
	for i := range rules.Preferences {
		renameMaster(&rules.Preferences[i].Preference)
	}
	if value, present := rules.Selector[MasterKey]; present && IsRole(labelexpr.In(MasterKey, value)) {
		delete(rules.Selector, MasterKey)
		rules.require(labelexpr.Exists(ControlPlaneKey))
	}
	p.setNodeRules(rules)
}

func renameMaster(term *corev1.NodeSelectorTerm) (renamed bool) {
	for i, e := range term.MatchExpressions {
		if e.Key != MasterKey || !IsRole(e) {
			continue
		}
		renamed = true
		term.MatchExpressions[i] = labelexpr.Exists(ControlPlaneKey)
		if sideOf(e) == workers {
			term.MatchExpressions[i] = labelexpr.Negate(labelexpr.Exists(ControlPlaneKey))
		}
	}
	if renamed {
		term.MatchExpressions = distinct(term.MatchExpressions)
	}
	return renamed
}
