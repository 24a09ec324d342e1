package explain

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
)

func crowded(on check.OnCluster) Wording {
	cause := fmt.Sprintf("fits alone, but not together with %s%s: %s.", rivals(on.Workload, on.Crowded), OnSamples(on.Cluster), shortfall(on.Crowded))
	return Wording{Cause: cause}.withAdvice(on, on.Crowded.Rejected())
}

func tight(on check.OnCluster) Wording {
	return Wording{
		Cause:  fmt.Sprintf("fits in the order of the input, but not if the pods of %s come first: %s.", rivals(on.Workload, on.Tight), shortfall(on.Tight)),
		Advice: "Controllers work side by side, so any order can happen. " + advice(on, on.Tight.Rejected()),
	}
}

func preempts(start string, victims []*cluster.Pod) Wording {
	return Wording{Cause: start + podNames(victims) + ".", Advice: "Make room for it, or add `preempts` to `accept` if they may go.", OffersAccept: true}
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
