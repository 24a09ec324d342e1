package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
)

// NewNodesLike returns count nodes that are yet to join, each like the next of some models in turn. They are numbered from first on.
func NewNodesLike(models []Node, first, count int) []Node {
	nodes := make([]Node, count)
	for i := range nodes {
		nodes[i] = models[i%len(models)].asNew("new node " + strconv.Itoa(first+i))
	}
	return nodes
}

// asNew returns the node as it joined, under another name. A label that has the node's name, such as the label by which a local
// volume finds its node, gets the new name.
func (n Node) asNew(name string) Node {
	labels := make(map[string]string, len(n.Labels)+1)
	for key, value := range n.Labels {
		if isOwnName := value == n.Name || value == n.Labels[corev1.LabelHostname]; isOwnName && value != n.GroupName() && value != "" {
			value = name
		}
		labels[key] = value
	}
	labels[corev1.LabelHostname] = name
	return Node{
		Name: name, Like: cmp.Or(n.Like, n.Name), Entry: n.Entry, Labels: labels, Allocatable: n.Allocatable, Version: n.Version,
		Taints: slices.DeleteFunc(slices.Clone(n.Taints), IsPassing),
	}
}

// WithPlanned returns the cluster with more nodes, whose DaemonSets have yet to start their pods there.
func (c *Cluster) WithPlanned(nodes []Node) *Cluster {
	grown := *c
	grown.Nodes = slices.Concat(c.Nodes, nodes)
	for i := len(c.Nodes); i < len(grown.Nodes); i++ {
		grown.Nodes[i].IsPlanned = true
	}
	return &grown
}

// Type returns a text that two nodes share if they are of one group, size and zone, and have the same taints.
func (n *Node) Type() string {
	return fmt.Sprint(n.GroupName(), n.Entry, n.Labels[corev1.LabelTopologyZone], n.Labels[corev1.LabelArchStable],
		n.Allocatable[corev1.ResourceCPU], n.Allocatable[corev1.ResourceMemory]>>30, FormatTaints(Lasting(n.Taints)))
}
