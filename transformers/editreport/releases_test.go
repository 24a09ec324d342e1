package editreport_test

import (
	"testing"

	"placement.fn/set-placement/transformers/diagnose"
	"placement.fn/set-placement/transformers/editreport"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/problem"
)

func TestWhatWasNotBuiltMayHoldReleases(t *testing.T) {
	notBuilt := diagnose.NotBuilt(nil, "all.yaml", 1, "what the ApplicationSet all makes", "Put the Applications into a file.")
	report := editreport.ReviewReleases(&plan.Plan{}, nil, editreport.RepositoryOutcome{NotBuilt: []problem.Problem{notBuilt}})
	if len(report.Findings) != 1 || report.Findings[0].Code != finding.OutOfReach || !report.IsIncomplete {
		t.Errorf("got %+v", report)
	}
}
