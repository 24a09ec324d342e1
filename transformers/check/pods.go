package check

import (
	"slices"

	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/rewrite"
)

// Pods says what becomes of the pods of one workload, of a bundle or of a running cluster.
type Pods struct {
	rewrite.Subject
	On     []OnCluster // one for the real cluster, or one for each sample; empty if the workload is not judged
	Faults []Fault
	Fix    *finding.Fix // of the faults that stop pods, once package fix has found it
}

// StopsPods reports whether the workload has a fault that stops pods, and that the user has not accepted.
func (p Pods) StopsPods() bool {
	return slices.ContainsFunc(p.Faults, Fault.WillNotSchedule)
}

// OnCluster is what becomes of one workload on one cluster.
type OnCluster struct {
	*simulation.Outcome
	*simulation.Result
}

// AmongOthers counts the workload's pods when all the workloads come.
func (o OnCluster) AmongOthers() simulation.Count {
	if o.Crowded != nil {
		return *o.Crowded
	}
	return o.Count
}

// FitsNowhere is false of a DaemonSet that some nodes admit: it has pods for them, and too few fit.
func (o OnCluster) FitsNowhere() bool {
	if o.IsRefused() || o.Fit > 0 {
		return false
	}
	return !o.AdmitsAny(o.Match) || o.IsShort() && !o.Blocked && !o.Workload.Daemon
}

// AllRejections returns a reason for every node, also if the workload has no pod to explain.
func (o OnCluster) AllRejections() []scheduler.Rejection {
	if !o.AdmitsAny(o.Match) {
		return o.Match.Explain(o.Nodes)
	}
	return o.AmongOthers().Rejected()
}
