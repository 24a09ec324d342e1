package scheduler

import (
	"math/bits"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/lists"
)

// A NodeMatch says which nodes admit a pod by their names, labels and taints: the plugins NodeName, NodeAffinity,
// TaintToleration and NodeUnschedulable. The pods of a cluster are much alike, so one serves many, in every fork.
type NodeMatch struct {
	nodeName     string
	affinity     nodeAffinity
	tolerations  []corev1.Toleration
	selectorFrom map[string]cluster.Origin
	mindsCordon  bool

	nodes    []*cluster.Node // as they were before any fork
	failures []failures      // for each of those
}

// failures has a bit for each plugin that a node fails.
type failures uint8

const (
	failsName failures = 1 << iota
	failsLabels
	failsTaints
)

func (f failures) count() int {
	return bits.OnesCount8(uint8(f))
}

// first keeps only the bit of the plugin that comes first.
func (f failures) first() failures {
	return f & -f
}

// startingNodes are the nodes as they were before any fork. All forks share what is known of them.
type startingNodes struct {
	nodes            []*cluster.Node
	infos, templates []*cluster.NodeInfo
	matches          sync.Map // each *NodeMatch, by its key
	topologies       sync.Map // each *topology, by its key
}

// Match returns the nodes whose name, labels and taints admit a pod spec. Equal specs share a result.
func (s *Scheduler) Match(spec *cluster.PodSpec) *NodeMatch {
	terms := spec.NodeTerms()
	key := matchKey(spec, terms)
	if known, found := s.start.matches.Load(key); found {
		return known.(*NodeMatch)
	}
	m := &NodeMatch{
		nodeName: spec.NodeName, affinity: newNodeAffinity(spec.PodPlacement, terms), tolerations: validTolerations(spec.Tolerations),
		selectorFrom: spec.SelectorFrom, nodes: s.start.nodes, failures: make([]failures, len(s.start.nodes)),
	}
	m.mindsCordon = m.IsKeptOffBy(cluster.Cordon())
	for i, node := range m.nodes {
		m.failures[i] = m.test(node)
	}
	known, _ := s.start.matches.LoadOrStore(key, m)
	return known.(*NodeMatch)
}

func matchKey(spec *cluster.PodSpec, terms []corev1.NodeSelectorTerm) string {
	var key strings.Builder
	add := func(words ...string) {
		for _, word := range words {
			key.WriteString(word)
			key.WriteByte(0)
		}
		key.WriteByte('\n')
	}
	add(spec.NodeName)
	if required := spec.NodeAffinity().RequiredDuringSchedulingIgnoredDuringExecution; required != nil && len(required.NodeSelectorTerms) == 0 {
		add("no term") // which no node matches
	}
	for _, t := range spec.Tolerations {
		add(t.Key, string(t.Operator), t.Value, string(t.Effect))
	}
	for _, term := range terms {
		add("term", labelexpr.Key(term.MatchExpressions), labelexpr.Key(term.MatchFields))
		for _, e := range term.MatchExpressions {
			add(string(spec.SelectorFrom[e.Key].Kind), spec.SelectorFrom[e.Key].Name)
		}
	}
	return key.String()
}

func (m *NodeMatch) test(node *cluster.Node) failures {
	var failed failures
	if m.nodeName != "" && (node.IsTemplate || node.Name != m.nodeName) {
		failed |= failsName
	}
	if !m.affinity.matches(node) {
		failed |= failsLabels
	}
	if slices.ContainsFunc(node.Taints, m.IsKeptOffBy) {
		failed |= failsTaints
	}
	return failed
}

func (m *NodeMatch) failuresOf(node *cluster.NodeInfo) failures {
	if node.Index < len(m.nodes) && m.nodes[node.Index] == node.Node {
		return m.failures[node.Index]
	}
	return m.test(node.Node)
}

// Admits reports whether nothing about the node itself keeps the pod off it.
func (m *NodeMatch) Admits(node *cluster.NodeInfo) bool {
	if node.IsCordoned && m.mindsCordon { // a drain may have cordoned most nodes
		return false
	}
	return m.failuresOf(node) == 0
}

// HasOneReason reports whether Reasons gives exactly one reason.
func (m *NodeMatch) HasOneReason(node *cluster.NodeInfo) bool {
	return m.failuresOf(node).count() == 1
}

// Selects reports whether the node has the name and labels that the pod asks for, whatever its taints.
func (m *NodeMatch) Selects(node *cluster.NodeInfo) bool {
	return m.failuresOf(node)&^failsTaints == 0
}

