package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A review is a bundle, and what becomes of it on each of the plan's clusters.
type review struct {
	Plan   *plan.Plan
	Bundle *bundle.Bundle

	now     []*simulation.Outcome // on the clusters as they are
	settled []*simulation.Outcome // once their temporary taints are gone, which is what findings go by

	// Of a review that stands for several:
	bundles  int // that have workloads
	unjudged int // workloads, whose bundles have no cluster

	search fixSearch
	safe   []attempt // the fixes that were found, and are safe
}

func newReview(p *plan.Plan, b *bundle.Bundle) *review {
	r := &review{Plan: p, Bundle: b}
	applied, clusters := b.ToApply(bundle.After), p.Clusters()
	settled := each(clusters, (*cluster.Cluster).Settled)
	r.settled = simulation.Apply(applied, settled...)
	r.now = r.settled
	if !slices.Equal(settled, clusters) {
		applied.CountsOnly = true
		r.now = simulation.Apply(applied, clusters...)
	}
	return r
}

// A reviewedMove is one workload of the bundle, with what becomes of it.
type reviewedMove struct {
	*review
	*rewrite.Move
	results []result // one for each cluster that it is judged on
}

// A result is what becomes of one workload on one cluster.
type result struct {
	*simulation.Outcome
	*simulation.Result
}

// amongOthers counts the workload's pods when all the workloads come.
func (r result) amongOthers() simulation.Count {
	if r.Crowded != nil {
		return *r.Crowded
	}
	return r.Count
}

// moves returns all of the bundle's. One that was not written for the samples is not judged on them.
func (r *review) moves() []reviewedMove {
	moves := make([]reviewedMove, len(r.Bundle.Moves))
	next := 0 // in the bundle's Workloads, which are in the order of its Moves
	for i, m := range r.Bundle.Moves {
		moves[i] = reviewedMove{review: r, Move: m}
		if next == len(r.Bundle.Workloads) || r.Bundle.Workloads[next] != m {
			continue
		}
		for _, outcome := range r.settled {
			if !m.IsLeft() || !outcome.Cluster.IsSample {
				moves[i].results = append(moves[i].results, result{outcome, &outcome.Results[next]})
			}
		}
		next++
	}
	return moves
}

// problemsOf returns those of each workload, in the order of the input.
func (r *review) problemsOf(moves []reviewedMove) []Problem {
	var problems []Problem
	ofPods := each(moves, pending)
	r.findFixes(moves, ofPods)
	for i, m := range moves {
		problems = append(problems, slices.Concat(
			leftAlone(m), recordConflict(m), keptByApply(m), edited(m), keptApart(m), expiring(m),
			changed(m), released(m), loosened(m), hostBound(m), narrowed(m), ofPods[i], wrongOS(m), suspect(m),
		)...)
	}
	return problems
}

// problemsOfAll returns those that are not of one workload.
func (r *review) problemsOfAll(moves []reviewedMove) []Problem {
	return slices.Concat(orphanedEntries(r), leftUnread(r), outOfReach(r), admitted(moves), unmatched(r), ignored(r.Plan),
		unchecked(r.omissions()), passedOver(r))
}

// pending returns the problems of the workload's pods.
func pending(m reviewedMove) []Problem {
	if len(m.results) == 0 {
		return nil
	}
	return judgedWorkload{
		Subject: m.Subject, results: m.results, isAgent: m.Class == placement.Agents,
		isConfined: m.Decision.Pool.Confines(m.To),
	}.problems()
}

func (r *review) isReal() bool {
	return r.Plan.Real != nil
}

// matchBefore returns the nodes that admit the workload as its author placed it.
func (m reviewedMove) matchBefore(r result) *scheduler.NodeMatch {
	return r.MatchOf(r.Workload, cluster.Placement(m.From))
}

// stanceSetting names the setting that gave the workload its stance.
func (m reviewedMove) stanceSetting() string {
	if m.Decision.RulePlaces {
		return "`place` in its rule"
	}
	return "`" + string(m.Class) + "`"
}

// isMoved reports whether the workload's placement was changed, as against put back.
func (m reviewedMove) isMoved() bool {
	return m.Changes && m.Plan.Mode != plan.Restore
}
