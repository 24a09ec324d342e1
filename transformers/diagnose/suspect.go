package diagnose

import (
	"fmt"

	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/problem"
)

// suspect finds placement that is probably not what its author meant.
func suspect(m check.Move) []problem.Problem {
	var problems []problem.Problem
	for _, s := range m.Suspects {
		advice := "Correct it, or remove it."
		if s.Meant != "" {
			advice = "It may be meant as " + s.Meant + "."
		}
		problems = append(problems, problem.About(m.Subject, finding.Suspect, finding.Warning,
			"has "+s.Path+" in its pod spec, which is no field there and places nothing.", advice)...)
	}
	if t, taint := m.MistakenToleration(); t != nil {
		problems = append(problems, problem.About(m.Subject, finding.Suspect, finding.Warning,
			fmt.Sprintf("tolerates %s, which no node has, and stays off the nodes with %s.", placement.FormatToleration(*t), taint.ToString()),
			"If it belongs on them, give its toleration that value, or the operator Exists.")...)
	}
	return problems
}
