// Package cluster holds what the control plane knows: nodes, pods, storage and controllers.
//
// A Cluster is what was read. A Snapshot is made from one, and can be forked and changed.
package cluster

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/labelexpr"
)

// MaxNodes is far more than Kubernetes supports, and keeps a mistyped count from filling the memory.
const MaxNodes = 100_000

// A Cluster is the real one, or a profile's sample. It is not modified once it is in a plan.
type Cluster struct {
	Name     string
	IsSample bool
	Nodes    []Node    // with a template for each group that can grow
	Pods     []*Pod    // those that have not finished
	Objects  []Object  // of two with one kind and name, the later counts
	Time     time.Time // the newest time that the dump tells of
	Evicting []*Pod    // the pods that an unfinished drain has yet to evict

	// Given has the kinds that were read, so that an object of one which is not here does not exist.
	Given sets.Set[Kind]
	// IsListed says that they came as typed lists, so that a kind which is not given could not be read.
	IsListed bool
	// HidesPlugins says that its pods are from an older snapshot, in which no plugin can be recognised.
	HidesPlugins bool
	// IsPartial says that it was read with the rights of one namespace, and lacks the nodes or the pods of other namespaces.
	IsPartial bool
}

// A Kind is the kind of an API object.
type Kind string

// The kinds whose absence can be held against a workload.
const (
	KindNode          Kind = "Node"
	KindPod           Kind = "Pod"
	KindNamespace     Kind = "Namespace"
	KindClaim         Kind = "PersistentVolumeClaim"
	KindVolume        Kind = "PersistentVolume"
	KindStorageClass  Kind = "StorageClass"
	KindCSINode       Kind = "CSINode"
	KindCapacity      Kind = "CSIStorageCapacity"
	KindRuntimeClass  Kind = "RuntimeClass"
	KindPriorityClass Kind = "PriorityClass"
	KindBudget        Kind = "PodDisruptionBudget"
	KindService       Kind = "Service"
	KindQuota         Kind = "ResourceQuota"
	KindLimitRange    Kind = "LimitRange"
)

// Labels returns the labels of each node.
func (c *Cluster) Labels() []map[string]string {
	labels := make([]map[string]string, len(c.Nodes))
	for i, node := range c.Nodes {
		labels[i] = node.Labels
	}
	return labels
}

// LacksNodes reports whether the nodes could not be read.
func (c *Cluster) LacksNodes() bool {
	return c.IsPartial && !c.Given.Has(KindNode)
}

// NodeCount counts the nodes that exist.
func (c *Cluster) NodeCount() int {
	count := 0
	for _, node := range c.Nodes {
		if !node.IsTemplate {
			count++
		}
	}
	return count
}

// Has reports whether a node satisfies e, or can be started so that it does.
func (c *Cluster) Has(e labelexpr.Expression) bool {
	return slices.ContainsFunc(c.Nodes, func(node Node) bool { return node.Satisfies([]labelexpr.Expression{e}, e) })
}

// With returns the cluster as it is once a bundle's objects, other than workloads, are applied. A NodePool replaces the
// one of its name, and keeps its status. A node that is there already stays as it is.
func (c *Cluster) With(objects []Object) *Cluster {
	if len(objects) == 0 {
		return c
	}
	applied := *c
	applied.Nodes = slices.Clone(c.Nodes)
	applied.Objects = slices.Clip(c.Objects)
	for _, object := range objects {
		switch object := object.(type) {
		case *Node:
			applied.applyNode(*object)
		case *DeviceClass:
			applied.Objects = append(applied.Objects, &DeviceClass{Name: object.Name, DeviceSelector: object.DeviceSelector, IsNew: true})
		case *Volume, *Claim, *StorageClass:
			if !c.IsSample { // whose nodes are made up, so that no volume is within their reach
				applied.Objects = append(applied.Objects, asApplied(object))
			}
		case *Interceptor:
			brought := *object
			brought.IsNew = true
			applied.Objects = append(applied.Objects, &brought)
		default:
			applied.Objects = append(applied.Objects, object)
		}
	}
	return &applied
}

// asApplied marks a claim that was not read from a cluster as one to create.
func asApplied(object Object) Object {
	claim, isClaim := object.(*Claim)
	if !isClaim || claim.UID != "" {
		return object
	}
	applied := *claim
	applied.State = ClaimToCreate
	return &applied
}

func (c *Cluster) applyNode(node Node) {
	i := slices.IndexFunc(c.Nodes, func(other Node) bool { return other.Name == node.Name && other.IsTemplate == node.IsTemplate })
	switch {
	case i < 0 && (node.IsTemplate || !c.IsSample):
		node.IsPlanned = !node.IsTemplate
		c.Nodes = append(c.Nodes, node)
	case i >= 0 && node.IsTemplate:
		old, group := c.Nodes[i], *node.Group
		group.Used = old.Group.Used
		if old.Group.NotReady && maps.Equal(node.Labels, old.Labels) { // among which is its node class
			group.NotReady = true
		}
		node.Group = &group
		c.Nodes[i] = node
	}
}

// ObjectsOf returns the objects of one type, in order.
func ObjectsOf[T Object](objects []Object) []T {
	var found []T
	for _, object := range objects {
		if typed, ok := object.(T); ok {
			found = append(found, typed)
		}
	}
	return found
}

// Kubernetes supports no larger cluster.
const (
	MostNodes = 5000
	MostPods  = 150_000
)
