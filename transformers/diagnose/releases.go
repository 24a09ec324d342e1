package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/values"
)

// A ReleaseOutcome is what has become of one release of a repository.
type ReleaseOutcome struct {
	File string
	Line int

	Answer             *values.Answer // nil if it was not reached
	NotReached, Remedy string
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
			problem := General(OutOfReach, Warning, p.Accept, fmt.Sprintf("Not placed: %s (%s:%d).", o.NotReached, o.File, o.Line), o.Remedy)
			problem.File, problem.Line = o.File, o.Line
			problems = append(problems, problem)
			continue
		}
		partly += oneIf(len(o.Answer.Shortfalls) > 0)
		b := bundle.New(bundle.Input{File: o.File, Results: o.Answer.Results})
		for _, m := range b.Moves {
			m.Line = o.Line
		}
		for _, g := range b.Gaps {
			g.Line = o.Line
		}
		for i := range o.Answer.Shortfalls {
			subject := &o.Answer.Shortfalls[i].Subject
			subject.Input, subject.Line = o.File, o.Line
		}
		parts = append(parts, Part{p, b})
		problems = append(problems, problemsOfAnswer(p, o.Answer)...)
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
