package simulation

import (
	"cmp"
	"slices"
	"sync"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/scheduler"
)

// Running is a cluster that runs, ready for questions about its own workloads. It is safe for concurrent use.
type Running struct {
	Cluster *cluster.Cluster

	base       *scheduler.Scheduler
	workloads  []*runningWorkload // the highest priority first, as the scheduler takes their pods
	workloadOf map[*cluster.Pod]*runningWorkload
	daemons    []controller.Daemon
	restarts   func() []restart // by workload, on the cluster as it is
	dependents func() []*runningWorkload
}

// A runningWorkload is one of the cluster's, with its pods by their state. Those that are terminating are in neither list.
type runningWorkload struct {
	controller.Maker
	index   int
	match   *scheduler.NodeMatch
	bound   []*cluster.Pod
	pending []*cluster.Pod

	spreading []*cluster.Pod // those of the bound that have a spread constraint
	lacksNode bool           // one of the bound is on a node that was not given
}

// A State is what becomes of a running cluster's workloads.
type State struct {
	*Outcome
	Fates []Fate // one for each of the Results
}

// A Fate is what a Result does not say of a workload that runs.
type Fate struct {
	Running int // its pods that have a node, before any change

	Stranded     *Stranding
	DrainBlock   *DrainBlock
	Lost         bool           // it is a pod with no controller, and is deleted
	Outage       bool           // all its several pods are gone at one time
	Narrowed     []LeftNode     // of a daemon
	WouldPreempt []*cluster.Pod // its pods would come back only in the place of these
	Terminating  []*cluster.Pod // a drain evicts them from a node that is unreachable, and waits for ever
	Stuck        []*cluster.Pod // of a StatefulSet: they are terminating on a node that is unreachable, and so are not replaced
	Unqueued     []*cluster.Pod // they are Pending, and wait for a scheduling gate or another scheduler
	Unexplained  []*cluster.Pod // the scheduler has found no node for them, although they fit
}

// A Stranding is some pods that run, and would stay Pending if they were made again.
type Stranding struct {
	Pods int
	*controller.Failure
}

// A DrainBlock is some pods that are never evicted.
type DrainBlock struct {
	Pods    int
	Budgets []cluster.BudgetStatus // of the first
}

// A LeftNode is one that has a daemon's pod, and does not admit it.
type LeftNode struct {
	Name    string
	Reason  scheduler.Reason
	Evicted bool // if not, the pod runs there until it is deleted
}

// NewRunning prepares a cluster.
func NewRunning(c *cluster.Cluster) *Running {
	r := &Running{Cluster: c, base: scheduler.New(cluster.NewSnapshot(c)), workloadOf: make(map[*cluster.Pod]*runningWorkload, len(c.Pods))}
	all := c.Workloads()
	r.workloads = parallel.Map(all, r.newWorkload)
	slices.SortStableFunc(r.workloads, func(a, b *runningWorkload) int { return cmp.Compare(b.priority(), a.priority()) })
	for i, w := range r.workloads {
		w.index = i
		for _, pod := range w.Pods {
			r.workloadOf[pod] = w
		}
	}
	if len(r.base.Templates()) > 0 {
		r.daemons = daemonsOf(r.base, all)
	}
	r.restarts = sync.OnceValue(func() []restart {
		return parallel.Map(r.workloads, func(w *runningWorkload) restart { return r.restart(r.base, w, w.bound) })
	})
	r.dependents = sync.OnceValue(r.findDependents)
	return r
}

// findDependents returns the workloads that depend on nodes where they have no pod: one that is made again would move
// there, or must sit beside a pod of another.
func (r *Running) findDependents() []*runningWorkload {
	return slices.DeleteFunc(slices.Clone(r.workloads), func(w *runningWorkload) bool {
		return len(r.restarts()[w.index].moved) == 0 && (len(w.bound) == 0 || len(w.bound[0].AffinitySelectors()) == 0)
	})
}

func (r *Running) newWorkload(running *cluster.RunningWorkload) *runningWorkload {
	w := &runningWorkload{Maker: controller.NewMaker(r.base, running)}
	w.match = w.Nodes(r.base)
	for _, pod := range w.Pods {
		switch {
		case pod.Terminating:
		case w.Daemon && pod.Node == "" && r.base.Node(controller.NodeOfDaemonPod(pod)) == nil: // its controller deletes it
		case pod.Node == "":
			w.pending = append(w.pending, pod)
		default:
			w.bound = append(w.bound, pod)
			w.lacksNode = w.lacksNode || r.base.Node(pod.Node) == nil
			if len(pod.Spread) > 0 {
				w.spreading = append(w.spreading, pod)
			}
		}
	}
	return w
}

func (w *runningWorkload) priority() int32 {
	if len(w.Pods) > 0 {
		return w.Pods[0].Priority
	}
	return w.Template.Pod.Priority
}

// hasController reports whether a pod of it that is deleted is made again.
func (w *runningWorkload) hasController() bool {
	return w.Kind != "Pod"
}

// keepsReplicas reports whether its controller makes pods until it has so many.
func (w *runningWorkload) keepsReplicas() bool {
	return w.hasController() && !w.Daemon && !w.RunsApart && w.Kind != "Job" && w.Kind != "CronJob"
}

// replicas returns how many pods it is to have.
func (w *runningWorkload) replicas() int {
	if w.keepsReplicas() {
		return w.Replicas
	}
	return len(w.bound) + len(w.pending)
}

// untouched returns what there is to say of a workload to which nothing happens.
func (w *runningWorkload) untouched() (Result, Fate) {
	return Result{Workload: w.Workload, Match: w.match, Count: Count{Replicas: w.replicas(), Fit: len(w.bound)}}, Fate{Running: len(w.bound)}
}

// newState returns one with no workloads yet.
func (r *Running) newState(s *scheduler.Scheduler) *State {
	nodes := slices.DeleteFunc(slices.Clone(s.Nodes()), func(node *cluster.NodeInfo) bool { return node == nil })
	c := *r.Cluster
	if len(nodes) < len(c.Nodes) {
		c.Nodes = make([]cluster.Node, len(nodes))
		for i, node := range nodes {
			c.Nodes[i] = *node.Node
		}
	}
	return &State{Outcome: &Outcome{Cluster: &c, Nodes: nodes, base: s}}
}
