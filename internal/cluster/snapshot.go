package cluster

import (
	"iter"
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// A Snapshot is a cluster at one moment, whose nodes, pods, claims and volumes can be changed.
//
// A fork shares all that it has not changed. So while a fork is in use, the snapshot that it came from must not be
// changed. One that is not changed is safe for concurrent use.
type Snapshot struct {
	*Catalog
	parent *Snapshot
	id     *identity
	nodes  []*NodeInfo // by index; nil for one that was removed

	// These hold only the changes since the fork.
	nodeIndex map[string]int
	claims    map[types.NamespacedName]*Claim
	volumes   map[string]*Volume
	unbound   map[*volumeList][]*Volume // what is left of each list
	log       podLog

	nodeChanges int // how often a node was added, updated or removed
}

// A NodeInfo is a node with its pods.
type NodeInfo struct {
	*Node
	Index int // it never changes. The nodes of the Cluster have theirs
	Pods  []*Pod

	IsCordoned              bool
	NewPods                 int   // how many of its pods were not read from the cluster
	LowestPriority          int32 // of its pods
	ScoredCPU, ScoredMemory int64
	cpu, memory, slots      room // apart from the others, since every pod asks about them
	requested               Amounts
	owner                   *identity // of the snapshot that may modify it
}

// An identity stands for a snapshot. A result that holds a node then does not keep the node's whole snapshot in memory.
type identity struct{ _ byte }

type room struct {
	allocatable, requested int64
	known                  bool
}

// NewSnapshot returns the snapshot of a cluster. A pod on a node that was not given is left out.
func NewSnapshot(c *Cluster) *Snapshot {
	s := &Snapshot{Catalog: newCatalog(c), id: new(identity)}
	for i := range c.Nodes {
		s.AddNode(&c.Nodes[i])
	}
	for _, pod := range c.Pods {
		if s.Node(pod.Node) != nil {
			s.AddPod(pod)
		}
	}
	s.addStorage(c.Objects)
	return s
}

// Fork returns a snapshot that starts as s is, and can be changed without changing s.
func (s *Snapshot) Fork() *Snapshot {
	return &Snapshot{Catalog: s.Catalog, parent: s, id: new(identity), nodes: slices.Clone(s.nodes)}
}

// Branch is Fork for a snapshot that will be forked in its turn. The branch has its own copy of all the changes since the
// cluster was read, so that no chain of forks grows, which every lookup would have to walk.
func (s *Snapshot) Branch() *Snapshot {
	branch := &Snapshot{Catalog: s.Catalog, parent: s.asRead(), id: new(identity), nodes: slices.Clone(s.nodes)}
	forks := slices.Collect(s.layers())
	for _, fork := range slices.Backward(forks[:len(forks)-1]) {
		putAll(&branch.nodeIndex, fork.nodeIndex)
		putAll(&branch.claims, fork.claims)
		putAll(&branch.volumes, fork.volumes)
		putAll(&branch.unbound, fork.unbound)
		branch.log.entries = append(branch.log.entries, fork.log.entries...)
	}
	return branch
}

// asRead returns the snapshot that all the forks start from.
func (s *Snapshot) asRead() *Snapshot {
	for s.parent != nil {
		s = s.parent
	}
	return s
}

// layers yields s, and each snapshot that it is a fork of.
func (s *Snapshot) layers() iter.Seq[*Snapshot] {
	return func(yield func(*Snapshot) bool) {
		for layer := s; layer != nil && yield(layer); {
			layer = layer.parent
		}
	}
}

// Nodes returns the nodes by index, templates included, with nil for each that was removed. It must not be modified.
func (s *Snapshot) Nodes() []*NodeInfo {
	return s.nodes
}

// ExistingNodes yields the nodes that are no templates.
func (s *Snapshot) ExistingNodes() iter.Seq[*NodeInfo] {
	return func(yield func(*NodeInfo) bool) {
		for _, node := range s.nodes {
			if node != nil && !node.IsTemplate && !yield(node) {
				return
			}
		}
	}
}

// Node returns the node that exists with this name, or nil.
func (s *Snapshot) Node(name string) *NodeInfo {
	for layer := range s.layers() {
		if i, found := layer.nodeIndex[name]; found {
			return s.nodes[i]
		}
	}
	return nil
}

// AddNode adds a node with no pods.
func (s *Snapshot) AddNode(node *Node) *NodeInfo {
	info := &NodeInfo{Node: node, Index: len(s.nodes), IsCordoned: node.hasCordon(), LowestPriority: math.MaxInt32, owner: s.id}
	info.cpu.allocatable, info.cpu.known = node.Allocatable[corev1.ResourceCPU]
	info.memory.allocatable, info.memory.known = node.Allocatable[corev1.ResourceMemory]
	info.slots.allocatable, info.slots.known = node.Allocatable[corev1.ResourcePods]
	s.nodes = append(s.nodes, info)
	s.nodeChanges++
	if !node.IsTemplate {
		put(&s.nodeIndex, node.Name, info.Index)
	}
	return info
}

// UpdateNode gives the node of that name other labels and taints.
func (s *Snapshot) UpdateNode(node *Node) {
	info := s.modifiable(node.Name)
	info.Node = node
	info.IsCordoned = node.hasCordon()
	s.nodeChanges++
}

func (n *Node) hasCordon() bool {
	cordon := Cordon()
	return slices.ContainsFunc(n.Taints, func(taint corev1.Taint) bool { return taint.MatchTaint(&cordon) && taint.Value == "" })
}

// RemoveNode removes a node with its pods.
func (s *Snapshot) RemoveNode(name string) {
	node := s.Node(name)
	for _, pod := range slices.Clone(node.Pods) {
		s.RemovePod(pod)
	}
	s.nodes[node.Index] = nil
	s.nodeChanges++
}

// AddPod puts a pod on its Node, which must exist.
func (s *Snapshot) AddPod(pod *Pod) {
	node := s.modifiable(pod.Node)
	node.Pods = append(node.Pods, pod)
	node.LowestPriority = min(node.LowestPriority, pod.Priority)
	s.count(node, pod, +1)
}

// RemovePod takes a pod off its node, if it is there.
func (s *Snapshot) RemovePod(pod *Pod) {
	if !s.HasPod(pod) {
		return
	}
	node := s.modifiable(pod.Node)
	node.Pods = slices.DeleteFunc(node.Pods, func(other *Pod) bool { return other == pod })
	node.updateLowestPriority()
	s.count(node, pod, -1)
}

// updateLowestPriority is for a node that has lost a pod.
func (n *NodeInfo) updateLowestPriority() {
	before := n.LowestPriority
	n.LowestPriority = math.MaxInt32
	for _, pod := range n.Pods {
		n.LowestPriority = min(n.LowestPriority, pod.Priority)
		if n.LowestPriority == before {
			return
		}
	}
}

// HasPod reports whether the pod is on a node.
func (s *Snapshot) HasPod(pod *Pod) bool {
	node := s.Node(pod.Node)
	return node != nil && slices.Contains(node.Pods, pod)
}

func (s *Snapshot) modifiable(name string) *NodeInfo {
	node := s.Node(name)
	if node.owner != s.id {
		node = new(*node)
		node.owner = s.id
		node.Pods = slices.Clone(node.Pods)
		node.requested = maps.Clone(node.requested)
		s.nodes[node.Index] = node
	}
	return node
}

func (s *Snapshot) count(node *NodeInfo, pod *Pod, sign int) {
	s.log.entries = append(s.log.entries, logEntry{pod, int32(node.Index), int32(sign)})
	node.slots.requested += int64(sign)
	if pod.MadeBy != nil {
		node.NewPods += sign
	}
	node.ScoredCPU += int64(sign) * pod.ScoredCPU
	node.ScoredMemory += int64(sign) * pod.ScoredMemory
	for name, amount := range pod.Requests {
		if r := node.room(name); r != nil {
			r.requested += int64(sign) * amount
		} else {
			put((*map[corev1.ResourceName]int64)(&node.requested), name, node.requested[name]+int64(sign)*amount)
		}
	}
}

func (n *NodeInfo) room(name corev1.ResourceName) *room {
	switch name {
	case corev1.ResourceCPU:
		return &n.cpu
	case corev1.ResourceMemory:
		return &n.memory
	case corev1.ResourcePods:
		return &n.slots
	}
	return nil
}

// Room returns how much the node has of a resource, and how much of that its pods request. A node that gives its other
// resources has none of an extended one that it does not name.
func (n *NodeInfo) Room(name corev1.ResourceName) (allocatable, requested int64, known bool) {
	if r := n.room(name); r != nil {
		return r.allocatable, r.requested, r.known
	}
	allocatable, known = n.Allocatable[name]
	mayHaveSome := name == corev1.ResourceEphemeralStorage || n.HasNewDevices && IsExtended(name)
	return allocatable, n.requested[name], known || n.Allocatable != nil && !mayHaveSome
}

// put makes the map when it is first written, since most forks write few of theirs.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}

func putAll[K comparable, V any](m *map[K]V, entries map[K]V) {
	if *m == nil {
		*m = maps.Clone(entries)
		return
	}
	maps.Copy(*m, entries)
}
