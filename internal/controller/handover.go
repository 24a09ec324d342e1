package controller

import (
	"strings"

	"placement.fn/set-placement/internal/cluster"
)

// A handover describes an operator that makes a replica the primary as soon as the primary's node is cordoned. The budget
// of the primary then selects another pod, and blocks nothing.
type handover struct {
	group, kind      string // of the pods' owner
	primary, replica cluster.Label
}

func handovers() []handover {
	return []handover{
		// cloudnative-pg/cloudnative-pg, internal/controller/replicas.go
		{"postgresql.cnpg.io", "Cluster", cluster.Label{Key: "cnpg.io/instanceRole", Value: "primary"},
			cluster.Label{Key: "cnpg.io/instanceRole", Value: "replica"}},
		{"postgresql.cnpg.io", "Cluster", cluster.Label{Key: "role", Value: "primary"}, cluster.Label{Key: "role", Value: "replica"}},
	}
}

// nextPrimary returns the replica that takes over from a primary on a cordoned node, or nil.
func (m *Manager) nextPrimary(pod *cluster.Pod) *cluster.Pod {
	group, _, _ := strings.Cut(pod.Owner.APIVersion, "/")
	for _, h := range handovers() {
		if h.group != group || h.kind != pod.Owner.Kind || pod.Labels[h.primary.Key] != h.primary.Value {
			continue
		}
		for _, other := range m.WorkloadOf(pod).Bound {
			isReady := other.Labels[h.replica.Key] == h.replica.Value && other.IsHealthy() && m.HasPod(other)
			if isReady && !m.Node(other.Node).HasTaint(cluster.Cordon().Key) {
				return other
			}
		}
	}
	return nil
}
