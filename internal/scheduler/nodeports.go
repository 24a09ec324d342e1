package scheduler

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
)

// nodePorts keeps two pods that want one host port off one node.
func nodePorts(pod PodInfo) []filter {
	var filters []filter
	for _, port := range pod.Ports {
		holds := func(other *cluster.Pod) bool { return slices.ContainsFunc(other.Ports, port.Conflicts) }
		filters = append(filters, simpleFilter{
			test:   func(node *cluster.NodeInfo) bool { return !slices.ContainsFunc(node.Pods, holds) },
			reason: func(nodes []*cluster.NodeInfo) Reason { return PortInUse{port, podsOn(nodes, holds)} },
		})
	}
	return filters
}
