package rewrite

import (
	"cmp"

	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/workload"
)

// An editState says what became of a change that was made to a placement since its record was written.
type editState int

const (
	notEdited  editState = iota
	carried              // over to the original
	notCarried           // so the workload must stay as it is, with its record
)

// carryOver returns the author's placement with the part's edit made in it, and whether that could be done.
func (e *objectEdit) carryOver(p part) (workload.Original, bool) {
	if e.Plan.Mode == plan.Restore || e.record.IsAmbiguous(p.Workload) {
		return workload.Original{}, false
	}
	edit := e.record.EditOf(p.Workload, p.own.Current)
	written, found := e.findWritten(p, edit)
	if !found || p.setOriginal(edit.Recorded) != nil {
		return workload.Original{}, false
	}
	result, ok := edit.CarryOver(p.Workload, written, p.effective.Original)
	if ok && result.IsGuess {
		writtenBy, _ := e.findPlan(p, edit)
		again, err := e.rewriteWith(cmp.Or(writtenBy, e.Plan), p, result.Original)
		ok = err == nil && edit.Gives(again)
	}
	return result.Original, ok
}

// findWritten returns the placement that was edited. Most edits are one or two changes, which are the quickest to undo.
func (e *objectEdit) findWritten(p part, edit workload.Edit) (written workload.Reading, found bool) {
	if written, found := edit.Undo(); found {
		return written, true
	}
	writtenBy, written := e.findPlan(p, edit)
	return written, writtenBy != nil
}

// findPlan returns a plan that writes the placement that was edited, and that placement. The plan is nil if none is found.
func (e *objectEdit) findPlan(p part, edit workload.Edit) (*plan.Plan, workload.Reading) {
	if written, err := e.rewriteWith(e.Plan, p, edit.Recorded); err == nil && edit.StartedFrom(written) {
		return e.Plan, written
	}
	for _, other := range e.Plan.OtherProfiles() {
		if written, err := e.rewriteWith(other, p, edit.Recorded); err == nil && edit.StartedFrom(written) {
			return other, written
		}
	}
	return nil, workload.Reading{}
}

// rewriteWith returns the fields that a plan gives the part, if its author wrote original and no run has changed that.
func (e *objectEdit) rewriteWith(settings *plan.Plan, p part, original workload.Original) (workload.Reading, error) {
	if err := p.setOriginal(original); err != nil {
		return workload.Reading{}, err
	}
	p.own.Current = p.own.Original
	p.effective.Current = p.effective.Original
	stage := *e.Stage
	stage.Plan = settings
	match := settings.Match(e.matchedObject.Object, p.effective.Original.Class(p.Daemon), p.Daemon)
	err := p.findFinal(&Move{}, decider{Stage: &stage, match: match, workload: p.Workload})
	return p.own.Final, err
}
