package rewrite

import (
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// A course is where a placement goes, or why it stays.
type course struct {
	to        placement.Placement
	decision  plan.Decision
	stance    placement.Stance
	hindrance *Hindrance
	fixed     bool // its operator's anti-affinity stays, although the settings would change it
}

// A navigator finds the course of one workload.
type navigator struct {
	*Stage
	brief    plan.Brief
	workload workload.Workload
	nodeName string
	runtime  string
	noOwner  bool // it may take its placement from an object that is not in the bundle
}

// course returns the one for a placement. The profile none never starts from the record, and a rule can change the class
// that the next one sees, so there it does at once what further runs would.
func (n navigator) course(from placement.Placement) course {
	const rounds = 4
	c := n.step(from)
	for round := 0; n.Plan.Mode == plan.Extend && c.hindrance == nil && round < rounds; round++ {
		next := n.step(c.to).to
		if next.Equal(c.to) {
			break
		}
		c.to = next
	}
	return c
}

func (n navigator) step(from placement.Placement) course {
	relabelled, contradiction := n.brief.Relabel(from)
	class := relabelled.Class(n.workload.Daemon)
	c := course{to: from, decision: n.brief.Decide(class)}
	pool := c.decision.Pool
	c.stance = pool.Resolve(c.decision.Stance, class)
	if !pool.Exists() && (c.stance == placement.Require || c.stance == placement.Prefer) {
		c.hindrance = &Hindrance{NoPool: true}
		return c
	}
	placed := from
	if contradiction == nil {
		placed, contradiction = c.decision.Apply(relabelled)
	}
	placed, c.fixed = n.workload.WithFixedRules(from, n.workload.Adapted(from, placed, pool))
	switch {
	case n.nodeName != "" && (n.Plan.Mode == plan.Respell || !placed.Equal(from)):
		c.hindrance = &Hindrance{NodeName: n.nodeName}
	case contradiction != nil:
		c.hindrance = &Hindrance{Contradiction: contradiction}
	case n.workload.Leave != "" && !placed.Equal(from):
		c.hindrance = &Hindrance{Row: n.workload.Leave}
	case n.noOwner && !placed.Equal(from):
		c.hindrance = &Hindrance{NoOwner: true}
	default:
		c.hindrance = n.runtimeConflict(from, placed)
	}
	if c.hindrance == nil {
		c.to = placed
	}
	return c
}

func (n navigator) runtimeConflict(from, to placement.Placement) *Hindrance {
	if n.runtime == "" {
		return nil
	}
	selector := n.runtimeSelector(n.runtime)
	if conflict := to.NodeRules().ConflictWith(selector); conflict != nil && to.NodeRules().Conflict() == nil && from.NodeRules().ConflictWith(selector) == nil {
		return &Hindrance{Runtime: conflict}
	}
	return nil
}
