package fix_test

import (
	"slices"
	"strings"
	"testing"

	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/check/checktest"
	"placement.fn/set-placement/transformers/fix"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
	"placement.fn/set-placement/transformers/problem"
)

func TestTheFixOfAPlugin(t *testing.T) {
	network := func(podSpec string) string { return Controller("DaemonSet", "net", "", podSpec+NetworkAgent) }
	cloud := func(podSpec string) string { return Controller("Deployment", "cloud", "", podSpec+CloudController) }
	nodePlugin := Controller("DaemonSet", "csi", "", NodePlugin)
	user := Controller("Deployment", "db", "", "nodeSelector: {pool: gpu}, "+Tolerates("gpu")+VolumeUser)
	newCloudNode := []string{Node("a", Taints(NotReady, Uninitialized))}
	for name, c := range map[string]struct {
		nodes, bundle []string
		rules         int // in the fix of the first workload
		isSafe        bool
	}{
		"a node plugin follows its user":       {[]string{Node("a", ""), gpuNode}, []string{nodePlugin, user}, 1, true},
		"a network agent passes not-ready":     {[]string{Node("a", Taints(NotReady))}, []string{network("")}, 1, true},
		"a cloud controller goes first":        {newCloudNode, []string{cloud("hostNetwork: true, "), network(Tolerates(NotReady))}, 1, true},
		"a network agent passes uninitialized": {newCloudNode, []string{network(Tolerates(NotReady)), cloud(Tolerates(Uninitialized))}, 1, false},
		"two plugins each wait for themselves": {newCloudNode, []string{network(""), cloud("hostNetwork: true, ")}, 2, true},
		"one plugin's fault hides the next": {
			[]string{Node("a", Taints(NotReady)), Node("gpu, labels: {pool: gpu}", Taints("gpu", NotReady))},
			[]string{network(Tolerates(NotReady)), nodePlugin, user}, 2, true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := checktest.Destination(t, "profile: none", c.nodes...)
			results := check.Run(checktest.Deploy(t, d, c.bundle...))
			search := fix.ForBundles(results)
			got := results[0].Moves[0].Pods.Fix
			if got == nil {
				t.Fatal("got no fix")
			}
			if len(got.Settings.Rules) != c.rules || got.Safe != c.isSafe {
				t.Errorf("got %s, safe: %v", strings.Join(problem.FixLines(got), "\n"), got.Safe)
			}
			var err error
			if d.Plan, err = d.Plan.With(search.Safe()); err != nil {
				t.Fatal(err)
			}
			stillFails := slices.ContainsFunc(check.Run(checktest.Deploy(t, d, c.bundle...))[0].Moves, func(m check.Move) bool { return m.Pods.StopsPods() })
			if stillFails == c.isSafe {
				t.Errorf("with the safe fixes, the run fails: %v", stillFails)
			}
		})
	}
}

func TestNoUnsafeFixIsOfferedForADeadlockThatASafeFixBreaks(t *testing.T) {
	d := checktest.Destination(t, "profile: none", Node("a", Taints(NotReady, Uninitialized)))
	network := Controller("DaemonSet", "net", "", Tolerates(NotReady)+NetworkAgent)
	cloud := Controller("Deployment", "cloud", "", "hostNetwork: true, "+Tolerates(Uninitialized)+CloudController)
	if got := firstFix(checktest.Deploy(t, d, network, cloud)); got != nil {
		t.Errorf("got %v", problem.FixLines(got))
	}
}
