package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
)

// An Observation is what the dump shows to be wrong with a workload, and the model does not explain. Every workload of an
// audit is compared with the dump in this way, so a cause that is not modelled cannot pass for a sound workload.
type Observation struct {
	Unscheduled   []*cluster.Pod // they have no node, although they fit
	NotStarted    []*cluster.Pod // they have a node, and are Pending for a known cause or for too long
	Missing       int            // the pods that its controller has not made
	CreateFailure *cluster.Condition
	// Settling are the pods that may yet start or stop by themselves. They are no fault, and no pass.
	Settling []*cluster.Pod
}

// IsFault reports whether some pods do not run, and are not about to.
func (o Observation) IsFault() bool {
	return len(o.Unscheduled)+len(o.NotStarted)+o.Missing > 0 || o.CreateFailure != nil
}

// observe compares a workload in the dump with the model's result for it. It leaves out what that result explains already.
func (a audit) observe(w *controller.Workload, result *Result) Observation {
	c, o := a.start.AsRead(), observeBoundPods(a.start.AsRead(), w)
	if result.PodFailure != nil || result.Crowded != nil {
		return o
	}
	if result.Stranded == nil || result.Stranded.Refusal == nil {
		o.CreateFailure = w.CreateFailure()
	}
	for _, pod := range w.Queued() {
		if a.waitsForRoom(w) && c.WaitOf(pod) < cluster.StartUpTime {
			o.Settling = append(o.Settling, pod)
		} else {
			o.Unscheduled = append(o.Unscheduled, pod)
		}
	}
	if len(result.Stuck) == 0 {
		a.observeMissingPods(w, &o)
	}
	return o
}

// observeMissingPods adds the pods that the controller has not made, unless it waits for other pods to start or to stop.
func (a audit) observeMissingPods(w *controller.Workload, o *Observation) {
	c, missing := a.start.AsRead(), a.missingPods(w)
	stopping := lists.Keep(w.Pods, func(pod *cluster.Pod) bool { return pod.Terminating && c.WaitOf(pod) < cluster.StartUpTime })
	isHeldUp := w.IsOrdered() && len(w.Pending)+len(o.NotStarted)+len(o.Settling) > 0
	switch {
	case missing == 0 || isHeldUp:
	case len(stopping) > 0 && o.CreateFailure == nil:
		o.Settling = append(o.Settling, stopping...)
	default:
		o.Missing = missing
	}
}

func observeBoundPods(c *cluster.Cluster, w *controller.Workload) (o Observation) {
	for _, pod := range w.Bound {
		switch {
		case !pod.Starting:
		case !c.MayYetStart(pod):
			o.NotStarted = append(o.NotStarted, pod)
		default:
			o.Settling = append(o.Settling, pod)
		}
	}
	return o
}

// waitsForRoom reports whether the workload's Pending pods fit once an autoscaler has started a node, or other pods have stopped.
func (a audit) waitsForRoom(w *controller.Workload) bool {
	r := a.settled.ReplacementOf(w)
	return len(r.Victims) > 0 || slices.ContainsFunc(r.Created, func(pod *cluster.Pod) bool { return a.start.Node(pod.Node) == nil })
}

// missingPods counts the pods that the workload is to have, and that do not exist. A DaemonSet's status says how many it is to have.
func (a audit) missingPods(w *controller.Workload) int {
	existing := len(w.Bound) + len(w.Pending) + len(w.Waiting)
	switch {
	case w.Template == nil || w.RunsApart:
		return 0
	case w.Kind == "Job" || w.Controller == cluster.CronJob:
		return w.MissingJobPods()
	case w.Daemon && w.Status.DesiredPods != nil:
		return max(*w.Status.DesiredPods-existing, 0)
	case w.Daemon:
		return a.nodesWithoutPod(w)
	}
	return max(w.Replicas-existing, 0)
}

func (a audit) nodesWithoutPod(w *controller.Workload) int {
	has := map[string]bool{}
	for _, pod := range w.Pods {
		has[controller.NodeOfDaemonPod(pod)] = true
	}
	count := 0
	for node := range a.start.ExistingNodes() {
		if !has[node.Name] && node.Group == nil && w.Match.Admits(node) {
			count++
		}
	}
	return count
}

// doubts returns what the dump shows against the pods that the steps have made for a workload: the cluster does not create,
// schedule or start such pods now, for a cause that the model does not know.
func (c *comparison) doubts(was *controller.Workload) Observation {
	notStarted := observeBoundPods(c.before.AsRead(), was).NotStarted
	o := Observation{NotStarted: lists.Keep(notStarted, func(pod *cluster.Pod) bool { return pod.Status.HasKnownCause() })}
	o.CreateFailure = was.CreateFailure()
	for _, old := range was.Queued() {
		if old.Status == nil || !old.Status.Unschedulable || c.before.AsRead().WaitOf(old) < cluster.StartUpTime {
			continue
		}
		m := c.before.Fork()
		m.EnableAutoscaling()
		pod, _ := was.Successor(m.Scheduler, old)
		if _, runs := m.Run(pod); runs {
			o.Unscheduled = append(o.Unscheduled, old)
		}
		break
	}
	return o
}
