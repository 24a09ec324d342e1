package fix

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A BundleSearch has looked for the fixes of some destinations.
type BundleSearch struct {
	search search
	safe   []attempt // the fixes that were found, and are safe
}

// ForBundles sets the Fix of each workload that has pods which do not run, if it finds a fix. The destinations must have
// one plan. A rule for one of them reaches its namesakes in all the others, so it is tried on them all.
func ForBundles(results []*check.Result) *BundleSearch {
	var moves []*check.Move
	largest := 0
	for _, r := range results {
		largest = max(largest, len(r.Moves))
		for i := range r.Moves {
			moves = append(moves, &r.Moves[i])
		}
	}
	b := &BundleSearch{}
	canRepeat := slices.ContainsFunc(results, func(r *check.Result) bool { return r.Bundle.CanRepeat() })
	if !canRepeat || !slices.ContainsFunc(moves, func(m *check.Move) bool { return m.Pods.StopsPods() }) {
		return b
	}
	byName := map[finding.AddedTarget][]*rewrite.Move{}
	for _, m := range moves {
		byName[kindAndName(m.Move)] = append(byName[kindAndName(m.Move)], m.Move)
	}
	b.search = search{
		before:   lists.Map(moves, func(m *check.Move) score { return scoreOf(m.Pods) }),
		repeat:   func(guesses []*guess) ([]score, error) { return repeatBundles(results, guesses, byName) },
		runsLeft: runsFor(largest),
	}
	guesses := lists.Map(moves, func(m *check.Move) []*guess { return guessesFor(m, byName[kindAndName(m.Move)]) })
	all := b.search.find(guesses)
	if len(check.RealClusters(results)) == 1 {
		isRetired := func(string) bool { return false }
		b.search.findNodes(all, lists.Map(moves, func(m *check.Move) shortage { return shortageOf(m.Pods, isRetired) }))
	}
	for i, found := range all {
		moves[i].Pods.Fix = found.offered(results[0].Destination)
		if found != nil && found.Safe {
			b.safe = append(b.safe, attempt{i, found})
		}
	}
	return b
}

// Safe returns the settings of as many of the safe fixes as serve all in one run.
func (b *BundleSearch) Safe() finding.Addition {
	return settingsOf(guessesOf(b.search.compatible(nil, b.safe)))
}

func kindAndName(m *rewrite.Move) finding.AddedTarget {
	return targetOf(rewrite.Source{Kind: m.Kind, Name: m.Name})
}

// guessesFor takes all the workloads that have the kind and name of the move's.
func guessesFor(m *check.Move, sameName []*rewrite.Move) []*guess {
	if !m.Pods.StopsPods() {
		return nil
	}
	for _, on := range m.Pods.On {
		rejections := on.AllRejections()
		if len(rejections) == 0 && on.Blockage == nil && on.Absence == nil {
			continue
		}
		w := stuckWorkload{
			Subject: m.Subject, OnCluster: on, class: m.Class, rejections: rejections,
			isOnPool: m.Stance == placement.Require && m.Decision.Pool.Confines(m.To), isSoftened: m.Plan.Soften,
			namesakes: lists.Keep(sameName, func(other *rewrite.Move) bool { return other != m.Move }),
		}
		if m.TakenFrom != nil {
			w.Subject = *m.TakenFrom
		}
		if m.IsLeft() || m.Plan.Mode == plan.Restore || w.Name == "" { // no rule has an effect on it, or on it alone
			return w.commandGuesses()
		}
		return w.guesses(w.commandGuesses())
	}
	return nil
}

// repeatBundles compiles the settings with the guesses, rewrites the objects that they target, and applies each bundle that
// this or a command may change.
func repeatBundles(results []*check.Result, guesses []*guess, byName map[finding.AddedTarget][]*rewrite.Move) ([]score, error) {
	addition := settingsOf(guesses)
	p, err := results[0].Plan.With(addition)
	if err != nil {
		return nil, err
	}
	names := map[finding.AddedTarget]bool{}
	for _, rule := range addition.Rules {
		names[finding.AddedTarget{Kind: rule.Target.Kind, Name: rule.Target.Name}] = true
	}
	isTarget := func(m *rewrite.Move) bool { return addition.Spread != "" || names[kindAndName(m)] }
	scores, err := parallel.Try(results, func(r *check.Result) (_ []score, err error) {
		d := r.Destination
		original := d.Bundle.Moves
		d.Plan = p
		d.Clusters = lists.Map(d.Clusters, func(c *cluster.Cluster) *cluster.Cluster { return beforeApply(c, guesses) })
		if slices.ContainsFunc(d.Bundle.Moves, isTarget) || !slices.Equal(d.Clusters, r.Clusters) {
			if d.Bundle, err = d.Bundle.Repeat(p, isTarget); err != nil {
				return nil, err
			}
			r = check.Recount(d)
		}
		scores := make([]score, len(r.Moves))
		for i, m := range r.Moves {
			scores[i] = scoreOf(m.Pods)
			if m.Workload.Spec.Plugin != nil {
				others := lists.Keep(byName[kindAndName(m.Move)], func(other *rewrite.Move) bool { return other != original[i] })
				scores[i].pluginGuess = pluginGuessOf(guessesFor(&m, others))
			}
		}
		return scores, nil
	})
	return slices.Concat(scores...), err
}

// beforeApply is afterCommands, with the cluster's Pending pods on the new nodes: they get there before the bundle is applied.
func beforeApply(c *cluster.Cluster, guesses []*guess) *cluster.Cluster {
	c = afterCommands(c, guesses)
	if slices.ContainsFunc(guesses, func(g *guess) bool { return g.Nodes != nil }) {
		return simulation.WithPendingPodsTried(c)
	}
	return c
}
