package cluster

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// A Node is a node that exists, or the template for the nodes that an autoscaler would start. A cordoned node has that taint.
type Node struct {
	Name          string
	Like          string // the node of the cluster that a new node is like, and whose CSINode it has
	Entry         string // the entry of the settings or of a sample that it was made from, with a name that is made up
	Labels        map[string]string
	Taints        []corev1.Taint
	Allocatable   Amounts // nil if it is not known
	NotReady      NotReadyCause
	HasNewDevices bool   // a device plugin has started in this run, so its extended resources are not known
	Version       string // of its kubelet, if a dump gives it

	IsPlanned  bool // the run adds the node to the cluster, so the DaemonSets have yet to start their pods there
	IsTemplate bool
	Group      *NodeGroup // of a template, and of a node that was started from one
}

// A NodeGroup is a set of nodes that an autoscaler grows.
type NodeGroup struct {
	Name          string
	IsNodePool    bool                   // Karpenter chooses some of a node's labels to suit the pod
	Requirements  []labelexpr.Expression // what it may choose
	Limits        Amounts                // for all its nodes together
	Used          Amounts                // by its nodes, as its status says
	StartUpTaints []corev1.Taint
	NotReady      bool
	IsStatic      bool // it is a NodePool whose replicas are its limit of nodes
}

// ResourceNodes is the number of nodes, in a group's limits.
const ResourceNodes corev1.ResourceName = "nodes"

// Rules returns the requirements, and what holds for every NodePool.
func (g *NodeGroup) Rules() []labelexpr.Expression {
	if !g.IsNodePool {
		return g.Requirements
	}
	return append(slices.Clip(g.Requirements), labelexpr.In(CapacityTypeLabel, "on-demand", "spot", "reserved"))
}

// Contains reports whether a node that exists is one of the group's.
func (g *NodeGroup) Contains(node *Node) bool {
	if g.IsNodePool {
		return !node.IsTemplate && node.Labels[NodePoolLabel] == g.Name
	}
	return !node.IsTemplate && (node.Group == g || node.Entry == g.Name)
}

// Times returns count nodes like n, named after it. With 0 it is the one node that has the very name.
func (n Node) Times(count int) []Node {
	nodes := make([]Node, max(count, 1))
	for i := range nodes {
		node := n
		if count > 0 {
			node.Name = fmt.Sprintf("%s-%d", n.Name, i+1)
			node.Entry = n.Name
		}
		if _, given := n.Labels[corev1.LabelHostname]; !given {
			node.Labels = map[string]string{corev1.LabelHostname: node.Name}
			maps.Copy(node.Labels, n.Labels)
		}
		nodes[i] = node
	}
	return nodes
}

// IsNodePool reports whether the node is the template of a Karpenter NodePool.
func (n *Node) IsNodePool() bool {
	return n.IsTemplate && n.Group.IsNodePool
}

// Satisfies reports whether the node has labels, or can be started with them, for which e holds together with the other
// expressions of its term.
func (n *Node) Satisfies(term []labelexpr.Expression, e labelexpr.Expression) bool {
	if !n.IsTemplate {
		return labelexpr.Matches(n.Labels, e)
	}
	if _, present := n.Labels[e.Key]; !present && n.Group.IsNodePool {
		e.Key = KarpenterLabel(e.Key)
	}
	if !n.Chooses(e.Key) {
		return labelexpr.Matches(n.Labels, e)
	}
	return labelexpr.CanHold(slices.Concat(n.Group.Rules(), term), e)
}

// Chooses reports whether the node is a template that leaves the value of a label to its autoscaler.
func (n *Node) Chooses(key string) bool {
	if _, fixed := n.Labels[key]; fixed || !n.IsTemplate {
		return false
	}
	isRequired := slices.ContainsFunc(n.Group.Requirements, func(e labelexpr.Expression) bool { return e.Key == key })
	return isRequired || n.Group.IsNodePool && IsWellKnown(key, n.Labels)
}

// GroupName returns the name that the cloud gives the node's group, or "".
func (n *Node) GroupName() string {
	for _, key := range groupLabels {
		if name := n.Labels[key]; name != "" {
			return name
		}
	}
	return ""
}

// HasTaint reports whether the node has a taint with this key.
func (n *Node) HasTaint(key string) bool {
	return slices.ContainsFunc(n.Taints, func(taint corev1.Taint) bool { return taint.Key == key })
}

// IsDown reports whether the node is not ready, or cannot be reached.
func (n *Node) IsDown() bool {
	return n.HasTaint(corev1.TaintNodeNotReady) || n.HasTaint(corev1.TaintNodeUnreachable)
}

// Unreachable is a taint of a node that has stopped answering.
func Unreachable(effect corev1.TaintEffect) corev1.Taint {
	return corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: effect}
}

// KeepsDeletedPods reports whether a pod that is deleted there stays Terminating, since no kubelet answers for it.
func (n *Node) KeepsDeletedPods() bool {
	return n.HasTaint(corev1.TaintNodeUnreachable) && !n.HasTaint(corev1.TaintNodeOutOfService)
}
