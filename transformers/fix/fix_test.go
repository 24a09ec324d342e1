package fix_test

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/check/checktest"
	"placement.fn/set-placement/transformers/finding"
	"placement.fn/set-placement/transformers/fix"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
	"placement.fn/set-placement/transformers/problem"
)

var gpuNode = Node("gpu, labels: {pool: gpu}", "taints: [{key: gpu, effect: NoSchedule}]")

func web(podSpec string) string {
	return Controller("Deployment", "web", "", podSpec+CPU(1))
}

func firstFix(destinations ...check.Destination) *finding.Fix {
	results := check.Run(destinations...)
	fix.ForBundles(results)
	return results[0].Moves[0].Pods.Fix
}

func TestTheFixOfAWorkloadWithNoNode(t *testing.T) {
	for name, c := range map[string]struct {
		nodes    []string
		workload string
		says     string // empty for no fix
		isSafe   bool
	}{
		"it selects tainted nodes":   {[]string{gpuNode, Node("a", "")}, web("nodeSelector: {pool: gpu}, "), "gpu:NoSchedule", true},
		"only a tainted node exists": {[]string{gpuNode}, web(""), "gpu:NoSchedule", false},
		"its node is cordoned":       {[]string{Node("a", "unschedulable: true")}, web(""), "kubectl uncordon a", false},
		"no node is large enough":    {[]string{Node("a", "")}, Controller("Deployment", "web", "", CPU(9)), "", false},
	} {
		t.Run(name, func(t *testing.T) {
			got := firstFix(checktest.Deploy(t, checktest.Destination(t, "profile: none", c.nodes...), c.workload))
			if (got == nil) != (c.says == "") {
				t.Fatalf("got %v", got)
			}
			if got == nil {
				return
			}
			if text := strings.Join(problem.FixLines(got), "\n"); !strings.Contains(text, c.says) || got.Safe != c.isSafe {
				t.Errorf("got %s, safe: %v", text, got.Safe)
			}
		})
	}
}

func TestARuleIsNotSafeIfItOpensNodesToANamesakeInAnotherBundle(t *testing.T) {
	d := checktest.Destination(t, "profile: none", gpuNode, Node("a", ""))
	stuck, namesake := checktest.Deploy(t, d, web("nodeSelector: {pool: gpu}, ")), checktest.Deploy(t, d, web(""))
	if got := firstFix(stuck, namesake); got != nil && got.Safe {
		t.Errorf("got %v", problem.FixLines(got))
	}
}

func TestNoFixTakesTheRoomOfAnotherWorkload(t *testing.T) {
	const tolerates = "tolerations: [{key: gpu, operator: Exists}], "
	d := checktest.Destination(t, "profile: none", gpuNode)
	if got := firstFix(checktest.Deploy(t, d, Pod("first", CPU(3)), Pod("second", tolerates+CPU(3)))); got != nil {
		t.Errorf("got %v", problem.FixLines(got))
	}
}

func TestTheSafeFixesMendTheRun(t *testing.T) {
	manifests := []string{web("nodeSelector: {pool: gpu}, "), Pod("debug", "nodeSelector: {pool: gpu}, "+CPU(1))}
	d := checktest.Destination(t, "profile: none", gpuNode, Node("a", ""))
	var err error
	if d.Plan, err = d.Plan.With(fix.ForBundles(check.Run(checktest.Deploy(t, d, manifests...))).Safe()); err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(check.Run(checktest.Deploy(t, d, manifests...))[0].Moves, func(m check.Move) bool { return m.Pods.StopsPods() }) {
		t.Error("a workload still has no node")
	}
}
