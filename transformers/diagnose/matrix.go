package diagnose

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/rewrite"
)

// A Failure is a workload of which pods would not run on a sample cluster.
type Failure struct {
	Workload string
	Sample   string
	Code     Code
	Reason   string // a clause
	Accepted bool   // by the user, so that it does not fail the run
}

// IsTotal reports whether the workload has no node, or the API server refuses its pods.
func (f Failure) IsTotal() bool {
	return f.Code == NoNode || f.Code == Refused
}

// A Verdict is how some bundles fare on sample clusters.
type Verdict struct {
	Failures []Failure
	Unjudged []Problem // why workloads were not judged, or that there is none. A problem is info if the user has accepted it
	Ignored  []Problem // of the settings that have no effect
	Summary  string
}

// VerdictOn judges bundles as the plan has placed them, on any samples. Unlike a review, it also judges the workloads
// that were left alone, and counts the replicas of every workload.
func VerdictOn(parts []Part, samples []*cluster.Cluster) Verdict {
	reviews := each(parts, func(part Part) *review {
		elsewhere := *part.Plan
		elsewhere.Samples = samples
		elsewhere.Real = nil
		return newReview(&elsewhere, part.Bundle)
	})
	whole := wholeOf(reviews)
	return Verdict{
		Failures: slices.Concat(each(reviews, (*review).failures)...),
		Unjudged: Merge(whole.unjudgedWorkloads()),
		Ignored:  ignored(whole.Plan),
		Summary:  whole.summary(),
	}
}

// failures leaves out what is info whatever the user accepts: an agent with no node, or a workload with no replicas.
func (r *review) failures() (failures []Failure) {
	for i, m := range r.Bundle.Workloads {
		subject := m.Subject
		subject.Accept = nil
		for _, outcome := range r.settled {
			one := result{outcome, &outcome.Results[i]}
			w := judgedWorkload{Subject: subject, results: []result{one}, isAgent: m.Class == placement.Agents, isConfined: true}
			for _, f := range FindingsOf(w.problems()) {
				if f.WillNotSchedule() {
					failures = append(failures, Failure{m.String(), outcome.Cluster.Name, Code(f.Code), one.whyShort(), slices.Contains(m.Accept, f.Code)})
				}
			}
		}
	}
	return failures
}

// unjudgedWorkloads returns a problem for each object or chart that makes pods which were not judged.
func (r *review) unjudgedWorkloads() []Problem {
	const remedy = "`set-placement check --verbose` says why. To pass without it, add `out-of-reach` to `accept`."
	var problems []Problem
	note := func(s rewrite.Subject, isSkipped bool) {
		severity := Warning
		if isSkipped {
			severity = Info
		}
		problems = append(problems, about(s, OutOfReach, severity, "may make pods that were not judged.", remedy)...)
	}
	for _, g := range r.Bundle.Gaps {
		note(g.Subject, g.Skipped)
	}
	for _, m := range r.Bundle.Moves {
		if m.Opaque {
			note(m.Subject, m.Skipped)
		}
	}
	if templates := r.files(bundle.Templates); len(templates) > 0 {
		problems = append(problems, General(OutOfReach, Warning, r.Plan.Accept, "Helm templates, such as "+templates[0]+", were not judged.",
			"Pipe in `helm template CHART`, or --exclude the chart."))
	}
	if len(problems)+len(r.Bundle.Workloads) == 0 {
		problems = append(problems, General(Unmatched, Warning, r.Plan.Accept, "The input has no workload.", "Check the input."))
	}
	return problems
}

func (r result) whyShort() string {
	switch {
	case !r.IsRefused() && !r.AdmitsAny(r.Match):
		return eachNode(r.allRejections())
	case r.fitsNowhere():
		return because(r.allRejections())
	case r.Crowded != nil:
		return causeOf(r.Crowded.Failure)
	}
	return causeOf(r.Failure)
}

// eachNode words some mismatches without counting the nodes, so that samples of different sizes have one reason.
func eachNode(rejections []scheduler.Rejection) string {
	clauses := each(rejections, func(r scheduler.Rejection) string {
		c := clauseOf(r.Reason)
		return c.verb.one + " " + c.rest
	})
	slices.Sort(clauses)
	return "each node " + strings.Join(slices.Compact(clauses), ", or ")
}
