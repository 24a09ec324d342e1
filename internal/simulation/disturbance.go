package simulation

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// A disturbance is a step under way on the cluster's nodes and pods. The step changes the snapshot, and notes a disruption for
// each workload whose controller has to act. No other workload is looked at.
type disturbance struct {
	*controller.Manager
	record      *record
	disruptions map[int]*controller.Disruption // by the workload's index
}

func newDisturbance(m *controller.Manager, r *record) *disturbance {
	d := &disturbance{Manager: m, record: r, disruptions: map[int]*controller.Disruption{}}
	for _, w := range m.Unfinished() {
		d.disruptionOf(w)
	}
	return d
}

// disturb takes a step that does something to nodes or pods, and lets the cluster settle.
func (t turn) disturb(step func(*disturbance)) *State {
	m := t.from.manager()
	if t.isFirst {
		m = m.Branch()
	}
	d := newDisturbance(m, newRecord(t.from.history))
	step(d)
	var last *round
	if t.isLast {
		last = newRound(m, d.tasks())
		m = d.commit(last.settled)
	} else {
		m = d.commit(run(m, d.tasks()))
	}
	next := newState(func() *controller.Manager { return m }, d.record)
	next.round = last
	return next
}

func (d *disturbance) disruptionOf(w *controller.Workload) *controller.Disruption {
	if d.disruptions[w.Index] == nil {
		d.disruptions[w.Index] = &controller.Disruption{Workload: w}
	}
	return d.disruptions[w.Index]
}

// eachPodOn notes that the pods on a node are exposed to the step, and passes each to disrupt. A terminating pod is left out.
func (d *disturbance) eachPodOn(node *cluster.NodeInfo, disrupt func(*cluster.Pod, *controller.Disruption)) {
	for _, pod := range slices.Clone(node.Pods) {
		if w := d.OwnerOf(pod); w != nil {
			e := d.record.effectOn(w.Key())
			e.exposed = append(e.exposed, pod)
			disrupt(pod, d.disruptionOf(w))
		}
	}
}

// wakeDaemonSet has a DaemonSet make its pod for a node, if the pod is missing.
func (d *disturbance) wakeDaemonSet(w *controller.Workload, node *cluster.NodeInfo) {
	if pod := d.MissingDaemonPod(w, node); pod != nil {
		disruption := d.disruptionOf(w)
		disruption.Schedule = append(disruption.Schedule, pod)
	}
}

// tasks returns the disruptions that make a controller act, in the scheduler's order.
func (d *disturbance) tasks() []controller.Task {
	var tasks []controller.Task
	for _, index := range slices.Sorted(maps.Keys(d.disruptions)) {
		disruption := d.disruptions[index]
		if disruption.IsEmpty() {
			continue
		}
		if disruption.Workload.IsOrdered() { // its Pending pods may hold up the others
			disruption.Schedule = disruption.Workload.Pending
		}
		tasks = append(tasks, disruption)
	}
	return tasks
}

// commit records what the controllers have done, and returns the manager of the next state.
func (d *disturbance) commit(settled *controller.Manager) *controller.Manager {
	for _, r := range settled.Replacements() {
		e := d.record.effectOn(r.Subject().Key())
		e.Events = r.Events
		e.hasActed = true
	}
	return settled.Commit()
}

// disruptionOf returns the round's task for a workload, which is empty if the workload had no task.
func (r *round) disruptionOf(w *controller.Workload) *controller.Disruption {
	i, found := slices.BinarySearchFunc(r.tasks, w.Index, func(task controller.Task, index int) int {
		return task.(*controller.Disruption).Workload.Index - index
	})
	if !found {
		return &controller.Disruption{Workload: r.start.Workload(w.Key())}
	}
	return r.tasks[i].(*controller.Disruption)
}

// countAlone plays the disruption of a workload with a waiting pod again, without the other disruptions. If all the pods then
// have a node, the other workloads have crowded the workload out.
func (r *round) countAlone(w *controller.Workload, result *Result) {
	if len(w.Waiting) == 0 || len(r.tasks) == 1 && len(r.settled.Replacements()) == 1 {
		return
	}
	if alone := r.play(r.disruptionOf(w)).ReplacementOf(w); alone.IsDone() && !alone.Count().IsShort() {
		result.Crowded = new(result.Count)
		result.Count = alone.Count()
	}
}

// rankByRequest puts the disruptions of the workloads with the smallest pods first.
func (r *round) rankByRequest(resource corev1.ResourceName) rank {
	requests := make(rank, len(r.tasks))
	for i, task := range r.tasks {
		if pods := task.(*controller.Disruption).Workload.Pods; len(pods) > 0 {
			requests[i] = float64(pods[0].Requests[resource])
		}
	}
	return requests
}
