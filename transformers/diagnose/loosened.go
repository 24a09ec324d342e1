package diagnose

import (
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/profile"
)

// loosened is for the profile portable alone: its output also goes to clusters that have the nodes to keep replicas apart.
func loosened(m check.Move) []problem.Problem {
	if m.Plan.Profile != profile.Portable {
		return nil
	}
	var rules []string
	antiAffinity, spread := m.Softened()
	if antiAffinity {
		rules = append(rules, "pod anti-affinity")
	}
	if spread {
		rules = append(rules, "topology spread")
	}
	if len(rules) == 0 {
		return nil
	}
	return problem.WarnOrAccept(m.Subject, finding.Loosened,
		"now only prefers the "+english.Enumerate(rules)+" that it required, so its pods may share a node or a zone.",
		"To keep the requirement, set `spread` to `keep`; if this is fine, add `loosened` to `accept`.")
}
