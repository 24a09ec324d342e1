package diagnose

import (
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// narrowed gives the figures of the first cluster where an agent loses a node. One that runs Windows is no loss.
func narrowed(m reviewedMove) []Problem {
	byRule := slices.Clip(m.Decision.Select)
	if m.Decision.RulePool && m.Stance == placement.Require {
		byRule = append(byRule, m.Decision.Pool.Selector())
	}
	keptOff := m.Decision.RulePool && m.Stance == placement.Forbid
	if !m.isMoved() || !m.Workload.Daemon || m.Class.IsPinned() || len(byRule) == 0 && !keptOff {
		return nil
	}
	problem := func(figures string) []Problem {
		return about(m.Subject, Narrowed, Warning, "is an agent, and its rule takes it off nodes where it ran"+figures+".",
			"To keep it on them, give the rule `classes` without `"+string(m.Class)+"`; if it is what you want, add `narrowed` to `accept`.")
	}
	for _, r := range m.results {
		matchBefore := m.matchBefore(r)
		before, after, lost, loses := 0, 0, 0, false
		for _, node := range r.Nodes {
			ran, runs := matchBefore.Admits(node), r.Match.Admits(node)
			isLost := ran && !runs && !isWindows(node.Node) && (keptOff || !labelexpr.Matches(node.Labels, byRule...))
			loses = loses || isLost
			if !node.IsTemplate {
				before += oneIf(ran)
				after += oneIf(runs)
				lost += oneIf(isLost)
			}
		}
		if !loses {
			continue
		}
		figures := fmt.Sprintf(": %s before, %d after", counted(before, "node"), after)
		if before-lost < after { // it gains others
			figures += fmt.Sprintf(", with %d of the first lost", lost)
		}
		return problem(figures + onSamples(r.Cluster))
	}
	isNew := func(e placement.Expression) bool {
		return !m.From.NodeRules().Implies(e) && !labelexpr.Matches(linux, e)
	}
	if len(m.results) == 0 && slices.ContainsFunc(byRule, isNew) {
		return problem(": those without " + labelexpr.Format(byRule...))
	}
	return nil
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}
