package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
)

// A ReleaseOutcome is what has become of one release of a repository.
type ReleaseOutcome struct {
	File   string
	Line   int
	Bundle string // empty if the run has one

	Answer             *values.Answer // nil if it was not reached
	Patches            []patch.Problem
	NotReached, Remedy string
}

// bundle returns the release's workloads, and gives all that is said of them the release's place.
func (o ReleaseOutcome) bundle() *bundle.Bundle {
	locate := func(s *rewrite.Subject) {
		s.Input = o.File
		s.Line = o.Line
		s.Bundle = o.Bundle
	}
	b := bundle.New(bundle.Input{File: o.File, Results: o.Answer.Results})
	for _, m := range b.Moves {
		locate(&m.Subject)
	}
	for _, g := range b.Gaps {
		locate(&g.Subject)
	}
	for i := range o.Answer.Shortfalls {
		locate(&o.Answer.Shortfalls[i].Subject)
	}
	for i := range o.Patches {
		locate(&o.Patches[i].Subject)
	}
	return b
}

// ReviewReleases judges each release by itself, with the values that were found for it.
func ReviewReleases(p *plan.Plan, outcomes []ReleaseOutcome, more ...Problem) Report {
	var (
		parts    []Part
		problems []Problem
	)
	partly := 0
	for _, o := range outcomes {
		if o.Answer == nil {
			problem := General(OutOfReach, Warning, p.Accept, fmt.Sprintf("Not placed: %s (%s:%d).", o.NotReached, o.File, o.Line), o.Remedy).at(o.File, o.Line)
			if !slices.ContainsFunc(problems, func(other Problem) bool { return other.Cause == problem.Cause }) { // as in another bundle
				problems = append(problems, problem)
			}
			continue
		}
		partly += oneIf(len(o.Answer.Shortfalls) > 0)
		b := o.bundle()
		parts = append(parts, Part{p, b})
		for _, problem := range slices.Concat(problemsOfAnswer(p, o.Answer), PatchProblems(o.Patches)) {
			if len(problem.Subjects) == 0 {
				problem.Cause = fmt.Sprintf("%s:%d: %s", o.File, o.Line, problem.Cause)
				problem = problem.at(o.File, o.Line)
			}
			problems = append(problems, problem)
		}
	}
	summary := fmt.Sprintf("Of %s: %d placed, %d partly placed, %d not reached.",
		counted(len(outcomes), "release"), len(parts)-partly, partly, len(outcomes)-len(parts))
	if len(outcomes) == 0 {
		problems = append(problems, General(Unmatched, Warning, p.Accept, "The input has no Helm release.", "For plain manifests, use `set-placement --in-place`."))
	}
	problems = slices.Concat(problems, more)
	report := Report{Findings: FindingsOf(problems), Entries: FindingsOf(Merge(problems))}
	if len(parts) > 0 {
		report = ReviewParts(parts, problems...)
	}
	report.Summary = summary
	return report
}
