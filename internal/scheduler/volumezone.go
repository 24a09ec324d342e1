package scheduler

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// volumeZone goes by the zone and region labels of the bound volumes.
func (s *Scheduler) volumeZone(pod PodInfo) []filter {
	var filters []filter
	for _, name := range pod.Claims {
		if volume := s.VolumeOf(pod.ClaimName(name)); volume != nil && len(volume.Zones) > 0 {
			filters = append(filters, simpleFilter{
				test:   func(node *cluster.NodeInfo) bool { return isInZones(node, volume.Zones) },
				reason: func([]*cluster.NodeInfo) Reason { return VolumeOutOfReach{name, volume.Reach()} },
			})
		}
	}
	return filters
}

// isInZones is true of a node that names no zone or region at all. A volume's beta key falls back to the node's stable one.
func isInZones(node *cluster.NodeInfo, zones map[string][]string) bool {
	keys := []string{corev1.LabelTopologyZone, corev1.LabelTopologyRegion, corev1.LabelFailureDomainBetaZone, corev1.LabelFailureDomainBetaRegion}
	if !slices.ContainsFunc(keys, func(key string) bool { return node.Labels[key] != "" }) {
		return true
	}
	for key, values := range zones {
		value, present := node.Labels[key]
		if !present {
			value = node.Labels[cluster.StableLabel(key)]
		}
		if !slices.Contains(values, value) {
			return false
		}
	}
	return true
}
