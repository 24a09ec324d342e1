// Package editreport words what place, values and patches have done to a repository, a chart or a file.
package editreport

import (
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/patch"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// A RepositoryOutcome is what has become of the sources of a repository.
type RepositoryOutcome struct {
	Destinations []DestinationOutcome
	HandEdits    []HandEdit
	NotBuilt     []problem.Problem
	Untouched    int      // the plain workloads that the run is not for
	UntouchedIn  []string // the names of their destinations
	IsWritten    bool     // the run writes its edits, and does not only show them
}

// A DestinationOutcome is what has become of the sources of one destination.
type DestinationOutcome struct {
	Name     string
	Sources  []SourceOutcome
	Gaps     []*rewrite.Gap // of its manifests
	NotBuilt int
}

func (r RepositoryOutcome) sources() []SourceOutcome {
	return slices.Concat(lists.Map(r.Destinations, func(d DestinationOutcome) []SourceOutcome { return d.Sources })...)
}

// A SourceOutcome is what has become of one release or manifest of a repository.
type SourceOutcome struct {
	File     string
	Line     int
	Settings plan.Match // for the source's own object

	IsRelease bool
	Manifest  *rewrite.Result // nil for a release

	ChartOutcome       // with no Answer if the release was skipped or not reached
	Patches            []patch.Problem
	NotReached, Remedy string
	KeepsMark          bool // under the profile original, since it is skipped
}

// located names the release in the problems that are about no workload.
func (o SourceOutcome) located(problems []problem.Problem) []problem.Problem {
	return lists.Map(problems, func(p problem.Problem) problem.Problem {
		if len(p.Subjects) > 0 {
			return p
		}
		p.Cause = fmt.Sprintf("%s:%d: %s", o.File, o.Line, p.Cause)
		return p.At(o.File, o.Line)
	})
}

// notReached returns a problem for each source that was not reached. A source that several bundles have is named once.
func notReached(outcomes []SourceOutcome, code finding.Code, severity finding.Severity, start string) []problem.Problem {
	var problems []problem.Problem
	isNamed := map[string]bool{}
	for _, o := range outcomes {
		cause := fmt.Sprintf("%s: %s (%s:%d).", start, o.NotReached, o.File, o.Line)
		if o.NotReached != "" && !o.Settings.Skip && !isNamed[cause] {
			isNamed[cause] = true
			problems = append(problems, problem.General(code, severity, o.Settings.Accept, cause, o.Remedy).At(o.File, o.Line))
		}
	}
	return problems
}

// review takes a result for each bundle that was judged.
func (r RepositoryOutcome) review(p *plan.Plan, results []*check.Result, others ...problem.Problem) ValuesReport {
	var untried []problem.Problem
	problems := notReached(r.sources(), finding.OutOfReach, finding.Warning, "Not placed")
	for _, o := range r.sources() {
		if o.Answer != nil {
			problems = append(problems, o.located(slices.Concat(o.problems(o.Settings.Accept), PatchProblems(o.Patches)))...)
			untried = append(untried, o.located(o.untried())...)
		}
	}
	problems = slices.Concat(problems, others, editedByHand(p, r.HandEdits), r.NotBuilt)
	hasWorkloads := func(r *check.Result) bool { return len(r.Bundle.Moves)+len(r.Bundle.Gaps) > 0 }
	if len(results) == 0 || len(problems) > 0 && !slices.ContainsFunc(results, hasWorkloads) { // the problems say why there is none
		return newValuesReport(diagnose.ReportOf(problems), "", untried)
	}
	return newValuesReport(diagnose.Review(results, problems...), "", untried)
}

// ReviewReleases takes a result for each release that has an answer.
func ReviewReleases(p *plan.Plan, results []*check.Result, outcome RepositoryOutcome) ValuesReport {
	var problems []problem.Problem
	releases := lists.Keep(outcome.sources(), func(o SourceOutcome) bool { return o.IsRelease })
	if len(releases) == 0 && len(outcome.NotBuilt) == 0 {
		problems = append(problems, problem.General(finding.Unmatched, finding.Warning, p.Accept, "The input has no Helm release.",
			"For plain manifests, use `set-placement place`."))
	}
	report := outcome.review(p, results, problems...)
	report.Summary = outcome.summaryOf(releases, report.Findings)
	report.IsIncomplete = report.IsIncomplete || len(problems) > 0 && problems[0].Severity != finding.Info
	return report
}

func (r RepositoryOutcome) summaryOf(releases []SourceOutcome, findings []finding.Finding) string {
	var placed, partly, unreached, pending, skipped int
	for _, o := range releases {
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
	summary := fmt.Sprintf("Of %s: %s.", english.Counted(len(releases), "release"), strings.Join(counts, ", "))
	if r.Untouched > 0 {
		summary += fmt.Sprintf(" Not touched: %s, which `set-placement place` places.", english.Counted(r.Untouched, "plain workload"))
	}
	return summary
}

// isWhollyPlaced reports whether every workload of the release has its place, and a node there.
func (o SourceOutcome) isWhollyPlaced(findings []finding.Finding) bool {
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

// A RestoredOutcome is what the profile original has done to a repository.
type RestoredOutcome struct {
	Sources      []SourceOutcome
	HandEdits    []HandEdit
	Files        int  // that change
	OnlyReleases bool // the run is for no manifest
	IsWritten    bool
}

// ReviewRestored reports on the profile original. A source that cannot be restored is an error, so no file changes.
func ReviewRestored(p *plan.Plan, r RestoredOutcome) ValuesReport {
	problems := slices.Concat(notReached(r.Sources, finding.LeftAlone, finding.Error, "Not restored"), editedByHand(p, r.HandEdits))
	for _, o := range lists.Keep(r.Sources, func(o SourceOutcome) bool { return o.KeepsMark }) {
		what := "manifest"
		if o.IsRelease {
			what = "release"
		}
		cause := fmt.Sprintf("Not restored: the %s at %s:%d, which is skipped.", what, o.File, o.Line)
		skipped := problem.General(finding.LeftAlone, finding.Warning, o.Settings.Accept, cause, "Remove its `skip` first.")
		problems = append(problems, skipped.At(o.File, o.Line))
	}
	return newValuesReport(diagnose.ReportOf(problems), r.summary(), nil)
}

func (r RestoredOutcome) summary() string {
	state := "to be restored"
	if r.IsWritten {
		state = "restored"
	}
	releases := lists.Keep(r.Sources, func(o SourceOutcome) bool { return o.IsRelease })
	switch {
	case !r.OnlyReleases:
		return fmt.Sprintf("%s %s.", english.Counted(r.Files, "file"), state)
	case len(releases) == 0:
		return ""
	}
	restored := lists.Count(releases, func(o SourceOutcome) bool { return o.IsPending })
	return fmt.Sprintf("Of %s: %d %s.", english.Counted(len(releases), "release"), restored, state)
}
