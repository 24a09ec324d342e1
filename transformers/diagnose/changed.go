package diagnose

import (
	"cmp"
	"fmt"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/problem"
)

func changed(m check.Move) []problem.Problem {
	if !m.Changes {
		return nil
	}
	cause := cmp.Or(strings.Join(placement.Changes(m.From, m.To), "; "), "has its rules respelled") + "."
	if m.Stance != "" {
		cause = fmt.Sprintf("(%s: %s) %s", m.Class, m.Stance, cause)
	}
	if len(m.Replaced) > 0 {
		cause += " The operator replaces its own " + english.Enumerate(m.Replaced) + ", which no manifest shows, with what is given here."
	}
	return problem.About(m.Subject, finding.Changed, finding.Info, cause, "")
}

// keptByApply is for an object that was read from a cluster. kubectl apply removes only the keys that it has applied itself.
func keptByApply(m check.Move) []problem.Problem {
	if len(m.Removed) == 0 {
		return nil
	}
	return problem.About(m.Subject, finding.LeftAlone, finding.Warning,
		"was read from a cluster and loses "+english.Enumerate(m.Removed)+", which `kubectl apply` may leave there.",
		"Send it back with `kubectl replace`.")
}
