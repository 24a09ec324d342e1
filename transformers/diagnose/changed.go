package diagnose

import (
	"cmp"
	"fmt"
	"strings"

	"placement.fn/set-placement/transformers/placement"
)

func changed(p patient) []Problem {
	if !p.Changes {
		return nil
	}
	cause := cmp.Or(strings.Join(placement.Changes(p.From, p.To), "; "), "has its rules respelled") + "."
	if p.Stance != "" {
		cause = fmt.Sprintf("(%s: %s) %s", p.Class, p.Stance, cause)
	}
	if len(p.Replaced) > 0 {
		cause += " The operator replaces its own " + enumerate(p.Replaced) + ", which no manifest shows, with what is given here."
	}
	return about(p.Subject, Changed, Info, cause, "")
}

// keptByApply is for an object that was read from a cluster. kubectl apply removes only the keys that it has applied itself.
func keptByApply(p patient) []Problem {
	if len(p.Removed) == 0 {
		return nil
	}
	return about(p.Subject, LeftAlone, Warning, "was read from a cluster and loses "+enumerate(p.Removed)+", which `kubectl apply` may leave there.",
		"Send it back with `kubectl replace`.")
}
