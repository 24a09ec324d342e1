package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
)

func hostBound(m reviewedMove) []Problem {
	uses := slices.Clip(m.HostPaths)
	if m.Workload.Spec.HostNetwork {
		uses = append(uses, "network")
	}
	switch {
	case m.isReleased(), m.wasPinned() && m.Stance == placement.Require && !m.Decision.Pool.IsControlPlane():
		if len(uses) > 0 {
			return about(m.Subject, HostBound, Warning, "may leave the control plane, but uses its node's "+enumerate(uses)+".",
				"If it needs a control-plane node's, add a rule with `skip`; if not, add `host-bound` to `accept`.")
		}
	case m.Workload.Controller == cluster.StatefulSet && len(m.HostPaths) > 0 && m.isSentElsewhere():
		return about(m.Subject, HostBound, Warning, "may move to other nodes, where its data in "+enumerate(m.HostPaths)+" will not follow.",
			"To hold it, add a rule with `skip`; on a new install, add `host-bound` to `accept`.")
	}
	return nil
}

// isSentElsewhere reports whether the workload is moved, and not just given its author's rules in another spelling.
func (m reviewedMove) isSentElsewhere() bool {
	pool := m.Decision.Pool
	respelled := len(m.Decision.Select) == 0 && pool.IsControlPlane() && m.Stance == pool.Resolve(placement.Keep, m.Class)
	return m.isMoved() && !respelled && !m.To.SameNodes(m.From)
}
