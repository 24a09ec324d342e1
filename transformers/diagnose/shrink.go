package diagnose

import (
	"fmt"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/explain"
)

// A Shrinking is the answer to which nodes can go.
type Shrinking struct {
	Removable []string
	Kept      []KeptNodes
}

// KeptNodes are some nodes of one type that stay, and what holds them.
type KeptNodes struct {
	Nodes []string `json:"nodes"`
	Why   string   `json:"why"`
}

// Shrink reports on the drain of the nodes that can go. chosen counts the nodes that were asked about.
func Shrink(q check.Question, found check.Shrinking, chosen int, answers []Answer) ClusterReport {
	problems := problemsIn(answers)
	summary := fmt.Sprintf("%d of %s can go", len(found.Removable), english.Counted(chosen, "node"))
	if len(found.Removable) > 0 {
		summary = fmt.Sprintf("Drained %d of %s together, with %s", len(found.Removable), english.Counted(chosen, "node"),
			english.Counted(len(answers), "workload"))
	}
	if len(found.Removable) > 0 && len(problems) == 0 {
		summary += ": nothing breaks"
	}
	return ClusterReport{
		Report:    runningReport(problems, uncheckedOfChange(q, answers), summary),
		Trials:    []Trial{trialOf(q.Real(), q.Real().Name, answers)},
		Shrinking: &Shrinking{Removable: found.Removable, Kept: lists.Map(found.Holds, keptNodes)},
	}
}

func keptNodes(hold check.Hold) KeptNodes {
	kept := KeptNodes{Nodes: hold.Nodes, Why: "the search found no way to drain " + english.Plural(len(hold.Nodes), "it", "them") + " as well."}
	switch {
	case hold.IsControlPlane:
		kept.Why = "the control plane runs there."
	case hold.Pods != nil:
		words, joint := explain.Fault(hold.Pods.Faults[0])[0], " "
		if words.FollowsColon {
			joint = ": "
		}
		kept.Why = "without " + english.Plural(len(hold.Nodes), "it", hold.Nodes[0]) + ", " + hold.Pods.String() + joint + words.Cause
	}
	return kept
}
