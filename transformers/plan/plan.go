// Package plan holds the settings as they were compiled, and says what they order for each workload.
package plan

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

// A Mode is what a run does with the placement that it finds.
type Mode int

// The modes.
const (
	Respell Mode = iota // start from the author's placement, and write it again for a profile
	Extend              // start from the present placement, and respell nothing: the profile none
	Restore             // put the author's placement back: the profile original
)

// The values of the setting spread.
const (
	SpreadKeep   = "keep"
	SpreadSoften = "soften"
)

// A Plan is all that a run is to do. It is not modified once it is made.
type Plan struct {
	Profile string
	Ignored []string // the given settings that have no effect under the profile
	// UnjudgedNodes are the entries of the setting nodes, if the verdict is for a real cluster in their place.
	UnjudgedNodes []string

	Mode       Mode
	Pool       placement.Pool
	Stances    map[placement.Class]placement.Stance // empty unless it respells
	Tolerate   []placement.Taint
	Soften     bool
	DropMaster bool
	Rules      []Rule
	Namespace  string // of the objects that name none; may be empty
	// ContextNamespace is where kubectl applies those objects if Namespace is empty. Rules do not go by it.
	ContextNamespace string
	Accept           []string

	Reversible, Embedded, Operators bool
	Kinds                           *workload.Catalog

	// With compiles the same settings, and some more.
	With func(finding.Addition) (*Plan, error)
	// OtherProfiles returns plans that an earlier run may have had: each profile by itself, and with the same settings.
	OtherProfiles func() []*Plan
}

// OnlyLooks reports whether the plan changes no workload, whatever the input.
func (p *Plan) OnlyLooks() bool {
	return p.Mode == Extend && len(p.Tolerate) == 0 && !p.Soften && !slices.ContainsFunc(p.Rules, Rule.Changes)
}

// A Match is what the plan asks for one workload: the settings, and the rules that match it.
type Match struct {
	Rules  []int // indexes of Plan.Rules
	Skip   bool
	Accept []string

	plan   *Plan
	daemon bool
}

// Match finds the rules for a workload of an object, whose original placement is in class. An empty class stands for the
// object as a whole, which only rules without classes match.
func (p *Plan) Match(o workload.Object, class placement.Class, daemon bool) Match {
	m := Match{Skip: o.IsSkipped(), Accept: p.Accept, plan: p, daemon: daemon}
	isRenamed := len(p.Rules) > 0 && o.Annotation(previous+"Names") != ""
	for i := range p.Rules {
		rule := &p.Rules[i]
		if rule.Target.HasPlainName && rule.Target.Name != o.Name && !isRenamed { // which is faster to tell than a match
			continue
		}
		if rule.Target.Matches(o, p.Namespace) && rule.Covers(class) {
			m.Rules = append(m.Rules, i)
			m.Skip = m.Skip || rule.Skip
			m.Accept = slices.Concat(m.Accept, rule.Accept)
		}
	}
	return m
}

// AcceptedFor returns the accepted codes of a workload that is known from a cluster. A snapshot has none of the labels and
// annotations of its object, so a rule that selects by them does not count.
func (p *Plan) AcceptedFor(o workload.Object, class placement.Class) []string {
	accepted := p.Accept
	for _, rule := range p.Rules {
		isByName := rule.Target.Labels.Empty() && rule.Target.Annotations.Empty()
		if len(rule.Accept) > 0 && isByName && rule.Target.Matches(o, p.Namespace) && rule.Covers(class) {
			accepted = slices.Concat(accepted, rule.Accept)
		}
	}
	return accepted
}

// HasOwnRules reports whether the user's settings have a rule, apart from the rules of the profile.
func (p *Plan) HasOwnRules() bool {
	return slices.ContainsFunc(p.Rules, func(r Rule) bool { return r.Setting != "" })
}

// Relabel returns p with the author's own labels edited, which comes before all else.
func (m Match) Relabel(p placement.Placement) (placement.Placement, *placement.Contradiction) {
	for _, i := range m.Rules {
		if rule := m.plan.Rules[i]; rule.Relabels() {
			edited, contradiction := rule.Relabeling.Apply(p)
			if contradiction != nil {
				return p, contradiction
			}
			p = edited
		}
	}
	return p, nil
}

// NewName returns the name that Relabel gives a node label.
func (m Match) NewName(key string) string {
	for _, i := range m.Rules {
		key = m.plan.Rules[i].Relabeling.Renamed(key)
	}
	return key
}

// A Decision is an order, and which settings it came from.
type Decision struct {
	placement.Order
	RulePlaces bool // the stance is a rule's, and not the class's
	RulePool   bool // the pool is a rule's, and not the profile's
}

// Decide returns the order for the workload, which is in class once it is relabelled.
func (m Match) Decide(class placement.Class) Decision {
	p := m.plan
	d := Decision{Order: placement.Order{Pool: p.Pool, Soften: p.Soften, DropMaster: p.DropMaster, Tolerate: slices.Clip(p.Tolerate)}}
	var (
		place       placement.Stance
		pool        *placement.Pool
		agentTaints []placement.Taint // the taints of the rules' pools on which an agent may also run
	)
	for _, i := range m.Rules {
		rule := p.Rules[i]
		place = cmp.Or(rule.PlaceFor(class), place)
		pool = cmp.Or(rule.Pool, pool)
		d.Tolerate = append(d.Tolerate, rule.Tolerate...)
		d.Select = append(d.Select, rule.Select...)
		d.Narrow = d.Narrow || rule.Narrow && !m.daemon
	}
	switch {
	case pool != nil && class == placement.Agents && place == placement.Allow: // on top of what the profile gives it
		agentTaints = pool.Taints()
		place = ""
	case pool != nil:
		d.Pool = *pool
		d.RulePool = true
	}
	d.Stance = cmp.Or(place, p.Stances[class])
	d.RulePlaces = place != ""
	if class == placement.Agents && p.Stances[class] == placement.Allow && d.Stance != placement.Require {
		agentTaints = slices.Concat(p.otherPoolsTaints(pool), agentTaints)
	}
	d.Tolerate = slices.Concat(agentTaints, d.Tolerate)
	return d
}

// otherPoolsTaints returns the taints of the rules' pools, except for own. Every pool needs the network and storage
// agents, so agents with the stance allow tolerate them all.
func (p *Plan) otherPoolsTaints(own *placement.Pool) []placement.Taint {
	var taints []placement.Taint
	for _, rule := range p.Rules {
		if rule.Pool != nil && rule.Pool != own {
			taints = append(taints, rule.Pool.Taints()...)
		}
	}
	return taints
}
