// Package diagnose puts what package check has found into words. It plays nothing out, and tries no fix.
package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
)

// A Report is what there is to say of a whole run.
type Report struct {
	Findings  []finding.Finding
	Entries   []finding.Finding // the same for people: findings with one cause and one remedy are one entry
	Unchecked []Unchecked
	Summary   string // what was checked and what was not, in one line
}

// ReportOf words some problems, the causes first.
func ReportOf(problems []problem.Problem) Report {
	isCause := func(p problem.Problem) bool { return p.IsCause }
	problems = slices.Concat(lists.Keep(problems, isCause), slices.DeleteFunc(slices.Clone(problems), isCause))
	return Report{Findings: problem.FindingsOf(problems), Entries: problem.FindingsOf(problem.Merge(problems))}
}

// A review is the results of all the destinations of a run.
type review struct {
	results []*check.Result
	reach   Reach
	Plan    *plan.Plan     // of the first destination that has workloads
	Bundle  *bundle.Bundle // the union of their bundles, for what is counted and said once

	namesReleases  bool // that were not rendered, as well as counting them
	takesNoCluster bool // the command has no --nodes to suggest
}

func newReview(results []*check.Result) *review {
	r := &review{results: results, Plan: results[0].Plan, Bundle: &bundle.Bundle{OnlyChecked: results[0].Bundle.OnlyChecked}}
	if i := slices.IndexFunc(results, func(result *check.Result) bool { return len(result.Bundle.Moves) > 0 }); i >= 0 {
		r.Plan = results[i].Plan
	}
	for _, result := range results {
		r.Bundle.Add(result.Bundle.Result)
		r.Bundle.PassedOver = append(r.Bundle.PassedOver, result.Bundle.PassedOver...)
		if len(result.Clusters) > 0 {
			r.Bundle.Workloads = append(r.Bundle.Workloads, result.Bundle.Workloads...)
		}
	}
	return r
}

// Review words the problems of each workload in the order of the input, then the problems of the whole, and then any others.
func Review(results []*check.Result, others ...problem.Problem) Report {
	return ReviewRepository(results, Reach{}, others...)
}

// ReviewRepository is Review for a run that has built and rendered its bundles.
func ReviewRepository(results []*check.Result, reach Reach, others ...problem.Problem) Report {
	r := newReview(results)
	r.reach = reach
	problems, unchecked := r.problems(others)
	report := ReportOf(problems)
	report.Unchecked = unchecked
	report.Summary = r.summary(unchecked)
	return report
}

func (r *review) problems(others []problem.Problem) ([]problem.Problem, []Unchecked) {
	var moves []check.Move
	for _, result := range r.results {
		moves = append(moves, result.Moves...)
	}
	unchecked := r.unchecked()
	return slices.Concat(
		slices.Concat(lists.Map(moves, problemsOfMove)...),
		orphanedEntries(r), leftUnread(r), outOfReach(r), admitted(moves),
		ofSettings(r, unmatched), noWorkload(r), ofSettings(r, ignoredSettings), withoutCluster(r), remediesFor(unchecked), passedOver(r),
		others,
	), unchecked
}

// problemsOfMove is the list of all that can be said of one workload of a bundle.
func problemsOfMove(m check.Move) []problem.Problem {
	return slices.Concat(
		leftAlone(m), recordConflict(m), keptByApply(m), edited(m), keptApart(m), expiring(m),
		changed(m), released(m), loosened(m), hostBound(m), narrowed(m), problemsOfPods(m.Pods), wrongOS(m), suspect(m),
	)
}

// stanceSetting names the setting that gave the workload its stance.
func stanceSetting(m check.Move) string {
	if m.Decision.RulePlaces {
		return "`place` in its rule"
	}
	return "`" + string(m.Class) + "`"
}

// NotBuilt returns the problem of something in a repository that was not built or rendered.
func NotBuilt(accepted []string, file string, line int, what, remedy string) problem.Problem {
	p := problem.General(finding.OutOfReach, finding.Warning, accepted, "Not built, and so not checked:", remedy).At(file, line).On(what, 1)
	p.Items = []string{fmt.Sprintf("%s (%s:%d)", what, file, line)}
	return p
}

// NotRendered returns the reason why a release was not rendered.
func NotRendered(file string, line int, what, remedy string) problem.Problem {
	return problem.General(finding.Unchecked, finding.Info, nil, fmt.Sprintf("Not rendered: %s (%s:%d).", what, file, line), remedy).At(file, line).On(what, 1)
}
