package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/internal/fit"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// An Examination is a bundle, and what each cluster makes of it.
type Examination struct {
	Plan   *plan.Plan
	Bundle *bundle.Bundle

	// Now is for the clusters as they are. Findings overlook passing taints, so they go by settled.
	Now, settled []Hearing
	crowdedNow   map[int]bool // the workloads that are left over while there are such taints
}

// A Hearing is what one cluster makes of each workload alone.
type Hearing struct {
	*fit.Scene
	Judgements []fit.Judgement // as the bundle's Workloads
}

// Hear judges the bundle's workloads on a cluster, each placed as of returns.
func Hear(b *bundle.Bundle, c *cluster.Cluster, of func(*rewrite.Move) placement.Placement) Hearing {
	scene := b.Scene(c, of)
	return Hearing{scene, scene.Alone()}
}

// Examine asks the plan's clusters about the bundle.
func Examine(p *plan.Plan, b *bundle.Bundle) *Examination {
	e := &Examination{Plan: p, Bundle: b, crowdedNow: map[int]bool{}}
	for _, c := range p.Clusters() {
		hearing := Hear(b, c, bundle.After)
		e.Now = append(e.Now, hearing)
		if settled := c.Settled(); settled != c {
			for _, short := range e.together(hearing) {
				e.crowdedNow[short.Candidate] = true
			}
			hearing = Hear(b, settled, bundle.After)
		}
		e.settled = append(e.settled, hearing)
	}
	return e
}

// A patient is one workload, with what the clusters make of it.
type patient struct {
	*Examination
	*rewrite.Move
	rulings []ruling // none if it is not judged
}

type ruling struct {
	*fit.Scene
	*fit.Judgement
}

// patients leaves a workload that was not written for the samples unjudged by them.
func (e *Examination) patients() []patient {
	var patients []patient
	judged := 0
	for _, m := range e.Bundle.Moves {
		p := patient{Examination: e, Move: m}
		if !m.Opaque {
			for _, h := range e.settled {
				if !m.IsLeft() || !h.Cluster.IsSample {
					p.rulings = append(p.rulings, ruling{h.Scene, &h.Judgements[judged]})
				}
			}
			judged++
		}
		patients = append(patients, p)
	}
	return patients
}

// accessOf returns the one that the workload would have with another placement.
func (r ruling) accessOf(m *rewrite.Move, p placement.Placement) *fit.Access {
	template := m.Template
	template.Placement = p
	return r.AccessOf(&template)
}

// Problems returns those of each workload in the order of the input, and then those of the whole.
func (e *Examination) Problems() []Problem {
	var problems []Problem
	patients := e.patients()
	for _, p := range patients {
		for _, find := range []func(patient) []Problem{
			leftAlone, recordConflict, keptByApply, edited, keptApart, expiring, changed, released, hostBound, narrowed, noNode, tooFewNodes, rolloutBlocked, wrongOS,
		} {
			problems = append(problems, find(p)...)
		}
	}
	return slices.Concat(problems, crowded(e), orphanedEntries(e), leftUnread(e), outOfReach(e), admitted(patients), unmatched(e), unchecked(e), passedOver(e))
}

func (e *Examination) isReal() bool {
	return e.Plan.Real != nil
}

// stanceSetting names the setting that gave the workload its stance.
func (p patient) stanceSetting() string {
	if p.Decision.RulePlaces {
		return "place in its rule"
	}
	return string(p.Class)
}

// moves reports whether the workload's placement was changed, as against put back.
func (p patient) moves() bool {
	return p.Changes && p.Plan.Mode != plan.Restore
}
