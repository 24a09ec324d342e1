package diagnose

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// ReviewPolicy returns the warnings of a policy, which are said once for all the pods to come. The moves are those of
// made-up workloads, each of which has as its Part the rule that it stands for, or none.
func ReviewPolicy(p *plan.Plan, madeUp []*rewrite.Move) []Finding {
	moves := newReview(p, bundle.New(bundle.Input{Results: []*rewrite.Result{{Moves: madeUp}}})).moves()
	subject := func(m reviewedMove) rewrite.Subject { return m.Subject }
	problems := slices.Concat(
		jointly(Released, telling(moves, Released, reviewedMove.isReleased), subject, func(some []reviewedMove) (cause, remedy string) {
			return "Pods that are pinned to the control plane may now run beside ordinary pods, with the Secrets that they read: " + whose(some) + ".",
				"To keep them apart, " + enumerate(unique(each(some, reviewedMove.releaseRemedy))) + "; if this is fine, add `released` to `accept`."
		}),
		jointly(Admitted, telling(moves, Admitted, reviewedMove.isAdmitted), subject, func(some []reviewedMove) (cause, remedy string) {
			return "Pods that never asked for the control plane may now run on it: " + whose(some) + ".",
				"To prevent that, " + enumerate(unique(each(some, reviewedMove.admissionRemedy))) + "; if it is what you want, add `admitted` to `accept`."
		}),
		ignored(p),
	)
	for i := range problems {
		problems[i].Subjects = nil
	}
	return FindingsOf(problems)
}

// telling returns the moves that have a problem, but not a rule's if their class has it just as much without the rule.
func telling(moves []reviewedMove, code Code, has func(reviewedMove) bool) []reviewedMove {
	some := slices.DeleteFunc(slices.Clone(moves), func(m reviewedMove) bool { return !has(m) })
	return slices.DeleteFunc(slices.Clone(some), func(m reviewedMove) bool {
		return m.Part != "" && slices.ContainsFunc(some, func(plain reviewedMove) bool {
			return plain.Part == "" && plain.Class == m.Class && plain.stanceSetting() == m.stanceSetting() &&
				weigh(code, Warning, plain.Accept) == weigh(code, Warning, m.Accept)
		})
	})
}

// whose writes "those of the classes a and b, and of rules[0]".
func whose(moves []reviewedMove) string {
	var classes, rules []string
	for _, m := range moves {
		if m.Part == "" {
			classes = append(classes, string(m.Class))
		} else {
			rules = append(rules, m.Part)
		}
	}
	var groups []string
	if len(classes) > 0 {
		classes = unique(classes)
		groups = append(groups, plural(len(classes), "the class ", "the classes ")+enumerate(classes))
	}
	if len(rules) > 0 {
		groups = append(groups, enumerate(unique(rules)))
	}
	return "those of " + strings.Join(groups, ", and of ")
}

// ReviewStranding returns the findings of the workloads that would come back on the plan's cluster as it is, and not on the same
// cluster with its pods placed as a policy places them.
func ReviewStranding(p *plan.Plan, after *cluster.Cluster) []Finding {
	audit := func(c *cluster.Cluster) []runningWorkload {
		return runningWorkloads(simulation.NewRunning(c).Audit(), p.Accept)
	}
	was := map[string]*simulation.Fate{}
	for _, w := range audit(p.Real) {
		was[w.Workload.ID] = w.Fate
	}
	var problems []Problem
	for _, w := range audit(after) {
		fate := was[w.Workload.ID]
		if w.Stranded != nil && (fate.Stranded == nil || fate.Stranded.Pods < w.Stranded.Pods) {
			problems = append(problems, w.stranded()...)
		}
		if len(w.Narrowed) > len(fate.Narrowed) {
			problems = append(problems, w.narrowed()...)
		}
	}
	for i := range problems {
		problems[i].Remedy = "That is as the policy would place it: add a rule with `skip` for its pods' labels, or leave its namespace out."
	}
	if slices.ContainsFunc(p.Rules, func(r plan.Rule) bool { return r.Target.AnnotationSelector != "" }) {
		problems = append(problems, General(Unchecked, Info, nil, "Not checked: the annotations of running pods, which a rule targets.", "They are taken to have none."))
	}
	return FindingsOf(problems)
}
