package diagnose

import (
	"slices"
	"strings"

	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// ReviewPolicy returns the warnings of a policy, which are said once for all the pods to come. The moves are those of
// made-up workloads, each of which has as its Part the rule that it stands for, or none.
func ReviewPolicy(p *plan.Plan, moves []*rewrite.Move) []Finding {
	patients := Examine(p, bundle.New(bundle.Input{Results: []*rewrite.Result{{Moves: moves}}})).patients()
	subject := func(p patient) rewrite.Subject { return p.Subject }
	problems := slices.Concat(
		jointly(Released, telling(patients, Released, patient.isReleased), subject, func(some []patient) (cause, remedy string) {
			return "Pods that are pinned to the control plane may now run beside ordinary pods, with the Secrets that they read: " + whose(some) + ".",
				"To keep them apart, " + enumerate(unique(each(some, patient.releaseRemedy))) + "; if this is fine, add released to accept."
		}),
		jointly(Admitted, telling(patients, Admitted, patient.isAdmitted), subject, func(some []patient) (cause, remedy string) {
			return "Pods that never asked for the control plane may now run on it: " + whose(some) + ".",
				"To prevent that, " + enumerate(unique(each(some, patient.admissionRemedy))) + "; if it is what you want, add admitted to accept."
		}),
	)
	for i := range problems {
		problems[i].Subjects = nil
	}
	return FindingsOf(problems)
}

// telling returns the patients that have a problem, but not a rule's if their class has it just as much without the rule.
func telling(patients []patient, code Code, has func(patient) bool) []patient {
	some := slices.DeleteFunc(slices.Clone(patients), func(p patient) bool { return !has(p) })
	return slices.DeleteFunc(slices.Clone(some), func(p patient) bool {
		return p.Part != "" && slices.ContainsFunc(some, func(plain patient) bool {
			return plain.Part == "" && plain.Class == p.Class && plain.stanceSetting() == p.stanceSetting() &&
				weigh(code, Warning, plain.Accept) == weigh(code, Warning, p.Accept)
		})
	})
}

// whose writes "those of the classes a and b, and of rules[0]".
func whose(patients []patient) string {
	var classes, rules []string
	for _, p := range patients {
		if p.Part == "" {
			classes = append(classes, string(p.Class))
		} else {
			rules = append(rules, p.Part)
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