// Cause returns the cause of the first of the node's Reasons, or "" if it admits the pod.
func (m *NodeMatch) Cause(node *cluster.NodeInfo) Cause {
	switch failed := m.failuresOf(node); {
	case failed&failsName != 0:
		return CauseNodeName
	case failed&failsLabels != 0:
		return CauseLabel
	case failed&failsTaints != 0:
		return m.taintReason(node.Node).Cause()
	}
	return ""
}

// Reasons returns all that keep the pod off the node.
func (m *NodeMatch) Reasons(node *cluster.NodeInfo) []Reason {
	var reasons []Reason
	failed := m.failuresOf(node)
	if failed&failsName != 0 {
		reasons = append(reasons, OtherNodeName{m.nodeName})
	}
	if failed&failsLabels != 0 {
		reasons = append(reasons, m.affinity.missing(node.Node, m.selectorFrom))
	}
	if failed&failsTaints != 0 {
		reasons = append(reasons, m.taintReason(node.Node))
	}
	return reasons
}

// mostTaintSets is how many different sets of lasting taints Explain tells apart.
const mostTaintSets = 16

// Explain gives the first reason of each of some nodes, none of which admits the pod.
func (m *NodeMatch) Explain(nodes []*cluster.NodeInfo) []Rejection {
	const mostCompared = 8
	var (
		rejections         []Rejection // each has only its first node, until all nodes are counted
		byLabels, byTaints []int       // indexes of rejections
		further            = -1        // the index of FurtherTaints
	)
	indexes := make([]int32, len(nodes))
	for n, node := range nodes {
		known := &byLabels
		compared := byLabels[max(len(byLabels)-mostCompared, 0):]
		if m.failuresOf(node) == failsTaints {
			known, compared = &byTaints, byTaints
		}
		index := len(rejections)
		switch i := slices.IndexFunc(compared, func(r int) bool { return m.hasSameFirstReason(rejections[r].Nodes[0], node) }); {
		case i >= 0:
			index = compared[i]
		case known != &byTaints || len(byTaints) < mostTaintSets || len(cluster.Lasting(node.Taints)) < len(node.Taints):
			*known = append(*known, index)
			rejections = append(rejections, Rejection{Reason: m.Reasons(node)[0], Nodes: nodes[n : n+1]})
		case further < 0:
			further = index
			rejections = append(rejections, Rejection{Reason: FurtherTaints{}})
		default:
			index = further
		}
		indexes[n] = int32(index)
	}
	for i, group := range groupNodes(nodes, indexes, len(rejections)) {
		rejections[i].Nodes = group
	}
	if further < 0 {
		return inOrderOfNodes(Merge(rejections...))
	}
	last := rejections[further]
	return append(inOrderOfNodes(Merge(slices.Delete(rejections, further, further+1)...)), last)
}

// groupNodes puts each node into the group with its index. A cluster has many nodes and few groups, so no group grows by steps.
func groupNodes(nodes []*cluster.NodeInfo, indexes []int32, count int) [][]*cluster.NodeInfo {
	if count == 1 {
		return [][]*cluster.NodeInfo{nodes}
	}
	sizes := make([]int, count)
	for _, index := range indexes {
		sizes[index]++
	}
	groups := lists.Map(sizes, func(size int) []*cluster.NodeInfo { return make([]*cluster.NodeInfo, 0, size) })
	for n, index := range indexes {
		groups[index] = append(groups[index], nodes[n])
	}
	return groups
}

// inOrderOfNodes sorts the nodes of each rejection, and the rejections by their first nodes.
func inOrderOfNodes(rejections []Rejection) []Rejection {
	byIndex := func(a, b *cluster.NodeInfo) int { return a.Index - b.Index }
	for _, r := range rejections {
		slices.SortFunc(r.Nodes, byIndex)
	}
	slices.SortFunc(rejections, func(a, b Rejection) int { return byIndex(a.Nodes[0], b.Nodes[0]) })
	return rejections
}

// hasSameFirstReason is true only of nodes that have, and takes much less time than to work the reason out.
func (m *NodeMatch) hasSameFirstReason(a, b *cluster.NodeInfo) bool {
	switch failed := m.failuresOf(b).first(); {
	case failed != m.failuresOf(a).first():
		return false
	case failed&failsName != 0:
		return true
	case failed&failsLabels != 0:
		return m.affinity.isOneExpression() && !a.IsTemplate && !b.IsTemplate || m.affinity.readsSame(a.Node, b.Node)
	}
	return slices.EqualFunc(a.Taints, b.Taints, func(a, b corev1.Taint) bool { return a.MatchTaint(&b) && a.Value == b.Value })
}
