package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/plan"
)

// A Part is one of the bundles that a repository deploys. Each is judged by itself.
type Part struct {
	Plan   *plan.Plan // the run's, with the clusters that this bundle is for
	Bundle *bundle.Bundle
}

// ReviewParts judges each part, and says once what holds of them all.
func ReviewParts(parts []Part, more ...Problem) Report {
	type reviewed struct {
		*review
		moves    []reviewedMove
		problems []Problem
	}
	all := parallel.Map(parts, func(part Part) reviewed {
		r := newReview(part.Plan, part.Bundle)
		moves := r.moves()
		return reviewed{r, moves, r.problemsOf(moves)}
	})
	var (
		reviews  []*review
		moves    []reviewedMove
		problems []Problem
	)
	for _, r := range all {
		reviews = append(reviews, r.review)
		moves = append(moves, r.moves...)
		problems = append(problems, r.problems...)
	}
	whole := wholeOf(reviews)
	problems = slices.Concat(problems, whole.problemsOfAll(moves), more)
	return Report{Findings: FindingsOf(problems), Entries: FindingsOf(Merge(problems)), Unchecked: whole.omissions(), Summary: whole.summary(), reviews: reviews}
}

// wholeOf returns a review that has the workloads of all of them, for what is counted and said once. Its cluster is
// that of the first which has one.
func wholeOf(reviews []*review) *review {
	if len(reviews) == 1 {
		return reviews[0]
	}
	hasCluster := func(r *review) bool { return len(r.settled) > 0 }
	first := cmp.Or(firstThat(reviews, (*review).isReal), firstThat(reviews, hasCluster), reviews[0])
	whole := &review{Plan: first.Plan, Bundle: &bundle.Bundle{OnlyChecked: first.Bundle.OnlyChecked}}
	var now, settled simulation.Outcome
	for _, r := range reviews {
		whole.Bundle.Add(r.Bundle.Result)
		whole.Bundle.PassedOver = append(whole.Bundle.PassedOver, r.Bundle.PassedOver...)
		whole.bundles += oneIf(len(r.Bundle.Workloads) > 0)
		if len(r.settled) == 0 {
			whole.unjudged += len(r.Bundle.Workloads)
			continue
		}
		whole.Bundle.Workloads = append(whole.Bundle.Workloads, r.Bundle.Workloads...)
		now.Results = append(now.Results, r.now[0].Results...)
		settled.Results = append(settled.Results, r.settled[0].Results...)
	}
	if first.isReal() {
		settled.Cluster = first.settled[0].Cluster
	}
	whole.now, whole.settled = []*simulation.Outcome{&now}, []*simulation.Outcome{&settled}
	return whole
}

func firstThat(reviews []*review, holds func(*review) bool) *review {
	if i := slices.IndexFunc(reviews, holds); i >= 0 {
		return reviews[i]
	}
	return nil
}

// NotBuilt returns the problem of something in a repository that was not built or rendered.
func NotBuilt(accepted []string, file string, line int, what, remedy string) Problem {
	return General(OutOfReach, Warning, accepted, fmt.Sprintf("Not built, and so not checked: %s (%s:%d).", what, file, line), remedy).at(file, line)
}

// NotRendered returns the reason why a release was not.
func NotRendered(file string, line int, what, remedy string) Problem {
	return General(Unchecked, Info, nil, fmt.Sprintf("Not rendered: %s (%s:%d).", what, file, line), remedy).at(file, line)
}
