package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A Move is one workload of a bundle: how it was placed, and what becomes of its pods.
type Move struct {
	*rewrite.Move
	Plan *plan.Plan
	Real *cluster.Cluster // nil if it is judged on samples
	Pods Pods
}

// IsMoved reports whether the workload's placement was changed, as against put back.
func (m Move) IsMoved() bool {
	return m.Changes && m.Plan.Mode != plan.Restore
}

// MatchBefore returns the nodes that admit the workload as its author placed it.
func (m Move) MatchBefore(on OnCluster) *scheduler.NodeMatch {
	return on.MatchOf(on.Workload, cluster.PodPlacement(m.From))
}

// WasPinned reports whether the workload is moved, and its author had pinned it to the control plane.
func (m Move) WasPinned() bool {
	return m.IsMoved() && m.From.Class(false).IsPinned()
}

// IsReleased reports whether a workload that was pinned may now run beside ordinary pods.
func (m Move) IsReleased() bool {
	switch {
	case !m.WasPinned():
		return false
	case m.Stance == placement.Require:
		return m.poolIsAllWorkers()
	case m.Stance == "" || m.Stance == placement.Keep: // a rule may have dropped the label
		return !m.To.Class(false).IsPinned()
	}
	return true
}

// poolIsAllWorkers reports whether the real cluster has untainted workers, and all of them are in the workload's pool.
func (m Move) poolIsAllWorkers() bool {
	if m.Real == nil {
		return false
	}
	hasWorkers := false
	for _, node := range m.Real.Nodes {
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

// IsAdmitted reports whether a workload that never asked for the control plane may now run on it.
func (m Move) IsAdmitted() bool {
	return m.IsMoved() && !m.Class.IsPinned() && !m.From.Welcomes() && slices.ContainsFunc(m.Pods.On, m.gainsControlPlane)
}

func (m Move) gainsControlPlane(on OnCluster) bool {
	return slices.ContainsFunc(on.Nodes, func(node *cluster.NodeInfo) bool {
		return on.Match.Admits(node) && placement.IsControlPlane(node.Labels) && !m.MatchBefore(on).Admits(node)
	})
}

// LeavesControlPlane reports whether a workload that was pinned may now run on other nodes.
func (m Move) LeavesControlPlane() bool {
	return m.IsReleased() || m.WasPinned() && m.Stance == placement.Require && !m.Decision.Pool.IsControlPlane()
}

// IsSentElsewhere reports whether the workload is moved, and not just given its author's rules in another spelling.
func (m Move) IsSentElsewhere() bool {
	pool := m.Decision.Pool
	respelled := len(m.Decision.Select) == 0 && pool.IsControlPlane() && m.Stance == pool.Resolve(placement.Keep, m.Class)
	return m.IsMoved() && !respelled && !m.To.SameNodes(m.From)
}

// Softened reports which of the workload's required rules have become preferences.
func (m Move) Softened() (antiAffinity, spread bool) {
	return m.IsMoved() && len(m.To.AntiAffinity()) < len(m.From.AntiAffinity()), m.IsMoved() && requiredSpread(m.To) < requiredSpread(m.From)
}

// requiredSpread counts the constraints that keep a pod Pending.
func requiredSpread(p placement.Placement) int {
	count := 0
	for _, constraint := range p.Spread {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			count++
		}
	}
	return count
}

// ExpiringToleration returns a toleration that will have the workload evicted from a pool where it is meant to run, and
// the pool's taint. It returns nil if there is none.
func (m Move) ExpiringToleration() (*corev1.Toleration, corev1.Taint) {
	for _, taint := range m.taintsToTolerate() {
		if t := m.To.Expiring(taint); t != nil && !m.IsLeft() {
			return t, taint
		}
	}
	return nil, corev1.Taint{}
}

func (m Move) taintsToTolerate() []corev1.Taint {
	wanted := m.Decision.Tolerate
	if m.Stance.WantsPool() {
		wanted = slices.Concat(wanted, m.Decision.Pool.Taints())
	}
	var taints []corev1.Taint
	for _, taint := range wanted {
		taints = append(taints, taint.Taint)
	}
	if m.Stance.WantsPool() && m.Real != nil && len(m.To.Tolerations) > 0 {
		for _, node := range m.Real.Nodes {
			if len(node.Taints) > 0 && m.Decision.Pool.Contains(node.Labels) {
				taints = append(taints, cluster.Lasting(node.Taints)...)
			}
		}
	}
	return taints
}
