package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/scheduler"
)

// An Outcome is what becomes of some workloads on one cluster.
type Outcome struct {
	Cluster *cluster.Cluster    // with the objects of a bundle that was applied
	Nodes   []*cluster.NodeInfo // as in Cluster.Nodes
	Results []Result
	Upgrade *Upgrade // nil unless a step has replaced nodes

	base *scheduler.Scheduler
}

// A Result is what becomes of one workload.
type Result struct {
	Workload *cluster.Workload
	Match    *scheduler.NodeMatch // the nodes that admit its pods by their names, labels and taints
	Count                         // if the workload comes alone, or with the workloads that it must sit beside

	Crowded   *Count // if it fits alone, and not with the other workloads in their order
	Tight     *Count // if all fit in that order, and it does not in another order
	Victims   []*cluster.Pod
	Unchecked []Unchecked

	Blockage *Blockage // it waits for a plugin
	Absence  *Absence  // it is a plugin that does not start where it is needed
	Waiting  int       // the workloads that wait for it, or for its deadlock

	// Of a workload that is applied:
	Blocked      bool                   // it would fit, but not while its old pods run
	NextUpdate   *controller.PodFailure // why a later update would never start
	MayStopFirst bool                   // the blocked update ends if it may stop one old pod first
	Awaited      []*cluster.Pod         // of a StatefulSet in order: they are not ready, and so are never replaced
	Leaders      []*cluster.Workload    // the workloads that it must sit beside; given only if it is short

	// Of a workload that the cluster has:
	Running      int  // its pods that have a node, before any step
	WasPending   bool // it has Pending pods before the steps, and after them
	Stranded     *Stranding
	DrainBlock   *DrainBlock
	Lost         bool              // it is a pod with no controller, and is deleted
	Outage       bool              // all its several pods are gone at one time
	Narrowed     []LeftNode        // of a DaemonSet
	WouldPreempt []*cluster.Pod    // its pods would come back only in the place of these pods
	Terminating  []*cluster.Pod    // a drain evicts them from a node that is unreachable, and waits for ever
	Stuck        []*cluster.Pod    // they are on a node that is unreachable, and are never replaced
	Unqueued     []*cluster.Pod    // they are Pending, and wait for a scheduling gate or another scheduler
	Outdated     []*cluster.Pod    // they are Pending, and would get a node if they were made again
	OldPods      int               // of an earlier revision, in a rolling update that hangs
	HasNoNode    bool              // it is a DaemonSet with no pod, and no node admits it
	FailedJob    *cluster.Workload // it has lost more pods than it may
	Returned     []*cluster.Pod    // they are made again on a node that is drained
	LeftHostPath []*cluster.Pod    // of a StatefulSet: they are made again on another node
	Observed     Observation       // in an audit
	Doubts       Observation       // after steps that have made pods for the workload
}

// A Count says how many of a workload's pods run, and why the next pod does not.
type Count = controller.Count

// A Stranding counts the pods that run, and would stay Pending if they were made again.
type Stranding struct {
	Pods      int
	IsNextRun bool // the pod is yet to be made, and replaces no pod
	*controller.PodFailure
}

// A DrainBlock counts the pods that are never evicted.
type DrainBlock struct {
	Pods    int
	Budgets []cluster.BudgetStatus // of the first pod
}

// A LeftNode is a node that has a DaemonSet's pod, and does not admit the pod.
type LeftNode struct {
	Name    string
	Reason  scheduler.Reason
	Evicted bool // if not, the pod runs there until it is deleted
	IsNew   bool // the node has taken the place of a node where the pod ran
}

// newOutcome returns an outcome with the manager's nodes, and no results yet.
func newOutcome(m *controller.Manager) *Outcome {
	nodes := slices.DeleteFunc(slices.Clone(m.Nodes()), func(node *cluster.NodeInfo) bool { return node == nil })
	c := m.AsRead()
	if len(nodes) != len(c.Nodes) || len(nodes) != len(m.Nodes()) {
		c = new(*c)
		c.Nodes = make([]cluster.Node, len(nodes))
		for i, node := range nodes {
			c.Nodes[i] = *node.Node
		}
	}
	return &Outcome{Cluster: c, Nodes: nodes, base: m.Scheduler}
}

// AdmitsAny reports whether some node or template admits a workload.
func (o *Outcome) AdmitsAny(match *scheduler.NodeMatch) bool {
	return slices.ContainsFunc(o.Nodes, match.Admits)
}

// MatchOf returns the nodes that would admit a workload with another placement.
func (o *Outcome) MatchOf(w *cluster.Workload, p cluster.PodPlacement) *scheduler.NodeMatch {
	other := *w
	other.Spec.PodPlacement = p
	return controller.NewRevision(o.base, asSampleHasIt(&other, o.Cluster), nil, nil).Nodes
}

// runningPods counts the bound pods of a workload. A pod on a planned node does not run yet.
func runningPods(m *controller.Manager, w *controller.Workload) int {
	count := 0
	for _, pod := range w.Bound {
		if pod.MadeBy == nil || !w.Daemon || !m.Node(pod.Node).IsPlanned {
			count++
		}
	}
	return count
}
