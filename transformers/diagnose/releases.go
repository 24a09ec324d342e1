package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A RepositoryOutcome is what has become of the releases of a repository.
type RepositoryOutcome struct {
	Releases       []ReleaseOutcome
	HandEdits      []HandEdit
	NotBuilt       []Problem
	PlainWorkloads int  // beside the releases
	IsWritten      bool // the run writes its edits, and does not only show them
}

// A ReleaseOutcome is what has become of one release of a repository.
type ReleaseOutcome struct {
	File     string
	Line     int
	Bundle   string     // empty if the run has one
	Settings plan.Match // for the release's own object

	ChartOutcome       // with no Answer if the release was skipped or not reached
	Patches            []patch.Problem
	NotReached, Remedy string
}

// bundle returns the release's workloads, and gives all that is said of them the release's place and what it accepts.
func (o ReleaseOutcome) bundle() *bundle.Bundle {
	locate := func(s *rewrite.Subject) {
		s.Input = o.File
		s.Line = o.Line
		s.Bundle = o.Bundle
		s.Accept = slices.Concat(s.Accept, o.Settings.Accept)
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

// located names the release in the problems that are about no workload.
func (o ReleaseOutcome) located(problems []Problem) []Problem {
	return each(problems, func(p Problem) Problem {
		if len(p.Subjects) > 0 {
			return p
		}
		p.Cause = fmt.Sprintf("%s:%d: %s", o.File, o.Line, p.Cause)
		return p.at(o.File, o.Line)
	})
}

// notReached returns a problem for each release that was not reached. A release that several bundles have is named once.
func notReached(outcomes []ReleaseOutcome, code Code, severity Severity, start string) []Problem {
	var problems []Problem
	for _, o := range outcomes {
		problem := General(code, severity, o.Settings.Accept, fmt.Sprintf("%s: %s (%s:%d).", start, o.NotReached, o.File, o.Line), o.Remedy).at(o.File, o.Line)
		isNamed := slices.ContainsFunc(problems, func(other Problem) bool { return other.Cause == problem.Cause })
		if o.NotReached != "" && !o.Settings.Skip && !isNamed {
			problems = append(problems, problem)
		}
	}
	return problems
}

// ReviewReleases judges each release by itself, with the values that were found for it.
func ReviewReleases(p *plan.Plan, outcome RepositoryOutcome) ValuesReport {
	var (
		parts   []Part
		untried []Problem
	)
	problems := notReached(outcome.Releases, OutOfReach, Warning, "Not placed")
	for _, o := range outcome.Releases {
		if o.Answer != nil && o.NotReached == "" {
			parts = append(parts, Part{p, o.bundle()})
			problems = append(problems, o.located(slices.Concat(o.problems(o.Settings.Accept), PatchProblems(o.Patches)))...)
			untried = append(untried, o.located(o.untried())...)
		}
	}
	hasNoRelease := General(Unmatched, Warning, p.Accept, "The input has no Helm release.", "For plain manifests, use `set-placement --in-place`.")
	if len(outcome.Releases) == 0 {
		problems = append(problems, hasNoRelease)
	}
	problems = slices.Concat(problems, editedByHand(p, outcome.HandEdits), outcome.NotBuilt)
	report := Report{Findings: FindingsOf(problems), Entries: FindingsOf(Merge(problems))}
	if len(parts) > 0 {
		parts[0].Bundle.Rules = append(parts[0].Bundle.Rules, rulesForReleases(p, outcome.Releases)...)
		report = ReviewParts(parts, problems...)
	}
	result := newValuesReport(report, outcome.summary(report.Findings), untried)
	result.IsIncomplete = result.IsIncomplete || len(outcome.Releases) == 0 && hasNoRelease.Severity != Info
	return result
}

// rulesForReleases returns the indexes of the rules that skip a release, or accept a code for it.
func rulesForReleases(p *plan.Plan, outcomes []ReleaseOutcome) []int {
	var rules []int
	for _, o := range outcomes {
		for _, i := range o.Settings.Rules {
			if p.Rules[i].Skip || len(p.Rules[i].Accept) > 0 {
				rules = append(rules, i)
			}
		}
	}
	return rules
}

func (r RepositoryOutcome) summary(findings []Finding) string {
	var placed, partly, unreached, pending, skipped int
	for _, o := range r.Releases {
		switch {
		case o.Settings.Skip:
			skipped++
		case o.NotReached != "":
			unreached++
		case o.IsPending && !r.IsWritten:
			pending++
		case o.isWhollyPlaced(findings):
			placed++
		default:
			partly++
		}
	}
	counts := []string{fmt.Sprint(placed, " placed"), fmt.Sprint(partly, " partly placed"), fmt.Sprint(unreached, " not reached")}
	if pending > 0 {
		counts = append(counts, fmt.Sprint(pending, " to be edited"))
	}
	if skipped > 0 {
		counts = append(counts, fmt.Sprint(skipped, " skipped"))
	}
	summary := fmt.Sprintf("Of %s: %s.", counted(len(r.Releases), "release"), strings.Join(counts, ", "))
	if r.PlainWorkloads > 0 {
		summary += fmt.Sprintf(" Not touched: %s, which `set-placement --in-place` places.", counted(r.PlainWorkloads, "plain workload"))
	}
	return summary
}

// isWhollyPlaced reports whether every workload of the release has its place, and a node there.
func (o ReleaseOutcome) isWhollyPlaced(findings []Finding) bool {
	for _, result := range o.Answer.Results {
		if result == nil {
			continue
		}
		isLeft := func(m *rewrite.Move) bool { return m.LeftBecause != nil }
		isOutOfReach := func(g *rewrite.Gap) bool { return !g.Skipped && g.Heir == nil }
		if slices.ContainsFunc(result.Moves, isLeft) || slices.ContainsFunc(result.Gaps, isOutOfReach) {
			return false
		}
	}
	return len(o.Answer.Shortfalls) == 0 && !slices.ContainsFunc(findings, func(f Finding) bool {
		return Code(f.Code) == NoNode && f.Severity != Info && f.File == o.File && f.Line == o.Line
	})
}

// ReviewRestored reports on the profile original. A release that cannot be restored is an error, so no file changes.
func ReviewRestored(p *plan.Plan, outcomes []ReleaseOutcome, edits []HandEdit, isWritten bool) ValuesReport {
	problems := slices.Concat(notReached(outcomes, LeftAlone, Error, "Not restored"), editedByHand(p, edits))
	restored := 0
	for _, o := range outcomes {
		restored += oneIf(o.IsPending)
	}
	summary := ""
	if len(outcomes) > 0 {
		state := "to be restored"
		if isWritten {
			state = "restored"
		}
		summary = fmt.Sprintf("Of %s: %d %s.", counted(len(outcomes), "release"), restored, state)
	}
	return newValuesReport(Report{Findings: FindingsOf(problems), Entries: FindingsOf(problems)}, summary, nil)
}
