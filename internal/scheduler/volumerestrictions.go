package scheduler

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// volumeRestrictions keeps a ReadWriteOncePod claim to one pod, and an inline disk to one writer on a node.
func (s *Scheduler) volumeRestrictions(pod PodInfo) []filter {
	var filters []filter
	for _, name := range pod.Claims {
		claim := s.Claim(pod.ClaimName(name))
		if claim == nil || !slices.Contains(claim.AccessModes, corev1.ReadWriteOncePod) {
			continue
		}
		for user := range s.Users(claim.NamespacedName) {
			return []filter{rejectAll(ClaimInUse{name, user})}
		}
	}
	for _, disk := range pod.Disks {
		conflicts := func(other cluster.Disk) bool {
			return other.Type == disk.Type && other.ID == disk.ID && (other.Exclusive || disk.Exclusive)
		}
		uses := func(other *cluster.Pod) bool { return slices.ContainsFunc(other.Disks, conflicts) }
		filters = append(filters, simpleFilter{
			test:   func(node *cluster.NodeInfo) bool { return !slices.ContainsFunc(node.Pods, uses) },
			reason: func([]*cluster.NodeInfo) Reason { return DiskInUse{disk} },
		})
	}
	return filters
}

// multiAttach is not the scheduler's business, but the attach-detach controller's: the pod is bound to the node, and
// does not start while its ReadWriteOnce volume is attached to another. It returns nil if the pod starts.
func (s *Scheduler) multiAttach(pod PodInfo, node *cluster.NodeInfo, victims []*cluster.Pod) Reason {
	for _, name := range pod.Claims {
		volume := s.VolumeOf(pod.ClaimName(name))
		if volume == nil || volume.Driver == "" || !volume.IsSingleNode() {
			continue
		}
		if driver := s.CSIDrivers[volume.Driver]; driver != nil && driver.SkipsAttach {
			continue
		}
		for user := range s.Users(pod.ClaimName(name)) {
			if user.Node != node.Name && !slices.Contains(victims, user) {
				return MultiAttach{name, user}
			}
		}
	}
	return nil
}
