package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
)

// unmatched lets a rule accept it for itself, which says nothing of the rest.
func unmatched(r *review) []problem.Problem {
	var problems []problem.Problem
	b, accepted := r.Bundle, r.Plan.Accept
	for i, d := range r.Plan.Rules {
		if d.Setting != "" && !slices.Contains(b.Rules, i) {
			what := "`target` " + d.Target.String()
			if len(d.Classes) > 0 {
				what += " or its `classes`"
			} else if d.Pool != nil && slices.ContainsFunc(b.Moves, func(m *rewrite.Move) bool { return m.Class == placement.PinnedDaemons }) {
				what += ", or give it `classes: [pinnedDaemons]` to move a pinned DaemonSet"
			}
			problems = append(problems, problem.OrAccept(problem.General(finding.Unmatched, finding.Warning, slices.Concat(accepted, d.Accept),
				d.Setting+" matches no workload.", "Correct its "+what+", or add `unmatched` to its own `accept`.").On(what, 1))...)
		}
	}
	for i, row := range r.Plan.Kinds.Own() {
		if slices.Contains(b.RowsMet, i) && !slices.Contains(b.RowsUsed, i) {
			problems = append(problems, problem.General(finding.Unmatched, finding.Warning, accepted,
				fmt.Sprintf("podSpecs[%d] is for %s, but none in the input has %s.", i, row.Kind, row.Path),
				"Correct its `path`, or give it `create: true` if the operator makes those pods anyway.").On(fmt.Sprint(row.Kind, " ", row.Path), 1))
		}
	}
	return problems
}

func noWorkload(r *review) []problem.Problem {
	var problems []problem.Problem
	b, accepted := r.Bundle, r.Plan.Accept
	switch {
	case len(b.Moves) > 0 || slices.ContainsFunc(b.Gaps, func(g *rewrite.Gap) bool { return g.Why != rewrite.Built && g.Why != rewrite.Borrowed }):
	case r.Plan.Embedded:
		problems = append(problems, problem.General(finding.Unmatched, finding.Warning, accepted,
			"The input has no workload in a ConfigMap or a ClusterResourceSet Secret.", "Check the input, or turn `embedded` off."))
	default:
		problems = append(problems, problem.General(finding.Unmatched, finding.Warning, accepted, "The input has no workload.",
			"Check the input, or name a kind of your own in `podSpecs`."))
	}
	return problems
}

// ignored names the settings that have no effect under the profile. That is only info under original, which is meant to
// run with the config that placed the workloads.
func ignored(p *plan.Plan) []problem.Problem {
	if len(p.Ignored) == 0 {
		return nil
	}
	names := english.Enumerate(lists.Map(p.Ignored, func(name string) string { return "`" + name + "`" }))
	cause := fmt.Sprintf("%s %s no effect under the profile `%s`", names, english.Plural(len(p.Ignored), "has", "have"), p.Profile)
	remove := "Remove " + english.Plural(len(p.Ignored), "it", "them")
	switch p.Mode {
	case plan.Restore:
		return []problem.Problem{problem.General(finding.Unmatched, finding.Info, p.Accept, cause+", which only restores.", "")}
	case plan.Extend:
		return []problem.Problem{problem.General(finding.Unmatched, finding.Warning, p.Accept, cause+", where only `tolerate`, `spread` and `rules` act.",
			remove+", choose another profile, or name the pool in a rule.")}
	default:
		return []problem.Problem{problem.General(finding.Unmatched, finding.Warning, p.Accept, cause+", which has no pool here.",
			"Name the pool with `poolSelector`, or give the taints as `tolerate`.")}
	}
}
