package diagnose

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
)

func hostBound(p patient) []Problem {
	uses := slices.Clip(p.HostPaths)
	if p.Template.HostNetwork {
		uses = append(uses, "network")
	}
	switch {
	case p.isReleased(), p.wasPinned() && p.Stance == placement.Require && !p.Decision.Pool.IsControlPlane():
		if len(uses) > 0 {
			return about(p.Subject, HostBound, Warning, "may leave the control plane, but uses its node's "+enumerate(uses)+".",
				"If it needs a control-plane node's, add a rule with skip; if not, add host-bound to accept.")
		}
	case p.Template.Controller == cluster.StatefulSet && len(p.HostPaths) > 0 && p.isSentElsewhere():
		return about(p.Subject, HostBound, Warning, "may move to other nodes, where its data in "+enumerate(p.HostPaths)+" will not follow.",
			"To hold it, add a rule with skip; on a new install, add host-bound to accept.")
	}
	return nil
}

// isSentElsewhere reports whether the workload is moved, and not just given its author's rules in another spelling.
func (p patient) isSentElsewhere() bool {
	pool := p.Decision.Pool
	respelled := len(p.Decision.Select) == 0 && pool.IsControlPlane() && p.Stance == pool.Resolve(placement.Keep, p.Class)
	return p.moves() && !respelled && !p.To.SameNodes(p.From)
}
