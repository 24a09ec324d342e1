package rewrite

import (
	"errors"

	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// A destination is what a placement becomes, or why it stays as it is.
type destination struct {
	placement placement.Placement
	decision  plan.Decision
	stance    placement.Stance
	hindrance *Hindrance
	keptApart bool // its operator's anti-affinity stays, although the settings would change it
}

// A decider applies the plan to the placement of one workload.
type decider struct {
	*Stage
	match        plan.Match
	workload     workload.Workload
	nodeName     string
	runtimeClass string
	noOwner      bool // it may take its placement from an object that is not in the bundle
}

// maxRounds is far more than any rules need, if they ever stop changing a placement.
const maxRounds = 100

var errNeverSettles = errors.New("the rules undo each other, so that every run would change the placement again; " +
	"give them a `target` or `classes` that do not overlap")

// decide returns what a placement becomes.
//
// Under the profile none, a second run starts from the first run's output, where the workload may be in another class. So
// that it finds nothing to change, the plan is applied again here until the placement stays the same.
func (d decider) decide(from placement.Placement) (destination, error) {
	to := d.applyOnce(from)
	if d.Plan.Mode != plan.Extend || to.hindrance != nil {
		return to, nil
	}
	for range maxRounds {
		next := d.applyOnce(to.placement).placement
		if next.Equal(to.placement) {
			return to, nil
		}
		to.placement = next
	}
	return destination{}, errNeverSettles
}

func (d decider) applyOnce(from placement.Placement) destination {
	relabelled, contradiction := d.match.Relabel(from)
	class := relabelled.Class(d.workload.Daemon)
	to := destination{placement: from, decision: d.match.Decide(class)}
	pool := to.decision.Pool
	to.stance = pool.Resolve(to.decision.Stance, class)
	if !pool.Exists() && (to.stance == placement.Require || to.stance == placement.Prefer) {
		to.hindrance = &Hindrance{NoPool: true}
		return to
	}
	placed := from
	if contradiction == nil {
		placed, contradiction = to.decision.Apply(relabelled)
	}
	placed = d.workload.Adapted(from, placed, pool)
	placed, to.keptApart = d.workload.WithFixedRules(from, placed)
	to.hindrance = d.hindrance(from, placed, contradiction)
	if to.hindrance == nil {
		to.placement = placed
	}
	return to
}

// hindrance returns why the workload may not go from one placement to the other, or nil.
func (d decider) hindrance(from, to placement.Placement, contradiction *placement.Contradiction) *Hindrance {
	switch {
	case d.nodeName != "" && (d.Plan.Mode == plan.Respell || !to.Equal(from)):
		return &Hindrance{NodeName: d.nodeName}
	case contradiction != nil:
		return &Hindrance{Contradiction: contradiction}
	case d.workload.Leave != "" && !to.Equal(from):
		return &Hindrance{Row: d.workload.Leave}
	case d.noOwner && !to.Equal(from):
		return &Hindrance{NoOwner: true}
	}
	return d.runtimeConflict(from, to)
}

// runtimeConflict returns a hindrance if the new placement contradicts the RuntimeClass, and the old placement did not.
func (d decider) runtimeConflict(from, to placement.Placement) *Hindrance {
	if d.runtimeClass == "" {
		return nil
	}
	selector := d.runtimeSelector(d.runtimeClass)
	conflict := to.NodeRules().ConflictWith(selector)
	if conflict == nil || to.NodeRules().Conflict() != nil || from.NodeRules().ConflictWith(selector) != nil {
		return nil
	}
	return &Hindrance{Runtime: conflict}
}
