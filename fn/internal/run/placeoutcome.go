package run

import (
	"slices"

	"placement.fn/set-placement/fn/internal/edit"
	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/editreport"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
)

// This file gathers what has become of the sources of a repository.

// outcome also returns the bundles to judge: each release that has values, and the manifests of each destination.
func (e *repositoryEdit) outcome(manifests map[*gitops.Destination]*bundle.Bundle) (editreport.RepositoryOutcome, []check.Destination) {
	outcome := editreport.RepositoryOutcome{NotBuilt: e.all.notBuilt(), IsWritten: e.isWritten}
	var toJudge []check.Destination
	sources := e.sourcesByDestination()
	rules := map[*plan.Plan][]int{}
	for _, a := range e.all {
		own := sources[a.Destination]
		if e.scope == edit.Releases || !a.isMatched {
			count := plainWorkloads(a, own)
			outcome.Untouched += count
			if count > 0 {
				outcome.UntouchedIn = append(outcome.UntouchedIn, a.Name)
			}
		}
		if !a.isMatched && !a.DeploysFolders {
			continue
		}
		d, bundles := e.outcomeOf(a, own, manifests[a.Destination])
		outcome.Destinations = append(outcome.Destinations, d)
		toJudge = append(toJudge, lists.Map(bundles, a.settings.With)...)
		rules[a.settings.Plan] = append(rules[a.settings.Plan], rulesForSources(a.settings.Plan, d.Sources)...)
	}
	for _, d := range toJudge {
		d.Bundle.Rules = append(d.Bundle.Rules, rules[d.Plan]...)
		delete(rules, d.Plan)
	}
	return outcome, toJudge
}

// outcomeOf takes the bundle of the destination's manifests, or nil.
func (e *repositoryEdit) outcomeOf(a assignment, sources []*source, manifests *bundle.Bundle) (editreport.DestinationOutcome, []*bundle.Bundle) {
	d := editreport.DestinationOutcome{Name: a.Name, NotBuilt: len(lists.Unique(a.Unreached))}
	var bundles []*bundle.Bundle
	for _, s := range sources {
		outcome := s.outcome()
		switch {
		case outcome.Answer != nil:
			rendered := s.bundle(outcome.Answer)
			if s.Release.IsRendered() {
				leaveOutDeployers(rendered, a.Destination)
			}
			bundles = append(bundles, rendered)
		case s.Release == nil && (s.Result == nil || s.Entry != nil && outcome.NotReached == ""):
			continue
		}
		d.Sources = append(append(d.Sources, outcome), notReached(a.settings.Plan, s.Nested)...)
	}
	if e.scope == edit.Everything {
		d.Sources = append(d.Sources, notReached(a.settings.Plan, edit.Unfollowed(a.Destination))...)
	}
	if manifests != nil {
		leaveOutRefused(manifests, sources)
		leaveOutDeployers(manifests, a.Destination)
		d.Gaps = manifests.Gaps
		bundles = append(bundles, manifests)
	}
	return d, bundles
}

// leaveOutDeployers takes the gaps of the deployers' objects from a bundle, since each such object is told of as a source.
func leaveOutDeployers(b *bundle.Bundle, d *gitops.Destination) {
	b.Gaps = slices.DeleteFunc(b.Gaps, func(g *rewrite.Gap) bool { return g.Why == rewrite.Rendered && d.IsDeployersKind(g.Kind) })
}

// rulesForSources returns the indexes of the rules that skip a source, or accept a code for it.
func rulesForSources(p *plan.Plan, outcomes []editreport.SourceOutcome) []int {
	var rules []int
	for _, o := range outcomes {
		rules = append(rules, lists.Keep(o.Settings.Rules, func(i int) bool {
			return p.Rules[i].Skip || len(p.Rules[i].Accept) > 0 || o.Manifest != nil
		})...)
	}
	return rules
}

func (s *source) outcome() editreport.SourceOutcome {
	outcome := editreport.SourceOutcome{File: s.File, Line: s.Line, Settings: s.settings, IsRelease: s.Release != nil, Manifest: s.Result}
	why := s.Refused()
	if s.Wanted == nil && s.Release != nil {
		why = s.Release.Obstacle
	}
	if why != nil {
		outcome.NotReached = why.What
		outcome.Remedy = why.Remedy
		return outcome
	}
	outcome.Answer = s.Answer
	outcome.IsPending = s.IsPending
	outcome.Patches = s.PatchProblems
	if len(s.inflated) > 0 && !s.settings.Skip {
		s.takeInflated(&outcome)
	}
	return outcome
}

// takeInflated has an entry of helmCharts stand for what it renders, which gets patches where the values fall short.
func (s *source) takeInflated(outcome *editreport.SourceOutcome) {
	outcome.Answer = &values.Answer{}
	if s.Answer != nil {
		outcome.Answer.Risks = s.Answer.Risks
	}
	for _, rendered := range lists.Keep(s.inflated, func(rendered *source) bool { return rendered.Refused() == nil }) {
		outcome.Answer.Results = append(outcome.Answer.Results, rendered.Result)
		outcome.IsPending = outcome.IsPending || rendered.IsPending
	}
}

func notReached(p *plan.Plan, all []edit.UnreachedObject) []editreport.SourceOutcome {
	return lists.Map(all, func(u edit.UnreachedObject) editreport.SourceOutcome {
		return editreport.SourceOutcome{File: u.File, Line: u.Line, NotReached: u.What, Remedy: u.Remedy, Settings: settingsFor(p, u.Node), IsRelease: true}
	})
}

// bundle returns a release's workloads. All that is said of the workloads gets the release's place, and what the release accepts.
func (s *source) bundle(answer *values.Answer) *bundle.Bundle {
	locate := func(subject *rewrite.Subject) {
		subject.Input = s.File
		subject.Line = s.Line
		subject.Bundle = s.target.Name
		subject.Accept = slices.Concat(subject.Accept, s.settings.Accept)
	}
	b := bundle.New(bundle.Input{File: s.File, Results: answer.Results})
	for _, m := range b.Moves {
		locate(&m.Subject)
	}
	for _, g := range b.Gaps {
		locate(&g.Subject)
	}
	for i := range answer.Shortfalls {
		locate(&answer.Shortfalls[i].Subject)
	}
	for i := range s.PatchProblems {
		locate(&s.PatchProblems[i].Subject)
	}
	return b
}
