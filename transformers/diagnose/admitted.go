package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/rewrite"
)

func admitted(moves []reviewedMove) []Problem {
	some := slices.DeleteFunc(slices.Clone(moves), func(m reviewedMove) bool { return !m.isAdmitted() })
	return jointly(Admitted, some, func(m reviewedMove) rewrite.Subject { return m.Subject }, func(some []reviewedMove) (cause, remedy string) {
		return enumerate(each(some, func(m reviewedMove) string { return m.String() })) + " never asked for the control plane, and may now run on it.",
			"To prevent that, " + enumerate(unique(each(some, reviewedMove.admissionRemedy))) + "; if it is what you want, add `admitted` to `accept`."
	})
}

func (m reviewedMove) isAdmitted() bool {
	return m.isMoved() && !m.Class.IsPinned() && !m.From.Welcomes() && slices.ContainsFunc(m.results, m.gainsControlPlane)
}

func (m reviewedMove) gainsControlPlane(r result) bool {
	return slices.ContainsFunc(r.Nodes, func(node *cluster.NodeInfo) bool {
		return r.Match.Admits(node) && placement.IsControlPlane(node.Labels) && !m.matchBefore(r).Admits(node)
	})
}

func (m reviewedMove) admissionRemedy() string {
	if m.Stance == "" || m.Stance == placement.Keep || m.Stance == placement.Avoid && m.Class != placement.WorkerOnly {
		return "take its taints out of `tolerate`"
	}
	return "set " + m.stanceSetting() + " to `keep`"
}
