package check

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
)

// A Shrinking says which of some nodes can go together, and what holds the others.
type Shrinking struct {
	Removable []string
	Holds     []Hold
}

// A Hold is why some nodes of one type stay.
type Hold struct {
	Nodes          []string
	IsControlPlane bool
	Pods           *Pods // the workload that breaks if the first node goes too; nil if the search ended before it tried that
}

// A shrinkSearch looks for a large set of nodes that can be drained at once. Its result was played from the start, and judged.
type shrinkSearch struct {
	Question
	start     *simulation.State
	load      simulation.Load
	removable []string
	drained   *simulation.State // once the removable nodes are drained
	failures  int               // of the trials that were played
	podsLeft  int               // that its trials may yet move, which bounds its time

	// The first search only asks that no pod waits, and its result is judged in full. If that fails, a second search judges each set.
	judgesEachSet bool
}

// WithoutAutoscalers returns the destination with clusters that start no nodes.
func (d Destination) WithoutAutoscalers() Destination {
	d.Clusters = lists.Map(d.Clusters, func(original *cluster.Cluster) *cluster.Cluster {
		c := *original
		c.Nodes = lists.Keep(c.Nodes, func(node cluster.Node) bool { return !node.IsTemplate })
		return &c
	})
	return d
}

// The bounds of the search. It ends when its trials have moved so many pods, and so many more for each pod of the cluster.
const (
	podsToMove       = 200_000
	podsToMovePerPod = 8
	playsOfFullTrial = 4  // the other orders, and the comparison
	copiesPerMove    = 10 // a trial that starts from a drained state copies the earlier moves, which takes less time
	mostExplanations = 12

	// After so many failures the cluster is nearly full, and most of the nodes that are left will fail too. If each trial also
	// moves so many pods, a quicker trial comes first, although it may rule out a node that could go.
	manyFailures = 12
	manyPods     = 300
)

// Shrink searches among the nodes of the question's trial. Its destination must be without autoscalers, which would start a
// node in the place of a node that goes.
func Shrink(q Question) Shrinking {
	c := q.Real()
	s := &shrinkSearch{Question: q, start: simulation.Start(c)}
	s.load = simulation.LoadOf(s.start)
	chosen := nodesNamed(c, q.NodeSets[0])
	workers := lists.Keep(chosen, func(node cluster.Node) bool { return !placement.IsControlPlane(node.Labels) })
	alone := parallel.Map(workers, func(node cluster.Node) *Pods { return s.firstBroken([]string{node.Name}, simulation.Brief) })
	var candidates []string
	heldAlone := map[string]*Pods{}
	for i, node := range workers {
		if heldAlone[node.Name] = alone[i]; alone[i] == nil {
			candidates = append(candidates, node.Name)
		}
	}
	slices.SortStableFunc(candidates, func(a, b string) int { return cmp.Compare(s.load.Share(a), s.load.Share(b)) })
	s.search(candidates)
	if s.breaksAnything(s.drained) {
		s.judgesEachSet = true
		s.search(candidates)
	}
	return Shrinking{Removable: slices.Sorted(slices.Values(s.removable)), Holds: s.holds(chosen, heldAlone)}
}

// search starts with no node drained.
func (s *shrinkSearch) search(candidates []string) {
	s.removable, s.drained, s.failures = nil, s.start, 0
	s.podsLeft = podsToMove + podsToMovePerPod*len(s.Real().Pods)
	s.add(candidates, len(candidates))
}

func (s *shrinkSearch) breaksAnything(drained *simulation.State) bool {
	return drained != s.start && s.firstBrokenIn(simulation.Compare(s.start, drained, simulation.Full)) != nil
}

