package policy

import (
	"maps"
	"slices"
)

// stages say which parts of the templates some settings need. A policy holds no others.
type stages struct {
	Relabelled []string // the labels that some rule drops or renames
	Relabels   bool
	Selects    bool
	Narrows    bool
	Removes    bool  // a pod can lose a toleration
	SidePools  []int // the indexes of the rules' pools

	Labelled string // the variable that has the pod's node rules once they are relabelled, if they are
	Current  string // the variable that has the node rules as the stance finds them
}

func stagesOf(s constants) stages {
	needed := stages{Labelled: "authored"}
	for _, r := range s.Rules {
		needed.Relabelled = slices.AppendSeq(needed.Relabelled, maps.Keys(r.Relabel))
		needed.Selects = needed.Selects || len(r.Select) > 0
		needed.Narrows = needed.Narrows || r.Narrow
		if r.Pool > 0 {
			needed.SidePools = append(needed.SidePools, r.Pool)
		}
	}
	slices.Sort(needed.Relabelled)
	needed.Relabelled = slices.Compact(needed.Relabelled)
	needed.Relabels = len(needed.Relabelled) > 0
	needed.Removes = s.DropMaster || needed.Narrows
	if needed.Relabels {
		needed.Labelled = "relabelled"
	}
	needed.Current = needed.Labelled
	if s.DropMaster {
		needed.Current = "migrated"
	}
	return needed
}
