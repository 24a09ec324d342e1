package diagnose

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/placement"
)

// A Failure is a workload of which pods would not run on a sample cluster.
type Failure struct {
	Workload string
	Sample   string
	Code     Code
	Reason   string // a clause
}

// IsTotal reports whether the workload has no node, or the API server refuses its pods.
func (f Failure) IsTotal() bool {
	return f.Code == NoNode || f.Code == Refused
}

// FailuresOn judges a bundle as the plan has placed it, on any samples, and says what was checked. Unlike a review, it
// also judges the workloads that were left alone. It leaves out what is only info.
func FailuresOn(parts []Part, samples []*cluster.Cluster) (failures []Failure, summary string) {
	reviews := each(parts, func(part Part) *review {
		elsewhere := *part.Plan
		elsewhere.Samples = samples
		elsewhere.Real = nil
		return newReview(&elsewhere, part.Bundle)
	})
	return slices.Concat(each(reviews, (*review).failures)...), wholeOf(reviews).summary()
}

func (r *review) failures() (failures []Failure) {
	for i, m := range r.Bundle.Workloads {
		for _, outcome := range r.settled {
			one := result{outcome, &outcome.Results[i]}
			w := judgedWorkload{Subject: m.Subject, results: []result{one}, isAgent: m.Class == placement.Agents, isConfined: m.To.Class(false).IsPinned()}
			for _, f := range FindingsOf(w.problems()) {
				if f.WillNotSchedule() {
					failures = append(failures, Failure{m.String(), outcome.Cluster.Name, Code(f.Code), one.whyShort()})
				}
			}
		}
	}
	return failures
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
