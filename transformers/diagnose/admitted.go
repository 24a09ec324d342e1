package diagnose

import (
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

func admitted(moves []check.Move) []problem.Problem {
	moves = lists.Keep(moves, check.Move.IsAdmitted)
	return problem.OrAccept(problem.Jointly(finding.Admitted, moves, subjectOf, func(some []check.Move) (cause, remedy string) {
		return english.Enumerate(lists.Map(some, check.Move.String)) + " never asked for the control plane, and may now run on it.", admittedRemedy(some)
	})...)
}

func subjectOf(m check.Move) rewrite.Subject {
	return m.Subject
}

func admittedRemedy(moves []check.Move) string {
	return "To prevent that, " + english.Enumerate(lists.Unique(lists.Map(moves, admissionRemedy))) + "; if it is what you want, add `admitted` to `accept`."
}

func admissionRemedy(m check.Move) string {
	if m.Stance == "" || m.Stance == placement.Keep || m.Stance == placement.Avoid && m.Class != placement.WorkerOnly {
		return "take its taints out of `tolerate`"
	}
	return "set " + stanceSetting(m) + " to `keep`"
}
