package diagnose

import (
	"slices"
	"strings"

	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
)

// ReviewPolicy returns the warnings of a policy, which are said once for all the pods to come. The result is of made-up
// workloads, each of which has as its Part the rule that it stands for, or none.
func ReviewPolicy(madeUp *check.Result) []finding.Finding {
	released := distinctMoves(madeUp.Moves, finding.Released, check.Move.IsReleased)
	admitted := distinctMoves(madeUp.Moves, finding.Admitted, check.Move.IsAdmitted)
	problems := problem.OrAccept(slices.Concat(
		problem.Jointly(finding.Released, released, subjectOf, func(some []check.Move) (cause, remedy string) {
			return "Pods that are pinned to the control plane may now run beside ordinary pods, with the Secrets that they read: " + whose(some) + ".",
				"To keep them apart, " + english.Enumerate(lists.Unique(lists.Map(some, releaseRemedy))) + "; if this is fine, add `released` to `accept`."
		}),
		problem.Jointly(finding.Admitted, admitted, subjectOf, func(some []check.Move) (cause, remedy string) {
			return "Pods that never asked for the control plane may now run on it: " + whose(some) + ".", admittedRemedy(some)
		}),
	)...)
	problems = append(problems, ignored(madeUp.Plan)...)
	for i := range problems {
		problems[i].Subjects = nil
	}
	return problem.FindingsOf(problems)
}

// distinctMoves returns the moves that have a problem, but not a rule's if their class has it just as much without the rule.
func distinctMoves(moves []check.Move, code finding.Code, has func(check.Move) bool) []check.Move {
	some := lists.Keep(moves, has)
	return slices.DeleteFunc(slices.Clone(some), func(m check.Move) bool {
		return m.Part != "" && slices.ContainsFunc(some, func(plain check.Move) bool {
			return plain.Part == "" && plain.Class == m.Class && stanceSetting(plain) == stanceSetting(m) &&
				code.SeverityAfterAccept(finding.Warning, plain.Accept) == code.SeverityAfterAccept(finding.Warning, m.Accept)
		})
	})
}

// whose writes "those of the classes a and b, and of rules[0]".
func whose(moves []check.Move) string {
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
		classes = lists.Unique(classes)
		groups = append(groups, english.Plural(len(classes), "the class ", "the classes ")+english.Enumerate(classes))
	}
	if len(rules) > 0 {
		groups = append(groups, english.Enumerate(lists.Unique(rules)))
	}
	return "those of " + strings.Join(groups, ", and of ")
}

// ReviewStranding words the faults that running workloads would gain under a policy.
func ReviewStranding(p *plan.Plan, stranded []check.Pods) []finding.Finding {
	problems := slices.Concat(lists.Map(stranded, problemsOfPods)...)
	for i := range problems {
		problems[i].Remedy = "That is as the policy would place it: add a rule with `skip` for its pods' labels, or leave its namespace out."
	}
	if slices.ContainsFunc(p.Rules, func(r plan.Rule) bool { return r.Target.AnnotationSelector != "" }) {
		problems = append(problems, problem.General(finding.Unchecked, finding.Info, nil, "Not checked: the annotations of running pods, which a rule targets.",
			"They are taken to have none."))
	}
	return problem.FindingsOf(problems)
}