// add accepts as many of some nodes as it can: all together, or else each half in turn.
func (s *shrinkSearch) add(nodes []string, total int) {
	if len(nodes) == 0 || s.podsLeft <= 0 {
		return
	}
	if drained := s.drainAlso(nodes); drained != nil {
		s.removable, s.drained = slices.Concat(s.removable, nodes), drained
		if s.Progress != nil {
			s.Progress(len(s.removable), total)
		}
	} else if half := len(nodes) / 2; half > 0 {
		s.add(nodes[:half], total)
		s.add(nodes[half:], total)
	}
}

// drainAlso returns the state without the removable nodes and some more, or nil if they cannot go. It asks the cheapest question first.
func (s *shrinkSearch) drainAlso(more []string) *simulation.State {
	all := slices.Concat(s.removable, more)
	isCostly := s.failures >= manyFailures && s.load.PodsOn(s.removable) >= manyPods
	if !s.load.FitsWithout(all) || isCostly && s.leavesPodsWaiting(more) {
		return nil
	}
	drained := s.drainTogether(all)
	if drained == nil {
		s.failures++
	}
	return drained
}

// leavesPodsWaiting drains some nodes after the removable nodes, which moves only the pods that are on them by then.
func (s *shrinkSearch) leavesPodsWaiting(nodes []string) bool {
	s.podsLeft -= s.load.PodsOn(nodes) + len(nodes) + s.load.PodsOn(s.removable)/copiesPerMove
	return simulation.Play(s.drained, simulation.Drain{Nodes: nodes}).HasWaitingPods()
}

// drainTogether returns nil if a drain from the start fails.
func (s *shrinkSearch) drainTogether(nodes []string) *simulation.State {
	s.podsLeft -= s.load.PodsOn(nodes) + len(nodes)
	after := simulation.Play(s.start, simulation.Drain{Nodes: nodes})
	if after.HasWaitingPods() {
		return nil
	}
	s.podsLeft -= playsOfFullTrial * s.load.PodsOn(nodes)
	if s.judgesEachSet && s.breaksAnything(after) {
		return nil
	}
	return after
}

func (s *shrinkSearch) firstBroken(nodes []string, detail simulation.Detail) *Pods {
	return s.firstBrokenIn(play(s.start, detail, simulation.Drain{Nodes: nodes}))
}

// firstBrokenIn counts every warning but an outage, which a drain of one node at a time avoids.
func (s *shrinkSearch) firstBrokenIn(outcome *simulation.Outcome) *Pods {
	for i := range outcome.Results {
		pods := s.judge(outcome, i)
		pods.Faults = lists.Keep(pods.Faults, func(f Fault) bool { return f.Severity != finding.Info && f.Kind != Outage })
		if len(pods.Faults) > 0 {
			return &pods
		}
	}
	return nil
}

// holds groups the nodes that stay by their type, and by the workload that keeps a node from going even alone.
func (s *shrinkSearch) holds(chosen []cluster.Node, heldAlone map[string]*Pods) []Hold {
	type likeness struct {
		nodeType       cluster.NodeType
		workload       string
		fault          FaultKind
		isControlPlane bool
	}
	var holds []Hold
	places, isRemovable := map[likeness]int{}, sets.New(s.removable...)
	for _, node := range chosen {
		if isRemovable.Has(node.Name) {
			continue
		}
		like := likeness{nodeType: node.Type(), isControlPlane: placement.IsControlPlane(node.Labels)}
		if pods := heldAlone[node.Name]; pods != nil {
			like.workload = pods.On[0].Workload.ID
			like.fault = pods.Faults[0].Kind
		}
		if _, isKnown := places[like]; !isKnown {
			places[like] = len(holds)
			holds = append(holds, Hold{IsControlPlane: like.isControlPlane, Pods: heldAlone[node.Name]})
		}
		holds[places[like]].Nodes = append(holds[places[like]].Nodes, node.Name)
	}
	explained := 0
	for i, hold := range holds {
		if hold.Pods == nil && !hold.IsControlPlane && explained < mostExplanations {
			holds[i].Pods = s.firstBroken(append(slices.Clip(s.removable), hold.Nodes[0]), simulation.Full)
			explained++
		}
	}
	return holds
}
