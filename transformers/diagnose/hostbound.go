package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

func hostBound(m check.Move) []problem.Problem {
	uses := slices.Clip(m.HostPaths)
	if m.Workload.Spec.HostNetwork {
		uses = append(uses, "network")
	}
	switch {
	case m.LeavesControlPlane():
		if len(uses) > 0 {
			return problem.WarnOrAccept(m.Subject, finding.HostBound, "may leave the control plane, but uses its node's "+english.Enumerate(uses)+".",
				"If it needs a control-plane node's, add a rule with `skip`; if not, add `host-bound` to `accept`.")
		}
	case m.Workload.Controller == cluster.StatefulSet && len(m.HostPaths) > 0 && m.IsSentElsewhere():
		return problem.WarnOrAccept(m.Subject, finding.HostBound,
			"may move to other nodes, where its data in "+english.Enumerate(m.HostPaths)+" will not follow.",
			"To hold it, add a rule with `skip`; on a new install, add `host-bound` to `accept`.")
	}
	return nil
}
