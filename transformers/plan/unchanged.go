package plan

import "placement.fn/set-placement/internal/lists"

// WithoutChanges returns a plan that changes nothing, and that skips and accepts what p does. Each rule keeps its index.
func (p *Plan) WithoutChanges() *Plan {
	if p.OnlyLooks() {
		return p
	}
	looks := *p
	looks.Mode = Extend
	looks.Stances = nil
	looks.Tolerate = nil
	looks.Soften = false
	looks.DropMaster = false
	looks.Rules = lists.Map(p.Rules, func(r Rule) Rule {
		return Rule{Setting: r.Setting, Target: r.Target, Classes: r.Classes, Skip: r.Skip, Accept: r.Accept}
	})
	return &looks
}
