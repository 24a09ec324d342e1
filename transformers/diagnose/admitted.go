package diagnose

import (
	"slices"

	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/rewrite"
)

func admitted(patients []patient) []Problem {
	some := slices.DeleteFunc(slices.Clone(patients), func(p patient) bool { return !p.isAdmitted() })
	return jointly(Admitted, some, func(p patient) rewrite.Subject { return p.Subject }, func(some []patient) (cause, remedy string) {
		return enumerate(each(some, func(p patient) string { return p.String() })) + " never asked for the control plane, and may now run on it.",
			"To prevent that, " + enumerate(unique(each(some, patient.admissionRemedy))) + "; if it is what you want, add admitted to accept."
	})
}

func (p patient) isAdmitted() bool {
	return p.moves() && !p.Class.IsPinned() && !p.From.Welcomes() && slices.ContainsFunc(p.rulings, p.gainsControlPlane)
}

func (p patient) gainsControlPlane(r ruling) bool {
	for i, m := range r.Cluster.Machines {
		if r.Of(i).Admits() && placement.IsControlPlane(m.Labels) && !r.accessOf(p.Move, p.From).Of(i).Admits() {
			return true
		}
	}
	return false
}

func (p patient) admissionRemedy() string {
	if p.Stance == "" || p.Stance == placement.Keep || p.Stance == placement.Avoid && p.Class != placement.WorkerOnly {
		return "take its taints out of tolerate"
	}
	return "set " + p.stanceSetting() + " to keep"
}
