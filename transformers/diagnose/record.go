package diagnose

import (
	"fmt"

	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/workload"
)

// An entry of the record is never dropped unless it was restored. Where it cannot be, the run fails.

func recordConflict(m check.Move) []problem.Problem {
	switch h := m.LeftBecause; {
	case h == nil:
	case h.EditedSince != nil && m.Plan.Mode != plan.Restore:
		return problem.About(m.Subject, finding.LeftAlone, finding.Warning,
			"was edited since it was placed, and is left alone: the edit cannot be carried over to its author's placement.",
			fmt.Sprintf("Undo the edit and make the change with `rules`, or write the author's placement back by hand: %s. "+
				"To make the present placement the original, %s.", h.EditedSince.Placement, deleteEntry(*h.EditedSince)))
	case h.EditedSince != nil:
		return problem.About(m.Subject, finding.LeftAlone, finding.Error, "was edited since it was placed, so to restore it would lose the edit.",
			fmt.Sprintf("To keep the edit, %s. To keep the author's placement, undo the edit and run this again, or write it back by hand: %s. "+
				"To keep both, first run with the settings that placed it.",
				deleteEntry(*h.EditedSince), h.EditedSince.Placement))
	case h.Ambiguous != nil:
		return problem.About(m.Subject, finding.LeftAlone, finding.Error,
			fmt.Sprintf("is left alone: %s has it as %s, which could now be another item of that list.", workload.RecordKey, h.Ambiguous.Path),
			fmt.Sprintf("If its author's placement was %s, change that path in the annotation to %s. To keep the present placement, %s.",
				h.Ambiguous.Placement, h.Ambiguous.Identity, deleteEntry(*h.Ambiguous)))
	}
	return nil
}

func edited(m check.Move) []problem.Problem {
	if !m.Edited {
		return nil
	}
	return problem.About(m.Subject, finding.Changed, finding.Info,
		"was edited since it was placed, and the edit is carried over to its author's placement.", "")
}

func orphanedEntries(r *review) []problem.Problem {
	var problems []problem.Problem
	for _, g := range r.gaps(rewrite.Vanished) {
		problems = append(problems, problem.About(g.Subject, finding.LeftAlone, finding.Error,
			fmt.Sprintf("no longer has a pod spec at %s, so its recorded placement %s cannot be restored.", g.Recorded.Path, g.Recorded.Placement),
			fmt.Sprintf("If it was renamed or changed, correct that path in the annotation. If it is gone, %s.", deleteEntry(g.Recorded)))...)
	}
	return problems
}

func deleteEntry(entry workload.Recorded) string {
	return fmt.Sprintf("delete the entry for %s from the annotation %s, or the whole annotation if it has no other", entry.Path, workload.RecordKey)
}
