package diagnose

import (
	"fmt"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/explain"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

func narrowed(m check.Move) []problem.Problem {
	n := m.Narrowing()
	if n == nil {
		return nil
	}
	figures := "those without " + labelexpr.Format(n.Rule...)
	if n.Cluster != nil {
		figures = fmt.Sprintf("%s before, %d after", english.Counted(n.Before, "node"), n.After)
		if n.Before-n.Lost < n.After { // it gains others
			figures += fmt.Sprintf(", with %d of the first lost", n.Lost)
		}
		figures += explain.OnSamples(n.Cluster)
	}
	return problem.WarnOrAccept(m.Subject, finding.Narrowed, "is an agent, and its rule takes it off nodes where it ran: "+figures+".",
		"To keep it on them, give the rule `classes` without `"+string(m.Class)+"`; if it is what you want, add `narrowed` to `accept`.")
}
