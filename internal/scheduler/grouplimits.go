package scheduler

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// groupLimits is no plugin. The size of a node that a NodePool starts is not known, so that node takes any pod, for as
// long as the requests of its pods stay within the pool's limits.
func (s *Scheduler) groupLimits(pod PodInfo) []filter {
	nodes := s.Nodes()
	if len(nodes) == len(s.start.nodes) { // none was started
		return nil
	}
	reasons := map[*cluster.NodeGroup]Reason{}
	return []filter{nodeFilter(func(node *cluster.NodeInfo) Reason {
		if node.Group == nil || node.Allocatable != nil {
			return nil
		}
		if _, known := reasons[node.Group]; !known {
			reasons[node.Group] = s.ExceedsLimits(node.Group, pod.Requests)
		}
		return reasons[node.Group]
	})}
}

// ExceedsLimits returns the limit that a group would pass if it had more of some resources, or nil.
func (s *Scheduler) ExceedsLimits(group *cluster.NodeGroup, more cluster.Amounts) Reason {
	for _, name := range slices.Sorted(maps.Keys(group.Limits)) {
		if more[name] > 0 && s.groupUse(group, name)+more[name] > group.Limits[name] {
			return GroupLimit{group, name}
		}
	}
	return nil
}

// groupUse starts from the group's status if that is more than its nodes had, and follows the nodes that came and went.
func (s *Scheduler) groupUse(group *cluster.NodeGroup, name corev1.ResourceName) int64 {
	sum := func(nodes []*cluster.NodeInfo) (total int64) {
		for _, node := range nodes {
			if node == nil || !group.Contains(node.Node) {
				continue
			}
			allocatable, requested, _ := node.Room(name)
			switch {
			case name == cluster.ResourceNodes:
				total++
			case node.Allocatable == nil:
				total += requested
			default:
				total += allocatable
			}
		}
		return total
	}
	return max(group.Used[name]-sum(s.start.infos), 0) + sum(s.Nodes())
}
