package check_test

import (
	"slices"
	"testing"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/check/checktest"
	"placement.fn/set-placement/transformers/finding"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

type verdict struct {
	kind     check.FaultKind
	severity finding.Severity
}

func verdictsOf(result *check.Result) []verdict {
	var faults []check.Fault
	for _, m := range result.Moves {
		faults = append(faults, m.Pods.Faults...)
	}
	return lists.Map(faults, func(f check.Fault) verdict { return verdict{f.Kind, f.Severity} })
}

func TestTheFaultsOfABundle(t *testing.T) {
	oneNode := []string{Node("a", "")}
	web := func(spec, podSpec string) []string { return []string{Controller("Deployment", "web", spec, podSpec)} }
	for name, c := range map[string]struct {
		settings        string
		cluster, bundle []string
		want            []verdict
	}{
		"all fits":                      {"profile: none", oneNode, web("", CPU(1)), nil},
		"no node has the label":         {"profile: none", oneNode, web("", onSSD+CPU(1)), []verdict{{check.FitsNowhere, finding.Error}}},
		"no sample has the label":       {"profile: kubeadm", nil, web("", onSSD+CPU(1)), []verdict{{check.FitsNowhere, finding.Warning}}},
		"the user accepts it":           {"profile: none, accept: [no-node]", oneNode, web("", onSSD+CPU(1)), []verdict{{check.FitsNowhere, finding.Info}}},
		"no replica needs a node":       {"profile: none", oneNode, web("replicas: 0", onSSD+CPU(1)), []verdict{{check.FitsNowhere, finding.Info}}},
		"some replicas fit":             {"profile: none", oneNode, web("replicas: 5", CPU(1)), []verdict{{check.TooFewFit, finding.Warning}}},
		"the samples' size is a guess":  {"profile: eks", nil, web("replicas: 500", CPU(1)), nil},
		"the API server refuses a name": {"profile: none", oneNode, web("", "nodeSelector: {'a b': c}, "+CPU(1)), []verdict{{check.Refused, finding.Error}}},
		"each fits only alone": {
			"profile: none", oneNode, []string{Pod("first", CPU(3)), Pod("second", CPU(3))}, []verdict{{check.Crowded, finding.Warning}},
		},
	} {
		t.Run(name, func(t *testing.T) {
			d := checktest.Deploy(t, checktest.Destination(t, c.settings, c.cluster...), c.bundle...)
			got := slices.DeleteFunc(verdictsOf(check.Run(d)[0]), func(v verdict) bool { return v.kind == check.Tight })
			if !slices.Equal(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestDestinationsDoNotCrowdEachOther(t *testing.T) {
	d := checktest.Destination(t, "profile: none", Node("a", ""))
	results := check.Run(checktest.Deploy(t, d, Pod("east", CPU(3))), checktest.Deploy(t, d, Pod("west", CPU(3))))
	if got := slices.Concat(lists.Map(results, verdictsOf)...); len(got) > 0 {
		t.Errorf("got %v", got)
	}
	if tables := check.Tables(results, nil); len(tables) != 1 || len(tables[0].Rows) != 2 {
		t.Errorf("the destinations of one cluster have the tables %v", tables)
	}
}

func TestWhichPodsTheSamplesCannotTry(t *testing.T) {
	apart := PodAffinity("podAntiAffinity", "web", "kubernetes.io/hostname") + ", "
	for name, c := range map[string]struct {
		spec, podSpec string
		want          bool
	}{
		"a known number that stay apart":    {"replicas: 2", apart, false},
		"an unknown number":                 {"replicas: '${N}'", "", false},
		"an unknown number that stay apart": {"replicas: '${N}'", apart, true},
	} {
		d := checktest.Deploy(t, checktest.Destination(t, "profile: eks"), Controller("Deployment", "web", c.spec, c.podSpec+CPU(1)))
		if result := check.Run(d)[0]; result.HasUntriedPods(result.Moves[0]) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
