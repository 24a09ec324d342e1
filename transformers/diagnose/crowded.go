package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
)

// crowded names the first cluster where the workload is left over.
func (w judgedWorkload) crowded() []Problem {
	for _, r := range w.results {
		if count := r.Crowded; count != nil && !count.IsRefused() {
			return about(w.Subject, Crowded, Warning,
				fmt.Sprintf("fits alone, but not together with %s%s: %s.", rivals(r.Workload, count), onSamples(r.Cluster), shortfall(count)),
				w.advice(r, count.Rejected()))
		}
	}
	return nil
}

func (w judgedWorkload) tight() []Problem {
	r := w.results[0]
	if r.Tight == nil {
		return nil
	}
	return about(w.Subject, Tight, Warning,
		fmt.Sprintf("fits in the order of the input, but not if the pods of %s come first: %s.", rivals(r.Workload, r.Tight), shortfall(r.Tight)),
		"Controllers work side by side, so any order can happen. "+w.advice(r, r.Tight.Rejected()))
}

func (w judgedWorkload) preempts() []Problem {
	r := w.results[0]
	if len(r.Victims) == 0 || r.IsShort() {
		return nil
	}
	return about(w.Subject, Preempts, Warning, "runs only by evicting "+podNames(r.Victims)+".",
		"Make room for it, or add `preempts` to `accept` if they may go.")
}

func shortfall(count *simulation.Count) string {
	if !count.IsShort() {
		return "its old pods are never replaced"
	}
	if count.IsRefused() {
		return fmt.Sprintf("%d of %d replicas are made, because %s", count.Fit, count.Replicas, describeRefusal(count.Refusal).cause)
	}
	return fmt.Sprintf("%d of %d replicas fit, because %s", count.Fit, count.Replicas, because(count.Rejected()))
}

// rivals names the other workloads whose new pods are in the way.
func rivals(w *cluster.Workload, count *simulation.Count) string {
	var pods []*cluster.Pod
	for _, rejection := range count.Rejected() {
		pods = append(pods, podsInTheWay(rejection.Reason)...)
	}
	pods = slices.DeleteFunc(pods, func(pod *cluster.Pod) bool { return pod.MadeBy == nil || pod.MadeBy.ID == w.ID })
	if len(pods) == 0 {
		return "the other workloads"
	}
	return podNames(pods)
}

func podsInTheWay(reason scheduler.Reason) []*cluster.Pod {
	switch reason := reason.(type) {
	case scheduler.InsufficientResource:
		return reason.Holders
	case scheduler.PortInUse:
		return reason.Holders
	case scheduler.AntiAffinity:
		return reason.Pods
	case scheduler.ClaimInUse:
		return []*cluster.Pod{reason.User}
	case scheduler.MultiAttach:
		return []*cluster.Pod{reason.User}
	}
	return nil
}
