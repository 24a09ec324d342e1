package diagnose

import (
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/profile"
)

// loosened is for the profile portable alone: its output also goes to clusters that have the nodes to keep replicas apart.
func loosened(m reviewedMove) []Problem {
	if m.Plan.Profile != profile.Portable || !m.isMoved() {
		return nil
	}
	var rules []string
	if len(m.To.AntiAffinity()) < len(m.From.AntiAffinity()) {
		rules = append(rules, "pod anti-affinity")
	}
	if requiredSpread(m.To) < requiredSpread(m.From) {
		rules = append(rules, "topology spread")
	}
	if len(rules) == 0 {
		return nil
	}
	return about(m.Subject, Loosened, Warning, "now only prefers the "+enumerate(rules)+" that it required, so its pods may share a node or a zone.",
		"To keep the requirement, set `spread` to `keep`; if this is fine, add `loosened` to `accept`.")
}

// requiredSpread counts the constraints that keep a pod Pending.
func requiredSpread(p placement.Placement) int {
	count := 0
	for _, constraint := range p.Spread {
		count += oneIf(constraint.WhenUnsatisfiable == corev1.DoNotSchedule)
	}
	return count
}
