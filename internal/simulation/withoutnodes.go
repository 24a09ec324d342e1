package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
)

// auditWithoutNodes is Audit for a cluster whose nodes could not be read. It schedules nothing, and goes by the statuses alone.
func auditWithoutNodes(m *controller.Manager) *Outcome {
	a, c := audit{round: &round{start: m}}, m.AsRead()
	outcome := newOutcome(m)
	outcome.Results = lists.Map(m.Workloads(), func(w *controller.Workload) Result {
		o := observeBoundPods(c, w)
		o.CreateFailure = w.CreateFailure()
		for _, pod := range w.Queued() {
			if pod.Status.HasKnownCause() || c.WaitOf(pod) >= cluster.StartUpTime {
				o.Unscheduled = append(o.Unscheduled, pod)
			} else {
				o.Settling = append(o.Settling, pod)
			}
		}
		a.observeMissingPods(w, &o)
		return Result{
			Workload: w.Workload, Match: w.Match, Observed: o, Running: len(w.Bound),
			Count:    Count{Replicas: len(w.Bound) + len(w.Pending) + a.missingPods(w), Fit: len(w.Bound)},
			Unqueued: slices.DeleteFunc(slices.Clone(w.Pending), (*cluster.Pod).IsQueued),
		}
	})
	return outcome
}
