package simulation

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/scheduler"
)

// A restart is what happens if some of a workload's pods are deleted and made again, one after the other.
type restart struct {
	stranded *Stranding
	narrowed []LeftNode
	victims  []*cluster.Pod
	moves    bool   // some pod does not fit its own node again
	moved    []move // those of such pods that get another
}

// A move is a pod, and the node of the one that replaces it.
type move struct {
	old *cluster.Pod
	to  string
}

func (r *Running) restart(s *scheduler.Scheduler, w *runningWorkload, pods []*cluster.Pod) restart {
	var result restart
	if !w.hasController() || len(pods) == 0 {
		return result
	}
	if refusal := w.Refusal(); refusal != nil {
		return restart{stranded: &Stranding{len(w.bound), &controller.Failure{Refusal: refusal}}}
	}
	manager := controller.NewManager(s, r.daemons)
	manager.EnableAutoscaling()
	for _, old := range pods {
		if old.Nominated || !manager.HasPod(old) {
			continue
		}
		if node := manager.Node(old.Node); w.Daemon && !w.match.Admits(node) {
			result.narrowed = append(result.narrowed, LeftNode{Name: node.Name, Reason: w.match.Reasons(node)[0]})
			continue
		}
		result.replace(manager, w, old)
	}
	return result
}

func (result *restart) replace(manager *controller.Manager, w *runningWorkload, old *cluster.Pod) {
	manager.RemovePod(old)
	pod, _ := w.Replacement(manager.Scheduler, old)
	pod.Claims = old.Claims // on its own node, the volumes that it has stand for any new ones
	if manager.Refusal(pod.Pod) == nil && manager.FitsOn(pod, manager.Node(old.Node)) {
		manager.AddPod(old)
		return
	}
	result.moves = true
	pod, claims := w.Replacement(manager.Scheduler, old)
	if binding, runs := manager.Create(pod, claims); runs {
		result.moved = append(result.moved, move{old, binding.Pod.Node})
		result.victims = append(result.victims, binding.Victims...)
		return
	}
	if result.stranded == nil {
		result.stranded = &Stranding{Failure: manager.Explain(pod)}
	}
	result.stranded.Pods++
}

func (result restart) strandedPods() int {
	if result.stranded == nil {
		return 0
	}
	return result.stranded.Pods
}
