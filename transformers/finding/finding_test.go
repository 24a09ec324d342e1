package finding_test

import (
	"errors"
	"slices"
	"testing"

	"placement.fn/set-placement/internal/lists"
	. "placement.fn/set-placement/transformers/finding"
)

func TestWhichFindingsFailARun(t *testing.T) {
	gates := []Gate{{}, {JudgesPods: true}, {Strict: true}}
	for name, c := range map[string]struct {
		finding Finding
		want    []bool // for each gate
	}{
		"an error":                  {Finding{Code: Refused, Severity: Error}, []bool{true, true, true}},
		"a warning of pods":         {Finding{Code: TooFewNodes, Severity: Warning}, []bool{false, true, true}},
		"a rollout that is blocked": {Finding{Code: RolloutBlocked, Severity: Warning, StopsPods: true}, []bool{false, true, true}},
		"a rollout that would be":   {Finding{Code: RolloutBlocked, Severity: Warning}, []bool{false, false, true}},
		"an accepted finding":       {Finding{Code: NoNode, Severity: NoNode.SeverityAfterAccept(Error, []string{"no-node"})}, []bool{false, false, false}},
	} {
		if got := lists.Map(gates, func(g Gate) bool { return g.Stops(c.finding) }); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestJoinedErrorsAreOneFindingEach(t *testing.T) {
	findings := OfError(errors.Join(errors.New("a"), errors.Join(errors.New("b"), errors.New("c"))))
	if got := lists.Map(findings, func(f Finding) string { return f.Message }); !slices.Equal(got, []string{"a", "b", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestCombinedFixesHaveEachRuleOnce(t *testing.T) {
	tolerate := func(name string) *Fix {
		return &Fix{Settings: &Addition{Rules: []AddedRule{{Target: AddedTarget{Kind: "Pod", Name: name}, Tolerate: []string{"gpu"}}}}}
	}
	if got := Combine(tolerate("a"), &Fix{Command: []string{"kubectl"}}, tolerate("a"), tolerate("b")); len(got.Rules) != 2 {
		t.Errorf("got %v", got)
	}
}
