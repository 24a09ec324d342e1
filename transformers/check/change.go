package check

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/simulation"
)

// A NodeChange is what is done to the nodes of a trial.
type NodeChange struct {
	Action Action
	Add    int // how many nodes join before the action, each like the next node of the trial
	Surge  int // of Replace
	// The edit is made to the nodes that join. If none join, it is made to the nodes of the trial.
	Edit        simulation.NodeEdit
	Allocatable cluster.Amounts // of the nodes that join, as far as it differs
}

// An Action is what becomes of the nodes of a trial.
type Action int

// The actions.
const (
	Keep    Action = iota
	Drain          // they are cordoned, and their pods evicted
	Lose           // they are deleted with their pods
	Down           // they stop answering, and stay
	Replace        // each in turn is drained and deleted, and a new node joins
)

// AddsNodes reports whether new nodes join.
func (c NodeChange) AddsNodes() bool {
	return c.Add > 0 || c.Action == Replace
}

// steps returns the steps of a trial on a cluster.
func (q Question) steps(c *cluster.Cluster, nodes []string) (steps []simulation.Step) {
	change, edit := q.Change, q.Change.Edit
	if change.AddsNodes() {
		edit = simulation.NodeEdit{}
	}
	if change.Add > 0 {
		steps = append(steps, simulation.AddNodes{Nodes: change.newNodes(c, nodes, change.Add)})
	}
	switch change.Action {
	case Keep:
		if change.Add == 0 {
			steps = append(steps, simulation.EditNodes{Nodes: nodes, Edit: edit})
		}
	case Drain:
		steps = append(steps, simulation.Drain{Nodes: nodes, Edit: edit})
	case Lose:
		steps = append(steps, simulation.RemoveNodes{Nodes: nodes})
	case Down:
		steps = append(steps, simulation.FailNodes{Nodes: nodes})
	case Replace:
		replace := simulation.ReplaceNodes{Old: slices.Sorted(slices.Values(nodes)), New: change.newNodes(c, nodes, len(nodes)), Surge: change.Surge}
		replace.Progress = q.Progress
		steps = append(steps, replace)
	}
	return steps
}

// newNodes returns nodes that are like some nodes of a cluster, each in turn by name, but for what the change says.
func (c NodeChange) newNodes(of *cluster.Cluster, names []string, count int) []cluster.Node {
	models := nodesNamed(of, names)
	slices.SortFunc(models, func(a, b cluster.Node) int { return strings.Compare(a.Name, b.Name) })
	return lists.Map(cluster.NewNodesLike(models, "new node", count), func(node cluster.Node) cluster.Node {
		if len(c.Allocatable) > 0 {
			allocatable := cluster.Amounts{}
			maps.Copy(allocatable, node.Allocatable)
			maps.Copy(allocatable, c.Allocatable)
			node.Allocatable = allocatable
		}
		return *c.Edit.ApplyToNode(node)
	})
}

func nodesNamed(c *cluster.Cluster, names []string) []cluster.Node {
	isNamed := sets.New(names...)
	return lists.Keep(c.Nodes, func(node cluster.Node) bool { return !node.IsTemplate && isNamed.Has(node.Name) })
}

// ChangesPlatform reports whether the change gives some node, or a new node like it, another architecture or operating system.
func (q Question) ChangesPlatform() bool {
	nodes := nodesNamed(q.Real(), slices.Concat(q.NodeSets...))
	return slices.ContainsFunc([]string{corev1.LabelArchStable, corev1.LabelOSStable}, func(key string) bool {
		value, isSet := q.Change.Edit.SetLabels[key]
		return isSet && slices.ContainsFunc(nodes, func(node cluster.Node) bool { return node.Labels[key] != value })
	})
}

// Retires reports whether the change puts new nodes in the place of a node.
func (q Question) Retires(node string) bool {
	return q.Change != nil && q.Change.AddsNodes() && q.Change.Action != Keep && slices.Contains(q.NodeSets[0], node)
}
