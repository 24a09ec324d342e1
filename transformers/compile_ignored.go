package transformers

import (
	"slices"

	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
)

// ignoredBy returns the names of the given settings that have no effect in the plan, whatever the input.
func (s Settings) ignoredBy(p *plan.Plan) []string {
	var names []string
	note := func(name string, isIgnored bool) {
		if isIgnored {
			names = append(names, name)
		}
	}
	restores := p.Mode == plan.Restore
	respells := p.Mode == plan.Respell
	placesTowardPool := func(r Rule) bool { return r.Place != "" && r.PoolSelector == "" }
	usesPool := respells || !restores && slices.ContainsFunc(s.Rules, placesTowardPool)

	note("poolSelector", s.PoolSelector != "" && !usesPool)
	note("poolTaints", len(s.PoolTaints) > 0 && (!usesPool || !p.Pool.Exists()))
	for _, class := range placement.Classes() {
		note(string(class), s.stances()[class] != "" && !respells)
	}
	note("tolerate", len(s.Tolerate) > 0 && restores)
	note("spread", s.Spread == plan.SpreadSoften && restores)
	note("dropMaster", s.DropMaster && !respells)
	for _, rule := range p.Rules {
		note(rule.Setting, rule.Changes() && restores)
	}
	return names
}
