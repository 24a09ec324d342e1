// Package scheduler binds pods to the nodes of a snapshot, as kube-scheduler does with its default profile.
//
// Each filter is in a file with the name of the plugin that it follows, in kubernetes/kubernetes,
// pkg/scheduler/framework/plugins. Where kube-scheduler draws lots, this one is the same on every run.
package scheduler

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

// A Scheduler acts on one snapshot.
type Scheduler struct {
	*cluster.Snapshot
	start  *startingNodes
	next   int // the node that the next search starts from
	cache  countsCache
	parent *Scheduler // nil unless it is a fork

	scoresFewer bool
}

// A PodInfo is a pod that is yet to be bound.
type PodInfo struct {
	*cluster.Pod
	Match    *NodeMatch
	OnlyNode string // that of a DaemonSet's pod
}

// A Binding is a pod on its node, and those that it took the place of.
type Binding struct {
	Pod     *cluster.Pod
	Victims []*cluster.Pod
}

// A filter is a plugin's view of the snapshot, for one pod.
type filter interface {
	passes(node *cluster.NodeInfo) bool
	// explain says why these nodes do not.
	explain(nodes []*cluster.NodeInfo) []Rejection
}

// New returns a scheduler for the snapshot.
func New(snapshot *cluster.Snapshot) *Scheduler {
	start := &startingNodes{infos: slices.Clone(snapshot.Nodes())}
	for _, node := range snapshot.Nodes() {
		start.nodes = append(start.nodes, node.Node)
		if node.IsTemplate {
			start.templates = append(start.templates, node)
		}
	}
	return &Scheduler{Snapshot: snapshot, start: start}
}

// Fork returns a scheduler for a fork of the snapshot.
func (s *Scheduler) Fork() *Scheduler {
	return &Scheduler{Snapshot: s.Snapshot.Fork(), start: s.start, next: s.next, parent: s}
}

// Branch returns a scheduler for a branch of the snapshot.
func (s *Scheduler) Branch() *Scheduler {
	return &Scheduler{Snapshot: s.Snapshot.Branch(), start: s.start, next: s.next}
}

// filters returns the filters that depend on more than the pod and the node. A pod with a nodeName passes the scheduler by,
// and meets only the kubelet.
func (s *Scheduler) filters(pod PodInfo) []filter {
	var filters []filter
	if pod.NodeName == "" {
		filters = append(filters, s.volumeBinding(pod)...)
		filters = append(filters, s.volumeZone(pod)...)
		filters = append(filters, s.volumeRestrictions(pod)...)
		filters = append(filters, s.nodeVolumeLimits(pod)...)
		filters = append(filters, s.dynamicResources(pod)...)
		filters = append(filters, s.podTopologySpread(pod)...)
		filters = append(filters, s.interPodAffinity(pod)...)
	}
	filters = append(filters, nodePorts(pod)...)
	filters = append(filters, nodeResourcesFit(pod)...)
	return append(filters, s.groupLimits(pod)...)
}

// passesAll moves the filter that fails to the front, since it is likely to fail on the next node too.
func passesAll(filters []filter, node *cluster.NodeInfo) bool {
	for i, f := range filters {
		if !f.passes(node) {
			if i > 0 {
				filters[0], filters[i] = f, filters[0]
			}
			return false
		}
	}
	return true
}

// candidates returns the nodes that the pod could be for, among which are templates and nils.
func (s *Scheduler) candidates(pod PodInfo) []*cluster.NodeInfo {
	if pod.OnlyNode != "" {
		return []*cluster.NodeInfo{s.Node(pod.OnlyNode)}
	}
	return s.Nodes()
}

func (pod PodInfo) mayUse(node *cluster.NodeInfo) bool {
	return node != nil && pod.Match.Admits(node) && !node.IsTemplate
}

// feasible returns up to nodesToScore nodes that pass every filter, and where the next search is to start.
func (s *Scheduler) feasible(pod PodInfo) (found []*cluster.NodeInfo, next int) {
	nodes, filters := s.candidates(pod), s.filters(pod)
	enough := nodesToScore
	if s.scoresFewer && len(nodes) > nodesToScore {
		enough = fewerNodesToScore
	}
	found = make([]*cluster.NodeInfo, 0, min(len(nodes), enough))
	next = s.next % max(len(nodes), 1)
	for range nodes {
		if node := nodes[next]; pod.mayUse(node) && passesAll(filters, node) {
			found = append(found, node)
		}
		if next++; next == len(nodes) {
			next = 0
		}
		if len(found) == enough {
			return found, next
		}
	}
	return found, s.next
}

