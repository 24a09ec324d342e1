// Package finding holds what a run tells its user, as data: the findings, their codes and their fixes.
package finding

import "slices"

// A Code is the stable name of a kind of finding. docs/findings.md describes each.
type Code string

// The codes. A new code also needs its row in the table below.
const (
	Changed        Code = "changed"
	Released       Code = "released"
	Admitted       Code = "admitted"
	HostBound      Code = "host-bound"
	NoNode         Code = "no-node"
	TooFewNodes    Code = "too-few-nodes"
	RolloutBlocked Code = "rollout-blocked"
	Unmatched      Code = "unmatched"
	LeftAlone      Code = "left-alone"
	OutOfReach     Code = "out-of-reach"
	Crowded        Code = "crowded"
	WrongOS        Code = "wrong-os"
	Narrowed       Code = "narrowed"
	Unchecked      Code = "unchecked"
	Refused        Code = "refused"
	Tight          Code = "tight"
	Preempts       Code = "preempts"
	Suspect        Code = "suspect"
	Stranded       Code = "stranded"
	DrainBlocked   Code = "drain-blocked"
	Lost           Code = "lost"
	Outage         Code = "outage"
	Loosened       Code = "loosened"
	NoPlugin       Code = "no-plugin"
	Deadlock       Code = "deadlock"
	Unplaced       Code = "unplaced"
)

// A Description is one row of the table of codes.
type Description struct {
	Code    Code
	Meaning string
	// StopsPods says that pods stay Pending or are lost, or that a drain never ends.
	StopsPods bool
}

var table = []Description{
	{Code: Changed, Meaning: "A workload's placement was changed."},
	{Code: Released, Meaning: "A workload that was pinned to the control plane may now run beside ordinary pods."},
	{Code: Admitted, Meaning: "Workloads that never asked for the control plane may now run on it."},
	{Code: HostBound, Meaning: "A workload that uses its node's files or network may move."},
	{Code: NoNode, Meaning: "No node fits a workload.", StopsPods: true},
	{Code: TooFewNodes, Meaning: "Only some of a workload's replicas fit.", StopsPods: true},
	{Code: RolloutBlocked, Meaning: "A rolling update has no node for its first new pod."},
	{Code: Unmatched, Meaning: "A rule or a row matched nothing, or the input has no workload."},
	{Code: LeftAlone, Meaning: "A workload could not be placed without guessing."},
	{Code: OutOfReach, Meaning: "Some pods are described where the function cannot place them."},
	{Code: Crowded, Meaning: "Workloads that each fit alone do not fit together.", StopsPods: true},
	{Code: WrongOS, Meaning: "A workload that names no operating system may land on Windows."},
	{Code: Narrowed, Meaning: "A rule takes an agent off nodes where it ran."},
	{Code: Unchecked, Meaning: "Something could not be judged."},
	{Code: Refused, Meaning: "The API server would refuse the workload or its pods.", StopsPods: true},
	{Code: Tight, Meaning: "The workloads fit in the order of the input, and not in another."},
	{Code: Preempts, Meaning: "The workload runs only by evicting other pods."},
	{Code: Suspect, Meaning: "The placement is probably not what was meant."},
	{Code: Stranded, Meaning: "A pod runs, and would stay Pending if it were made again.", StopsPods: true},
	{Code: DrainBlocked, Meaning: "A disruption budget keeps a drain from ending.", StopsPods: true},
	{Code: Lost, Meaning: "A pod with no controller is deleted.", StopsPods: true},
	{Code: Outage, Meaning: "All of a workload's replicas go at once."},
	{Code: Loosened, Meaning: "A required anti-affinity or spread became a preference."},
	{Code: NoPlugin, Meaning: "A pod or a node waits for a plugin that does not start there."},
	{Code: Deadlock, Meaning: "Workloads wait for each other, or a workload waits for itself."},
	{Code: Unplaced, Meaning: "A deployer applies a workload that the settings would still change."},
}

// Descriptions returns the table of codes.
func Descriptions() []Description {
	return slices.Clone(table)
}

// Codes lists all the codes.
func Codes() []Code {
	codes := make([]Code, len(table))
	for i, row := range table {
		codes[i] = row.Code
	}
	return codes
}

// StopsPods reports whether every finding with the code is of pods that do not run.
func (c Code) StopsPods() bool {
	return slices.ContainsFunc(table, func(row Description) bool { return row.Code == c && row.StopsPods })
}

// SeverityAfterAccept returns Info if the code is among the accepted codes, and else its usual severity.
func (c Code) SeverityAfterAccept(usual Severity, accepted []string) Severity {
	if slices.Contains(accepted, string(c)) {
		return Info
	}
	return usual
}
