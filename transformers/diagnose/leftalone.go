package diagnose

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

func leftAlone(m check.Move) []problem.Problem {
	h := m.LeftBecause
	if h == nil || h.EditedSince != nil || h.Ambiguous != nil {
		return nil
	}
	why, remedy := "", "If that is right, add a rule with `skip`; if not, remove the cause."
	switch {
	case h.NodeName != "":
		why = "its nodeName ties it to " + h.NodeName
	case h.NoPool:
		why, remedy = fmt.Sprintf("it has no pool to %s", orderedStance(m)), "Give its rule a `poolSelector`, or choose `allow`."
	case h.Runtime != nil:
		why = fmt.Sprintf("no node can match both its new placement and its RuntimeClass %s, which together ask for %s",
			m.Workload.Spec.RuntimeClass, labelexpr.Format(h.Runtime...))
	case h.Owner != "":
		why, remedy = "it takes its placement from "+h.Owner+", and a rule or a `skip` is for only one of the two",
			"Copy that into its own spec, or give both the same."
	case h.NoOwner:
		why = "a placement of its own would replace " + m.Disowned + ", which is not in the input"
		remedy = "Place the two in one run, or copy that into its own spec."
	case h.Row != "":
		return problem.WarnOrAccept(m.Subject, finding.LeftAlone, "is left alone: "+h.Row+".", "Then add `left-alone` to `accept`.")
	case h.Impasse != nil && h.Impasse.Inherited:
		why, remedy = "the "+h.Impasse.Field+" that it takes from elsewhere would have to change", "Change that by hand, or add a rule with `skip`."
	case h.Impasse != nil:
		why, remedy = "its resource has no field for the "+h.Impasse.Field+" that it needs", "Give it another stance in a rule, or add a rule with `skip`."
	default:
		why = contradiction(m, *h.Contradiction)
	}
	return problem.About(m.Subject, finding.LeftAlone, finding.Warning, "is left alone: "+why+".", remedy)
}

func contradiction(m check.Move, c placement.Contradiction) string {
	rules := labelexpr.Format(c.Rules...)
	switch c.With {
	case placement.TheSelect:
		return "the `nodeSelector` of its rule contradicts it, since no node can match " + rules
	case placement.TheRename:
		return "the `renameLabels` of its rule would have it ask for " + rules + ", which no node can match"
	default:
		return fmt.Sprintf("its own rule %s contradicts the stance %s toward the pool %s", rules, orderedStance(m),
			labelexpr.Format(m.Decision.Pool.Selector()))
	}
}

// orderedStance returns the stance that the settings ask for. A move that a chart's values have not reached has no Stance.
func orderedStance(m check.Move) placement.Stance {
	return cmp.Or(m.Stance, m.Decision.Pool.Resolve(m.Decision.Stance, m.Class))
}

// keptApart is no matter for a single pod.
func keptApart(m check.Move) []problem.Problem {
	if !m.KeptApart || m.IsLeft() || m.Workload.Replicas < 2 {
		return nil
	}
	return problem.WarnOrAccept(m.Subject, finding.LeftAlone,
		"still runs one pod for each "+m.To.AntiAffinity()[0].TopologyKey+": that anti-affinity is its operator's own, and is left alone.",
		"Neither `spread` nor a rule reaches it: change it by the operator's own setting in the resource, or add `left-alone` to `accept`.")
}

// expiring finds a toleration that will have the workload evicted from a pool where it is meant to run.
func expiring(m check.Move) []problem.Problem {
	t, taint := m.ExpiringToleration()
	if t == nil {
		return nil
	}
	which, remedy := "its toleration of "+placement.FormatToleration(*t), "remove its tolerationSeconds."
	if t.Key == "" {
		which, remedy = "its toleration of every taint", "remove its tolerationSeconds, or give it a key."
	}
	taint.Effect = corev1.TaintEffectNoExecute
	return problem.About(m.Subject, finding.LeftAlone, finding.Warning,
		fmt.Sprintf("will be evicted after %d seconds from a pool with the taint %s: %s has tolerationSeconds, and is left alone.",
			*t.TolerationSeconds, taint.ToString(), which),
		"The shortest toleration wins, so another is no cure: "+remedy)
}

// leftUnread is for what cannot be edited. A run that would edit nothing only counts a file that is no plain manifest.
func leftUnread(r *review) []problem.Problem {
	var problems []problem.Problem
	for _, g := range r.Bundle.Gaps {
		var cause, remedy string
		switch {
		case g.Skipped:
			continue
		case g.Why == rewrite.Placeholder:
			cause = "is left alone: " + (&workload.PlaceholderError{Field: g.Path}).Error() + "."
			problems = append(problems, problem.About(g.Subject, finding.LeftAlone, finding.Warning, cause,
				"Run set-placement after the substitution, or add a rule with `skip`.")...)
			continue
		case g.Why == rewrite.Sealed:
			cause = "is left alone: it is sealed by SOPS, and any edit would break its MAC."
			remedy = "Run set-placement on the decrypted text, or add `left-alone` to `accept`."
		case g.Why == rewrite.Built && g.Places && (!r.Plan.OnlyLooks() || !r.Bundle.OnlyChecked):
			cause = "is left alone: a patch in it sets placement, which may replace what is written into its base."
			remedy = "Run set-placement on what it builds, or add `left-alone` to `accept`."
		case g.Why == rewrite.Fragment && (!r.Plan.OnlyLooks() || g.Places && !r.Bundle.OnlyChecked):
			cause = "is left alone: it is a kustomize patch, whose lists would replace its base's."
			remedy = "If it sets placement, run set-placement on what kustomize builds; if not, add `left-alone` to `accept`."
		default:
			continue
		}
		problems = append(problems, problem.WarnOrAccept(g.Subject, finding.LeftAlone, cause, remedy)...)
	}
	return problems
}
