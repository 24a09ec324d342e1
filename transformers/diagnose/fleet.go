package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/problem"
)

// This file has what there is to say of a run with several destinations.

// IdleSettings returns the problem of a SetPlacement that matches no destination.
func IdleSettings(accepted []string, name, file string, line int) problem.Problem {
	cause := fmt.Sprintf("The SetPlacement %s matches no destination (%s:%d).", name, file, line)
	const remedy = "Correct its `destination.match`; `set-placement init .` lists the names."
	return problem.General(finding.Unmatched, finding.Warning, accepted, cause, remedy).At(file, line).On("SetPlacement "+name, 1)
}

// OtherNodes returns the problem of a SetPlacement whose nodes are not those on which its workloads were judged.
func OtherNodes(accepted []string, file string, line int) problem.Problem {
	cause := fmt.Sprintf("Not checked: the nodes of the SetPlacement at %s:%d, since a later SetPlacement lists other nodes for the same cluster.", file, line)
	const remedy = "Give both the same `nodes`, or give the cluster with --nodes."
	return problem.General(finding.Unchecked, finding.Warning, accepted, cause, remedy).At(file, line).On("other nodes", 1)
}

// withoutCluster returns a problem for each destination whose workloads were not judged, although another destination has a cluster.
func withoutCluster(r *review) []problem.Problem {
	if !slices.ContainsFunc(r.results, func(result *check.Result) bool { return len(result.Clusters) > 0 }) {
		return nil
	}
	var problems []problem.Problem
	for _, result := range r.results {
		if workloads := result.Bundle.Workloads; len(result.Clusters) == 0 && len(workloads) > 0 {
			where := result.Name
			if where == "" {
				where = workloads[0].Input
			}
			p := problem.General(finding.Unchecked, finding.Warning, result.Plan.Accept,
				fmt.Sprintf("Not checked: %s of %s, for which no cluster is given.", english.Counted(len(workloads), "workload"), where),
				"Give its settings `nodes` or a `destination.snapshot`, or give --nodes or --live.").On("no cluster", len(workloads))
			p.Bundle = result.Name
			problems = append(problems, p)
		}
	}
	return problems
}

// ofUnmatched counts the bundles that no settings are for.
func (r *review) ofUnmatched() []Unchecked {
	unmatched := lists.Keep(r.results, func(result *check.Result) bool { return result.IsUnmatched })
	names := lists.Map(unmatched, func(result *check.Result) string {
		if result.Name == "" {
			return "the files that nothing uses"
		}
		return result.Name
	})
	return []Unchecked{{
		What: "bundles", Count: len(names), Why: "no settings match them", phrase: english.Counted(len(names), "bundle") + " (no settings match)",
		remedy: "To judge a bundle, add it to a `destination.match`: " + english.Enumerate(names) + ".",
	}}
}

// bySettings returns a review of the destinations of each SetPlacement.
func (r *review) bySettings() []*review {
	return lists.Map(check.BySettings(r.results), newReview)
}

// ofSettings returns the problems of each SetPlacement's rules and settings, with its name if the run has several.
func ofSettings(r *review, find func(*review) []problem.Problem) []problem.Problem {
	var problems []problem.Problem
	for _, part := range r.bySettings() {
		for _, p := range find(part) {
			if first := part.results[0]; first.SettingsName != "" {
				p.Topic = cmp.Or(p.Topic, p.Cause)
				p.Cause = "SetPlacement " + first.SettingsName + ": " + p.Cause
				p.Bundle = first.Name
			}
			problems = append(problems, p)
		}
	}
	return problems
}

func ignoredSettings(r *review) []problem.Problem {
	return ignored(r.Plan)
}
