// Package plan holds the settings as they were compiled, and says what they order for each workload.
package plan

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/internal/cluster"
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
	Mode       Mode
	Pool       placement.Pool
	Stances    map[placement.Class]placement.Stance // empty unless it respells
	Tolerate   []placement.Taint
	Soften     bool
	DropMaster bool
	Rules      []Rule
	Namespace  string // of the objects that name none; may be empty
	Accept     []string

	Reversible, Embedded, Operators bool
	Kinds                           *workload.Catalog

	Samples []*cluster.Cluster
	Real    *cluster.Cluster // nil if it was not given
}

// Clusters returns the real one if there is one, and else the samples.
func (p *Plan) Clusters() []*cluster.Cluster {
	if p.Real != nil {
		return []*cluster.Cluster{p.Real}
	}
	return p.Samples
}

// OnlyLooks reports whether the plan changes no workload, whatever the input.
func (p *Plan) OnlyLooks() bool {
	return p.Mode == Extend && len(p.Tolerate) == 0 && !p.Soften && !slices.ContainsFunc(p.Rules, Rule.Changes)
}

// A Brief is what the plan asks for one workload: the settings, and the rules that match it.
type Brief struct {
	Matched []int // indexes of Rules
	Skip    bool
	Accept  []string

	plan   *Plan
	daemon bool
}

// Brief returns the one for a workload of an object, whose author's placement is in class. With no class it is the brief
// for the object as a whole, which rules for certain classes don't match.
func (p *Plan) Brief(o workload.Object, class placement.Class, daemon bool) Brief {
	b := Brief{Skip: o.IsSkipped(), Accept: p.Accept, plan: p, daemon: daemon}
	for i, d := range p.Rules {
		if d.Covers(class) && d.Target.Matches(o, p.Namespace) {
			b.Matched, b.Skip, b.Accept = append(b.Matched, i), b.Skip || d.Skip, slices.Concat(b.Accept, d.Accept)
		}
	}
	return b
}

// Relabel returns p with the author's own labels edited, which comes before all else.
func (b Brief) Relabel(p placement.Placement) (placement.Placement, *placement.Contradiction) {
	for _, i := range b.Matched {
		if d := b.plan.Rules[i]; d.Relabels() {
			edited, contradiction := d.Relabeling.Apply(p)
			if contradiction != nil {
				return p, contradiction
			}
			p = edited
		}
	}
	return p, nil
}

// NewName returns the name that Relabel gives a node label.
func (b Brief) NewName(key string) string {
	for _, i := range b.Matched {
		key = b.plan.Rules[i].Relabeling.Renamed(key)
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
func (b Brief) Decide(class placement.Class) Decision {
	p := b.plan
	d := Decision{Order: placement.Order{Pool: p.Pool, Soften: p.Soften, DropMaster: p.DropMaster, Tolerate: slices.Clip(p.Tolerate)}}
	var (
		place placement.Stance
		pool  *placement.Pool
		guest []placement.Taint // those of the rules' pools that an agent is allowed on besides
	)
	for _, i := range b.Matched {
		rule := p.Rules[i]
		place, pool = cmp.Or(rule.PlaceFor(class), place), cmp.Or(rule.Pool, pool)
		d.Tolerate, d.Select = append(d.Tolerate, rule.Tolerate...), append(d.Select, rule.Select...)
		d.Narrow = d.Narrow || rule.Narrow && !b.daemon
	}
	switch {
	case pool != nil && class == placement.Agents && place == placement.Allow: // on top of what the profile gives it
		guest, place = pool.Taints(), ""
	case pool != nil:
		d.Pool, d.RulePool = *pool, true
	}
	d.Stance, d.RulePlaces = cmp.Or(place, p.Stances[class]), place != ""
	if class == placement.Agents && p.Stances[class] == placement.Allow && d.Stance != placement.Require {
		guest = slices.Concat(p.otherPoolsTaints(pool), guest)
	}
	d.Tolerate = slices.Concat(guest, d.Tolerate)
	return d
}

// otherPoolsTaints returns the taints of every rule's pool but one. A pool is no use without the network and storage
// agents, so where agents are allowed they tolerate them all.
func (p *Plan) otherPoolsTaints(own *placement.Pool) []placement.Taint {
	var taints []placement.Taint
	for _, d := range p.Rules {
		if d.Pool != nil && d.Pool != own {
			taints = append(taints, d.Pool.Taints()...)
		}
	}
	return taints
}
