package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/duration"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/shell"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
)

// This file gives the cluster's own words for the faults that the model does not explain.

func observed(on check.OnCluster) Wording {
	return Wording{Cause: describeObservation(on, on.Observed) + ".", Advice: whereToLook(on.Workload, on.Observed)}
}

func doubted(on check.OnCluster) Wording {
	return Wording{
		Cause:  "needs new pods, which may not start: already it " + describeObservation(on, on.Doubts) + ".",
		Advice: "Mend that first. " + whereToLook(on.Workload, on.Doubts),
	}
}

func describeObservation(on check.OnCluster, o simulation.Observation) string {
	var parts []string
	if o.Missing > 0 {
		parts = append(parts, "lacks "+english.Counted(o.Missing, "pod"))
	}
	if failure := o.CreateFailure; failure != nil {
		parts = append(parts, "cannot create pods: its controller says "+quoted(failure.Reason, failure.Message))
	} else if o.Missing > 0 && on.Cluster.IsPartial {
		parts[0] += " that its controller has not made"
	} else if o.Missing > 0 {
		parts[0] += " that would fit, and that its controller has not made"
	}
	if pods := o.Unscheduled; len(pods) > 0 {
		words := "the scheduler has given no reason"
		if status := pods[0].Status; status.HasKnownCause() {
			words = "the scheduler says " + quoted(status.Reason, status.Message)
		}
		although := ", although nothing that was played out keeps it off the nodes"
		if on.Cluster.IsPartial {
			although = ""
		}
		parts = append(parts, "has "+podNames(pods)+" Pending"+although+": "+words)
	}
	if pods := o.NotStarted; len(pods) > 0 {
		parts = append(parts, fmt.Sprintf("has %s Pending on %s%s", podNames(pods), nodesOf(pods), whyNotStarted(on.Cluster, pods[0])))
	}
	return strings.Join(parts, ", and ")
}

func whyNotStarted(c *cluster.Cluster, pod *cluster.Pod) string {
	var words string
	if wait := c.WaitOf(pod); wait >= cluster.StartUpTime {
		words = " for " + duration.HumanDuration(wait)
	}
	if pod.Status.Reason != "" {
		words += ": the kubelet says " + pod.Status.Reason
	}
	return words
}

func quoted(reason, message string) string {
	if message == "" {
		return cmp.Or(reason, "ReplicaFailure")
	}
	return fmt.Sprintf("%s, %q", reason, message)
}

// whereToLook returns the command that prints the events of the first thing that is wrong.
func whereToLook(w *cluster.Workload, o simulation.Observation) string {
	command := []string{"kubectl", "events", "--namespace", w.Namespace, "--types", "Warning"}
	if pods := slices.Concat(o.Unscheduled, o.NotStarted); len(pods) > 0 {
		command = []string{"kubectl", "events", "--namespace", w.Namespace, "--for", "pod/" + pods[0].Name}
	}
	return "See the cause with `" + shell.Join(command...) + "`."
}
