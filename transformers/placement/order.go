package placement

import (
	"slices"
)

// An Order is all that is to be done to one workload.
type Order struct {
	Pool       Pool
	Stance     Stance // empty: leave the role rules as they are. Require and Prefer need a pool
	DropMaster bool
	Soften     bool
	Narrow     bool
	Tolerate   []Taint
	Select     []Expression
}

// A Contradiction is why an order cannot be carried out.
type Contradiction struct {
	With  OrderPart
	Rules []Expression // the rules that cannot hold
}

// An OrderPart is the part of an order that a workload's own rules can contradict.
type OrderPart int

// The parts of an order.
const (
	TheStance OrderPart = iota
	TheSelect
	TheRename
)

// Apply returns p as the order wants it, with the least change, or p and the contradiction.
func (o Order) Apply(p Placement) (Placement, *Contradiction) {
	welcomes := p.Welcomes()
	stance := o.Pool.Resolve(o.Stance, p.Class(false))
	if own := o.Pool.contradiction(p.NodeRules(), stance); len(own) > 0 {
		return p, &Contradiction{TheStance, own}
	}
	placed := p.Clone()
	if o.DropMaster {
		placed.dropMaster()
	}
	rules := placed.NodeRules()
	if stance != "" {
		o.Pool.setRequired(&rules, stance)
		o.Pool.setPreferred(&rules, stance)
	}
	if len(o.Select) > 0 {
		wasPossible := rules.Conflict() == nil
		for _, e := range o.Select {
			rules.require(e)
		}
		if conflict := rules.Conflict(); wasPossible && conflict != nil {
			return p, &Contradiction{TheSelect, conflict}
		}
	}
	placed.setNodeRules(rules)

	taints := o.Tolerate
	if stance.WantsPool() || welcomes && (stance == Avoid || stance == Keep) {
		taints = slices.Concat(o.Pool.taints, taints)
	}
	if o.Narrow {
		taints = slices.Concat(taints, placed.narrow(o.Needs()))
	}
	for _, taint := range taints {
		placed.tolerate(taint)
	}
	if o.Soften {
		placed.soften()
	}
	return placed, nil
}
