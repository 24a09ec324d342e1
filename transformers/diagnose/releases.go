package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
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
	Settings plan.Match // for the release's own object

	ChartOutcome       // with no Answer if the release was skipped or not reached
	Patches            []patch.Problem
	NotReached, Remedy string
	KeepsMark          bool // under the profile original, since it is skipped
}

// located names the release in the problems that are about no workload.
func (o ReleaseOutcome) located(problems []Problem) []Problem {
	return lists.Map(problems, func(p Problem) Problem {
		if len(p.Subjects) > 0 {
			return p
		}
		p.Cause = fmt.Sprintf("%s:%d: %s", o.File, o.Line, p.Cause)
		return p.at(o.File, o.Line)
	})
}

// notReached returns a problem for each release that was not reached. A release that several bundles have is named once.
func notReached(outcomes []ReleaseOutcome, code finding.Code, severity finding.Severity, start string) []Problem {
	var problems []Problem
	for _, o := range outcomes {
		problem := general(code, severity, o.Settings.Accept, fmt.Sprintf("%s: %s (%s:%d).", start, o.NotReached, o.File, o.Line), o.Remedy).at(o.File, o.Line)
		isNamed := slices.ContainsFunc(problems, func(other Problem) bool { return other.Cause == problem.Cause })
		if o.NotReached != "" && !o.Settings.Skip && !isNamed {
			problems = append(problems, problem)
		}
	}
	return problems
}

// ReviewReleases takes a result for each release that has an answer.
func ReviewReleases(p *plan.Plan, results []*check.Result, outcome RepositoryOutcome) ValuesReport {
	var untried []Problem
	problems := notReached(outcome.Releases, finding.OutOfReach, finding.Warning, "Not placed")
	for _, o := range outcome.Releases {
		if o.Answer != nil {
			problems = append(problems, o.located(slices.Concat(o.problems(o.Settings.Accept), PatchProblems(o.Patches)))...)
			untried = append(untried, o.located(o.untried())...)
		}
	}
	hasNoRelease := general(finding.Unmatched, finding.Warning, p.Accept, "The input has no Helm release.",
		"For plain manifests, use `set-placement --in-place`.")
	if len(outcome.Releases) == 0 {
		problems = append(problems, hasNoRelease)
	}
	problems = slices.Concat(problems, editedByHand(p, outcome.HandEdits), outcome.NotBuilt)
	report := reportOf(problems)
	if len(results) > 0 {
		report = Review(results, problems...)
	}
	result := newValuesReport(report, outcome.summary(report.Findings), untried)
	result.IsIncomplete = result.IsIncomplete || len(outcome.Releases) == 0 && hasNoRelease.Severity != finding.Info
	return result
}

func (r RepositoryOutcome) summary(findings []finding.Finding) string {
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
	summary := fmt.Sprintf("Of %s: %s.", english.Counted(len(r.Releases), "release"), strings.Join(counts, ", "))
	if r.PlainWorkloads > 0 {
		summary += fmt.Sprintf(" Not touched: %s, which `set-placement --in-place` places.", english.Counted(r.PlainWorkloads, "plain workload"))
	}
	return summary
}

// isWhollyPlaced reports whether every workload of the release has its place, and a node there.
func (o ReleaseOutcome) isWhollyPlaced(findings []finding.Finding) bool {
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
	return len(o.Answer.Shortfalls) == 0 && !slices.ContainsFunc(findings, func(f finding.Finding) bool {
		return f.Code == finding.NoNode && f.Severity != finding.Info && f.File == o.File && f.Line == o.Line
	})
}

// ReviewRestored reports on the profile original. A release that cannot be restored is an error, so no file changes.
func ReviewRestored(p *plan.Plan, outcomes []ReleaseOutcome, edits []HandEdit, isWritten bool) ValuesReport {
	problems := slices.Concat(notReached(outcomes, finding.LeftAlone, finding.Error, "Not restored"), editedByHand(p, edits))
	for _, o := range lists.Keep(outcomes, func(o ReleaseOutcome) bool { return o.KeepsMark }) {
		cause := fmt.Sprintf("Not restored: the release at %s:%d, which is skipped.", o.File, o.Line)
		problems = append(problems, general(finding.LeftAlone, finding.Warning, o.Settings.Accept, cause, "Remove its `skip` first.").at(o.File, o.Line))
	}
	restored := lists.Count(outcomes, func(o ReleaseOutcome) bool { return o.IsPending })
	summary := ""
	if len(outcomes) > 0 {
		state := "to be restored"
		if isWritten {
			state = "restored"
		}
		summary = fmt.Sprintf("Of %s: %d %s.", english.Counted(len(outcomes), "release"), restored, state)
	}
	return newValuesReport(reportOf(problems), summary, nil)
}