// Feasible returns up to nodesToScore nodes that the pod fits as they are.
func (s *Scheduler) Feasible(pod PodInfo) []*cluster.NodeInfo {
	nodes, _ := s.feasible(pod)
	return nodes
}

// nodesToScore is where the search for nodes that fit stops. That is kube-scheduler's minimum. From 200 nodes on it goes
// further, so that a pod would cost more the larger the cluster is. Neither misses the only node that fits.
const nodesToScore = 100

// fewerNodesToScore takes its place after ScoreFewerNodes.
const fewerNodesToScore = 30

// ScoreFewerNodes is for a run that only asks whether all the pods get a node. In a cluster where kube-scheduler too scores only
// some of the nodes, the search for nodes that fit then stops earlier.
func (s *Scheduler) ScoreFewerNodes() {
	s.scoresFewer = true
}

// Schedule binds the pod to the best node, if need be in the place of pods of a lower priority. If it fails, the
// snapshot is as it was.
func (s *Scheduler) Schedule(pod PodInfo) (binding Binding, bound bool) {
	node, victims := s.choose(pod)
	if node == nil || s.multiAttach(pod, node, victims) != nil {
		return Binding{}, false
	}
	for _, victim := range victims {
		s.RemovePod(victim)
	}
	s.bindVolumes(pod, node)
	placed := *pod.Pod
	placed.Node = node.Name
	s.AddPod(&placed)
	return Binding{&placed, victims}, true
}

// choose returns nil if there is no node for the pod.
func (s *Scheduler) choose(pod PodInfo) (node *cluster.NodeInfo, victims []*cluster.Pod) {
	nodes, next := s.feasible(pod)
	if len(nodes) == 0 {
		return s.preempt(pod)
	}
	s.next = next
	return s.best(pod, nodes), nil
}

// FitsOn reports whether the pod passes every filter on one node.
func (s *Scheduler) FitsOn(pod PodInfo, node *cluster.NodeInfo) bool {
	return pod.mayUse(node) && passesAll(s.filters(pod), node)
}

// Explain says what keeps a pod that cannot be scheduled off each node. A template is explained only by its name, labels
// and taints.
func (s *Scheduler) Explain(pod PodInfo) []Rejection {
	candidates := s.candidates(pod)
	nodes := make([]*cluster.NodeInfo, 0, len(candidates))
	for _, node := range candidates {
		if node != nil && (!node.IsTemplate || !pod.Match.Admits(node)) {
			nodes = append(nodes, node)
		}
	}
	mismatched, admitting := splitNodes(nodes, pod.Match.Admits)
	rejections := pod.Match.Explain(mismatched)
	filters := s.filters(pod)
	for _, f := range filters {
		var failing []*cluster.NodeInfo
		if failing, admitting = splitNodes(admitting, f.passes); len(failing) > 0 {
			rejections = append(rejections, f.explain(failing)...)
		}
	}
	if len(admitting) > 0 { // so it would be bound, and then not start
		if reason := s.multiAttach(pod, s.best(pod, admitting), nil); reason != nil {
			rejections = append(rejections, Rejection{Reason: reason, Nodes: admitting})
		}
	}
	for i := range rejections {
		r := &rejections[i]
		r.Nearest, r.Also = nearestOf(r.Nodes, pod, filters)
		if skew, isSkew := r.Reason.(MaxSkew); isSkew {
			r.Reason = s.withHelpingPolicies(skew, pod, r.Nodes)
		}
	}
	return rejections
}

// splitNodes returns the nodes that fail a test and the nodes that pass, each in their order. It overwrites nodes with the larger part.
func splitNodes(nodes []*cluster.NodeInfo, passes func(*cluster.NodeInfo) bool) (failing, passing []*cluster.NodeInfo) {
	results := lists.Map(nodes, passes)
	mostPass := 2*lists.Count(results, func(passed bool) bool { return passed }) >= len(nodes)
	var fewer []*cluster.NodeInfo
	more := nodes[:0]
	for i, node := range nodes {
		if results[i] == mostPass {
			more = append(more, node)
		} else {
			fewer = append(fewer, node)
		}
	}
	if mostPass {
		return fewer, slices.Clip(more)
	}
	return slices.Clip(more), fewer
}

// Templates returns the templates of the groups that can grow.
func (s *Scheduler) Templates() []*cluster.NodeInfo {
	return s.start.templates
}
