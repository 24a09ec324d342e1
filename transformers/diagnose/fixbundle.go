package diagnose

import (
	"cmp"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// findFixes gives a fix to those of each move's problems for which one is found.
func (r *review) findFixes(moves []reviewedMove, problems [][]Problem) {
	if !r.Bundle.CanRepeat() || !slices.ContainsFunc(problems, hasPendingPods) {
		return
	}
	r.search = fixSearch{repeat: r.repeat, runsLeft: runsFor(len(moves))}
	possible := make([][]*Fix, len(moves))
	byName := map[rewrite.Source][]*rewrite.Move{}
	for _, m := range moves {
		byName[kindAndName(m.Move)] = append(byName[kindAndName(m.Move)], m.Move)
	}
	for i, m := range moves {
		r.search.before = append(r.search.before, standingOf(m.results, problems[i]))
		if hasPendingPods(problems[i]) {
			possible[i] = m.possibleFixes(byName)
		}
	}
	for i, fix := range r.search.find(possible) {
		attach(fix, problems[i], r.Plan.Context)
		if fix != nil && fix.Safe {
			r.safe = append(r.safe, attempt{i, fix})
		}
	}
}

func kindAndName(m *rewrite.Move) rewrite.Source {
	return rewrite.Source{Kind: m.Kind, Name: m.Name}
}

func hasPendingPods(problems []Problem) bool {
	return slices.ContainsFunc(problems, Problem.willNotSchedule)
}

func (m reviewedMove) possibleFixes(byName map[rewrite.Source][]*rewrite.Move) []*Fix {
	i := slices.IndexFunc(m.results, func(r result) bool { return len(r.allRejections()) > 0 })
	if i < 0 {
		return nil
	}
	w := stuckWorkload{
		Subject: *cmp.Or(m.TakenFrom, &m.Subject), result: m.results[i], class: m.Class, rejections: m.results[i].allRejections(),
		isOnPool: m.Stance == placement.Require && m.Decision.Pool.Confines(m.To), isSoftened: m.Plan.Soften,
		namesakes: slices.DeleteFunc(slices.Clone(byName[kindAndName(m.Move)]), func(other *rewrite.Move) bool { return other == m.Move }),
	}
	if m.IsLeft() || m.Plan.Mode == plan.Restore || w.Name == "" { // no rule has an effect on it, or on it alone
		return w.possibleCommands()
	}
	return w.possibleFixes(w.possibleCommands())
}

// repeat compiles the settings with the fixes, rewrites the objects that they target, and applies the whole bundle.
func (r *review) repeat(fixes []*Fix) ([]standing, error) {
	addition := additionOf(fixes)
	p, err := r.Plan.With(addition)
	if err != nil {
		return nil, err
	}
	names := map[plan.AddedTarget]bool{}
	for _, rule := range addition.Rules {
		names[plan.AddedTarget{Kind: rule.Target.Kind, Name: rule.Target.Name}] = true
	}
	b, err := r.Bundle.Repeat(p, func(m *rewrite.Move) bool {
		return addition.Spread != "" || names[targetOf(kindAndName(m))]
	})
	if err != nil {
		return nil, err
	}
	applied := b.ToApply(bundle.After)
	applied.CountsOnly = true
	clusters := each(p.Clusters(), func(c *cluster.Cluster) *cluster.Cluster { return afterCommands(c, fixes).Settled() })
	repeated := &review{Plan: p, Bundle: b, settled: simulation.Apply(applied, clusters...)}
	return each(repeated.moves(), func(m reviewedMove) standing { return standingOf(m.results, pending(m)) }), nil
}

// SafeFixes returns the settings of as many of the safe fixes as serve all in one run.
func (r Report) SafeFixes() plan.Addition {
	var fixes []*Fix
	for _, review := range r.reviews {
		fixes = append(fixes, fixesOf(review.search.compatible(nil, review.safe))...)
	}
	return additionOf(fixes)
}
