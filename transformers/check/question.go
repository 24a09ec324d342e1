package check

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/resid"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// A Question is about the workloads that the real cluster of a destination has already. It can be asked again of that
// cluster as a fix leaves it.
type Question struct {
	Destination
	Change   *NodeChange           // nil to ask about the cluster as it is
	NodeSets [][]string            // the nodes that the change is made to in each trial, always from the same start
	IsEach   bool                  // each trial answers only for the workloads that its change may concern
	Progress func(done, total int) // of a long trial; may be nil
}

// Trials returns how many times the question plays the cluster.
func (q Question) Trials() int {
	return max(len(q.NodeSets), 1)
}

// Ask plays each trial on a cluster, and returns what keep makes of each workload. Nothing else of a trial stays in memory.
func Ask[T any](q Question, c *cluster.Cluster, keep func(Pods) T) [][]T {
	start := simulation.Start(c)
	nodeSets := q.NodeSets
	if q.Change == nil {
		nodeSets = [][]string{nil}
	}
	return parallel.Map(nodeSets, func(nodes []string) []T {
		outcome := q.answer(c, start, nodes)
		kept := make([]T, len(outcome.Results))
		for i := range outcome.Results {
			kept[i] = keep(q.judge(outcome, i))
		}
		return kept
	})
}

func (q Question) answer(c *cluster.Cluster, start *simulation.State, nodes []string) *simulation.Outcome {
	switch {
	case q.Change == nil:
		return simulation.Audit(start)
	case q.IsEach:
		return play(start, simulation.Brief, q.steps(c, nodes)...)
	}
	return play(start, simulation.Full, q.steps(c, nodes)...)
}

// judge finds the faults of one workload of an outcome.
func (q Question) judge(outcome *simulation.Outcome, result int) Pods {
	w := outcome.Results[result].Workload
	source := rewrite.Source{APIVersion: w.APIVersion, Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}
	object := workload.Object{Kind: w.Kind, Namespace: w.Namespace, Name: w.Name}
	object.Group, object.Version = resid.ParseGroupVersion(w.APIVersion)
	accepted := q.Plan.AcceptedFor(object, placement.Placement(w.Spec.PodPlacement).Class(w.Daemon))
	pods := Pods{Subject: rewrite.Subject{Source: source, Accept: accepted}, On: []OnCluster{{outcome, &outcome.Results[result]}}}
	pods.judgeRunning()
	return pods
}

// NewlyStranded returns the workloads that would come back on a destination's cluster as it is, and not on the same cluster
// with its pods placed otherwise. Each has only the faults that say so.
func NewlyStranded(d Destination, after *cluster.Cluster) []Pods {
	audit := func(c *cluster.Cluster) []Pods {
		return Ask(Question{Destination: d}, c, func(p Pods) Pods { return p })[0]
	}
	was := map[string]*simulation.Result{}
	for _, p := range audit(d.Real()) {
		was[p.On[0].Workload.ID] = p.On[0].Result
	}
	all := audit(after)
	for i, p := range all {
		before, now := was[p.On[0].Workload.ID], p.On[0]
		isStranded := now.Stranded != nil && (before.Stranded == nil || before.Stranded.Pods < now.Stranded.Pods)
		isNarrowed := len(now.Narrowed) > len(before.Narrowed)
		all[i].Faults = slices.DeleteFunc(p.Faults, func(f Fault) bool {
			isNew := f.Kind == Stranded && isStranded || (f.Kind == LeavesNodes || f.Kind == WillNotComeBack) && isNarrowed
			return !isNew
		})
	}
	return all
}
