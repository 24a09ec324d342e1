package simulation

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
)

// A comeback says whether some running pods of a workload would get a node, if each in turn were deleted and made again.
type comeback struct {
	stranded *Stranding
	narrowed []LeftNode
	victims  []*cluster.Pod
	moves    bool   // some pod does not fit its own node again
	moved    []move // the pods that get another node
}

// A move is a pod, and the node of its successor.
type move struct {
	old *cluster.Pod
	to  string
}

// comebacks has the comeback of every workload of one state.
type comebacks struct {
	byIndex []comeback
	// The workloads that depend on nodes where they have no pod: a successor would move there, or must sit beside a pod there.
	dependents []*controller.Workload
}

func newComebacks(m *controller.Manager) *comebacks {
	workloads := m.Workloads()
	all := &comebacks{byIndex: parallel.Map(workloads, func(w *controller.Workload) comeback { return tryComeback(m, w, w.Bound) })}
	for _, w := range workloads {
		if len(all.byIndex[w.Index].moved) > 0 || len(w.Bound) > 0 && len(w.Bound[0].AffinitySelectors()) > 0 {
			all.dependents = append(all.dependents, w)
		}
	}
	return all
}

func tryComeback(from *controller.Manager, w *controller.Workload, pods []*cluster.Pod) comeback {
	if w.IsIdle() {
		return tryNextRun(from, w)
	}
	result := trySuccessors(from, w, pods)
	if result.stranded != nil || !w.RunsAgain() {
		return result
	}
	next := tryNextRun(from, w)
	result.stranded = next.stranded
	result.moves = result.moves || next.moves
	result.moved = append(result.moved, next.moved...)
	return result
}

func trySuccessors(from *controller.Manager, w *controller.Workload, pods []*cluster.Pod) comeback {
	var result comeback
	if !w.HasController() || len(pods) == 0 {
		return result
	}
	if refused := lists.Keep(pods, func(pod *cluster.Pod) bool { return w.RefusalOf(pod) != nil }); len(refused) > 0 {
		return comeback{stranded: &Stranding{Pods: len(refused), PodFailure: &controller.PodFailure{Refusal: w.RefusalOf(refused[0])}}}
	}
	m := from.Fork()
	m.EnableAutoscaling()
	for _, old := range pods {
		if old.Nominated || !m.HasPod(old) {
			continue
		}
		if node := m.Node(old.Node); w.Daemon && !w.Match.Admits(node) {
			result.narrowed = append(result.narrowed, LeftNode{Name: node.Name, Reason: w.Match.Reasons(node)[0]})
			continue
		}
		result.replace(m, w, old)
	}
	return result
}

// tryNextRun makes a first pod from the template, after the pods that the workload has now have ended.
func tryNextRun(from *controller.Manager, w *controller.Workload) comeback {
	next := *w.Workload
	next.Spec.Security = w.Template.Pod.Security
	next.Replicas = 1
	next.ReplicaSource = cluster.ReplicasGiven
	m := from.Fork()
	rollout := m.Apply(controller.NewRevision(m.Scheduler, &next, w.Bound, nil))
	m.Settle()
	if failure := rollout.Failure(); failure != nil {
		return comeback{stranded: &Stranding{Pods: 1, IsNextRun: true, PodFailure: failure}}
	}
	return comeback{moves: true, moved: lists.Map(rollout.Created, func(pod *cluster.Pod) move { return move{pod, pod.Node} })}
}

func (c *comeback) replace(m *controller.Manager, w *controller.Workload, old *cluster.Pod) {
	m.RemovePod(old)
	pod, _ := w.Successor(m.Scheduler, old)
	pod.Claims = old.Claims // on its own node, the volumes that the pod has stand for any new volumes
	if m.Refusal(pod.Pod) == nil && m.FitsOn(pod, m.Node(old.Node)) {
		m.AddPod(old)
		return
	}
	c.moves = true
	pod, claims := w.Successor(m.Scheduler, old)
	if binding, runs := m.Create(pod, claims); runs {
		c.moved = append(c.moved, move{old, binding.Pod.Node})
		c.victims = append(c.victims, binding.Victims...)
		return
	}
	if c.stranded == nil {
		c.stranded = &Stranding{PodFailure: m.Explain(pod)}
	}
	c.stranded.Pods++
}

func (c *comeback) strandedPods() int {
	if c.stranded == nil {
		return 0
	}
	return c.stranded.Pods
}
