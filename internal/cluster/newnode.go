package cluster

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// NewNodesLike returns count nodes that are yet to join, each like the next of some models in turn. Their names are a prefix and a number.
func NewNodesLike(models []Node, prefix string, count int) []Node {
	nodes := make([]Node, count)
	for i := range nodes {
		nodes[i] = models[i%len(models)].asNew(prefix + " " + strconv.Itoa(i+1))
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

// A NodeType is what the nodes of one group, size and zone share.
type NodeType struct {
	Zone string

	group, entry, architecture, taints string
	cpu, memoryInGiB                   int64
}

// Type returns the node's type.
func (n *Node) Type() NodeType {
	return NodeType{
		Zone: n.Labels[corev1.LabelTopologyZone], group: n.GroupName(), entry: n.Entry, architecture: n.Labels[corev1.LabelArchStable],
		taints: strings.Join(FormatTaints(Lasting(n.Taints)), ","),
		cpu:    n.Allocatable[corev1.ResourceCPU], memoryInGiB: n.Allocatable[corev1.ResourceMemory] >> 30,
	}
}

// InAnyZone returns the type without its zone.
func (t NodeType) InAnyZone() NodeType {
	t.Zone = ""
	return t
}
