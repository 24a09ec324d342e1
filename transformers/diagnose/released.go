package diagnose

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/placement"
)

func released(m reviewedMove) []Problem {
	if !m.isReleased() {
		return nil
	}
	secrets := ""
	if len(m.Secrets) > 0 {
		secrets = ", with the " + plural(len(m.Secrets), "Secret ", "Secrets ") + enumerate(m.Secrets)
	}
	return about(m.Subject, Released, Warning, "was pinned to the control plane and may now run beside ordinary pods"+secrets+".",
		"To keep it apart, "+m.releaseRemedy()+"; if this is fine, add `released` to `accept`.")
}

func (m reviewedMove) releaseRemedy() string {
	if m.Stance == placement.Require {
		return "taint its pool and add other workers, since ordinary pods have no workers but the pool's"
	}
	if m.Decision.RulePool {
		return "set `place` in its rule to `require`"
	}
	if pool := m.Decision.Pool; pool.Exists() && !pool.IsControlPlane() {
		return "set " + m.stanceSetting() + " to `require`"
	}
	return "use the profile `dedicated-controller-pool`"
}

func (m reviewedMove) wasPinned() bool {
	return m.isMoved() && m.From.Class(false).IsPinned()
}

func (m reviewedMove) isReleased() bool {
	switch {
	case !m.wasPinned():
		return false
	case m.Stance == placement.Require:
		return m.poolIsAllWorkers()
	case m.Stance == "" || m.Stance == placement.Keep: // a rule may have dropped the label
		return !m.To.Class(false).IsPinned()
	}
	return true
}

// poolIsAllWorkers reports whether the real cluster has untainted workers, and all of them are in the workload's pool.
func (m reviewedMove) poolIsAllWorkers() bool {
	if !m.isReal() {
		return false
	}
	hasWorkers := false
	for _, node := range m.Plan.Real.Nodes {
		if placement.IsControlPlane(node.Labels) || len(cluster.Lasting(node.Taints)) > 0 {
			continue
		}
		if !m.Decision.Pool.Contains(node.Labels) {
			return false
		}
		hasWorkers = true
	}
	return hasWorkers
}
