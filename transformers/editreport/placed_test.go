package editreport_test

import (
	"testing"

	"placement.fn/set-placement/transformers/editreport"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/plan"
)

func TestTheGuardOfPlaceFailsClosed(t *testing.T) {
	unreached := func(settings plan.Match) []editreport.SourceOutcome {
		return []editreport.SourceOutcome{{File: "web.yaml", Line: 1, IsRelease: true, NotReached: "the chart web", Settings: settings}}
	}
	for name, c := range map[string]struct {
		sources      []editreport.SourceOutcome
		summary      string
		isIncomplete bool
	}{
		"there is nothing to place": {nil, "", true},
		"a release is not reached": {
			unreached(plan.Match{}), "east: 0 placed, 0 as they were, 0 left alone, 1 not reached.", true,
		},
		"the user has accepted that": {
			unreached(plan.Match{Accept: []string{string(finding.OutOfReach)}}), "east: 0 placed, 0 as they were, 0 left alone, 1 not reached.", false,
		},
		"the user skips the release": {
			unreached(plan.Match{Skip: true}), "east: 0 placed, 0 as they were, 1 left alone, 0 not reached.", false,
		},
	} {
		outcome := editreport.RepositoryOutcome{Destinations: []editreport.DestinationOutcome{{Name: "east", Sources: c.sources}}}
		if got := editreport.ReviewPlaced(&plan.Plan{}, nil, outcome); got.Summary != c.summary || got.IsIncomplete != c.isIncomplete {
			t.Errorf("%s: got %q, and IsIncomplete is %t", name, got.Summary, got.IsIncomplete)
		}
	}
}
