package diagnose

import (
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// Unplaced returns a problem for each workload that a deployer applies as it is committed, and that the settings would change.
func Unplaced(moves []*rewrite.Move) []problem.Problem {
	var problems []problem.Problem
	for _, m := range moves {
		if !m.IsLeft() && !m.Current.Equal(m.To) {
			problems = append(problems, problem.About(m.Subject, finding.Unplaced, finding.Warning,
				"is judged as it is committed, since its deployer runs no function, and the settings would still change it.",
				"With these settings, run `set-placement place --in-place` on the repository, and commit that.")...)
		}
	}
	return problems
}
