package diagnose

import (
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/explain"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

func problemsOfPods(pods check.Pods) []problem.Problem {
	var problems []problem.Problem
	for _, f := range pods.Faults {
		for _, w := range explain.Fault(f) {
			if w.OffersAccept && f.Severity == finding.Info {
				w.Advice = ""
			}
			form := problem.Predicate
			if w.FollowsColon {
				form = problem.AfterColon
			}
			problems = append(problems, problem.Problem{
				Code: f.Code, Severity: f.Severity, Subjects: []rewrite.Subject{pods.Subject}, Form: form, Cause: w.Cause, Remedy: w.Advice,
				RemedyNames: w.AdviceNames, StopsPods: f.WillNotSchedule(), IsCause: w.IsCause || f.On[0].Absence != nil,
				Extent: problem.ExtentOf(f),
			})
		}
	}
	return problem.WithFix(problems, pods.Fix)
}
