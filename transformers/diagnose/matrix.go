package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/explain"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// A SampleFailure is a workload of which pods would not run on a sample cluster.
type SampleFailure struct {
	Workload string
	Sample   string
	Code     finding.Code
	Reason   string // a clause
	Accepted bool   // by the user, so that it does not fail the run
}

// IsTotal reports whether the workload has no node, or the API server refuses its pods.
func (f SampleFailure) IsTotal() bool {
	return f.Code == finding.NoNode || f.Code == finding.Refused
}

// A Verdict is how some bundles fare on sample clusters.
type Verdict struct {
	Failures []SampleFailure
	Unjudged []problem.Problem // why workloads were not judged, or that there is none. A problem is info if the user has accepted it
	Warnings []problem.Problem // of the rules that were loosened, and the settings that have no effect

	Unchecked []Unchecked
	Summary   string
}

// ReviewFailures returns a finding for each way in which a workload fails, which names the samples. The other problems follow.
func ReviewFailures(results []*check.Result, others []problem.Problem) Report {
	var problems []problem.Problem
	for _, result := range results {
		for _, m := range result.OnAllClusters() {
			m.Pods.Faults = lists.Keep(m.Pods.Faults, check.Fault.WillNotSchedule)
			for _, p := range problemsOfPods(m.Pods) {
				p.Severity = p.Code.SeverityAfterAccept(p.Severity, m.Accept)
				p.Remedy = "`set-placement check --profile NAME` tries the profile of a distribution."
				problems = append(problems, p)
			}
		}
	}
	return ReportOf(append(problems, others...))
}

// VerdictOf words what becomes of each workload on each sample. It leaves out what is info whatever the user accepts: an
// agent with no node, or a workload with no replicas.
func VerdictOf(results []*check.Result) Verdict {
	r := newReview(results)
	r.takesNoCluster = true
	v := Verdict{Unjudged: problem.Merge(r.unjudgedWorkloads()), Warnings: ofSettings(r, ignoredSettings), Unchecked: r.unchecked()}
	v.Summary = r.summary(v.Unchecked)
	for _, result := range results {
		v.Warnings = append(v.Warnings, slices.Concat(lists.Map(result.Moves, loosened)...)...)
		v.Warnings = append(v.Warnings, slices.Concat(lists.Map(result.Moves, problemsFromCold)...)...)
		for _, m := range result.OnEachCluster() {
			for _, f := range lists.Keep(m.Pods.Faults, check.Fault.WillNotSchedule) {
				v.Failures = append(v.Failures, SampleFailure{
					Workload: m.String(), Sample: f.On[0].Cluster.Name, Code: f.Code, Reason: explain.WhyShort(f.On[0]),
					Accepted: slices.Contains(m.Accept, string(f.Code)),
				})
			}
		}
	}
	return v
}

func problemsFromCold(m check.Move) []problem.Problem {
	m.Pods.Faults = lists.Keep(m.Pods.Faults, func(f check.Fault) bool { return f.IsFromCold })
	return problemsOfPods(m.Pods)
}

// unjudgedWorkloads returns a problem for each object or chart that makes pods which were not judged.
func (r *review) unjudgedWorkloads() []problem.Problem {
	const remedy = "`set-placement check --verbose` says why. To pass without it, add `out-of-reach` to `accept`."
	var problems []problem.Problem
	note := func(s rewrite.Subject, isSkipped bool) {
		severity := finding.Warning
		if isSkipped {
			severity = finding.Info
		}
		problems = append(problems, problem.OrAccept(problem.About(s, finding.OutOfReach, severity, "may make pods that were not judged.", remedy)...)...)
	}
	for _, g := range r.Bundle.Gaps {
		note(g.Subject, g.Skipped)
	}
	for _, m := range r.Bundle.Moves {
		if m.Opaque {
			note(m.Subject, m.Skipped)
		}
	}
	for _, result := range r.results {
		for _, m := range lists.Keep(result.Moves, result.HasUntriedPods) {
			problems = append(problems, problem.OrAccept(problem.About(m.Subject, finding.OutOfReach, finding.Warning,
				"has pods that were not judged: their number is set elsewhere, or they wait for more than a node.",
				"Judge them with `set-placement check --nodes`, or add `out-of-reach` to `accept`.")...)...)
		}
	}
	if links := r.files(bundle.Linked); len(links) > 0 {
		problems = append(problems, problem.General(finding.OutOfReach, finding.Warning, r.Plan.Accept, "The linked folder "+links[0]+" was not judged.",
			"Name the folder that it leads to, or --exclude the link."))
	}
	if templates := r.files(bundle.Templates); len(templates) > 0 {
		problems = append(problems, problem.General(finding.OutOfReach, finding.Warning, r.Plan.Accept,
			"Helm templates, such as "+templates[0]+", were not judged.",
			"Pipe in `helm template CHART`, or --exclude the chart."))
	}
	if len(problems)+len(r.Bundle.Workloads) == 0 {
		problems = append(problems, problem.General(finding.Unmatched, finding.Warning, r.Plan.Accept, "The input has no workload.", "Check the input."))
	}
	return problems
}
