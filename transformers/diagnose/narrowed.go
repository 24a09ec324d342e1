package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// narrowed gives the figures of the first cluster where an agent loses a node. One that runs Windows is no loss.
func narrowed(p patient) []Problem {
	byRule := slices.Clip(p.Decision.Select)
	if p.Decision.RulePool && p.Stance == placement.Require {
		byRule = append(byRule, p.Decision.Pool.Selector())
	}
	keptOff := p.Decision.RulePool && p.Stance == placement.Forbid
	if !p.moves() || !p.Template.Daemon || p.Class.IsPinned() || len(byRule) == 0 && !keptOff {
		return nil
	}
	problem := func(figures string) []Problem {
		return about(p.Subject, Narrowed, Warning, "is an agent, and its rule takes it off nodes where it ran"+figures+".",
			"To keep it on them, give the rule classes without "+string(p.Class)+"; if it is what you want, add narrowed to accept.")
	}
	for _, r := range p.rulings {
		before := r.accessOf(p.Move, p.From)
		lost, loses := 0, false
		for i, m := range r.Cluster.Machines {
			if before.Of(i).Admits() && !r.Of(i).Admits() && !isWindows(m) && (keptOff || !labelexpr.Matches(m.Labels, byRule...)) {
				loses = true
				if !m.Grows {
					lost++
				}
			}
		}
		if !loses {
			continue
		}
		figures := fmt.Sprintf(": %s before, %d after", counted(before.Nodes, "node"), r.Nodes)
		if before.Nodes-lost < r.Nodes { // it gains others
			figures += fmt.Sprintf(", with %d of the first lost", lost)
		}
		return problem(figures + onSamples(r.Cluster))
	}
	isNew := func(e placement.Expression) bool {
		return !p.From.NodeRules().Implies(e) && !labelexpr.Matches(linux, e)
	}
	if len(p.rulings) == 0 && slices.ContainsFunc(byRule, isNew) {
		return problem(": those without " + labelexpr.Format(byRule...))
	}
	return nil
}

func onSamples(clusters ...*cluster.Cluster) string {
	if !clusters[0].IsSample {
		return ""
	}
	return " on " + sampleNames(each(clusters, func(c *cluster.Cluster) string { return c.Name }))
}
