package placement

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"placement.fn/set-placement/internal/labelexpr"
)

// The tests abbreviate the role keys, and give node affinity as selectors, with | between terms and & inside a term.
var long = strings.NewReplacer("CP", ControlPlaneKey, "MASTER", MasterKey, "WORKER", "node-role.kubernetes.io/worker")

type short struct {
	selector, required, preferred string // preferences have the weight 100
	tolerations                   string // in YAML
}

func (s short) parse(t *testing.T) Placement {
	t.Helper()
	var p Placement
	if err := yaml.UnmarshalStrict([]byte(long.Replace("{nodeSelector: {"+s.selector+"}, tolerations: ["+s.tolerations+"]}")), &p); err != nil {
		t.Fatal(err)
	}
	rules := NodeRules{Selector: p.NodeSelector, Terms: terms(t, s.required)}
	for _, term := range terms(t, s.preferred) {
		rules.Preferences = append(rules.Preferences, corev1.PreferredSchedulingTerm{Weight: 100, Preference: term})
	}
	p.setNodeRules(rules)
	return p
}

func terms(t *testing.T, text string) []corev1.NodeSelectorTerm {
	t.Helper()
	var list []corev1.NodeSelectorTerm
	for alternative := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' }) {
		var term corev1.NodeSelectorTerm
		for part := range strings.SplitSeq(long.Replace(alternative), "&") {
			expressions, err := labelexpr.Parse(part)
			if err != nil {
				t.Fatal(err)
			}
			term.MatchExpressions = append(term.MatchExpressions, expressions...)
		}
		list = append(list, term)
	}
	return list
}

func TestClass(t *testing.T) {
	for _, c := range []struct {
		name        string
		given       short
		class, with Class // as a Deployment, and as a DaemonSet
	}{
		{"no rule", short{}, Others, Agents},
		{"a role label with any value", short{selector: `MASTER: "true"`}, Pinned, PinnedDaemons},
		{"but not with false", short{selector: `CP: "false"`}, Others, Agents},
		{"nor with a placeholder", short{selector: `CP: "${X}"`}, Others, Agents},
		{"a role as a value", short{required: "kubernetes.io/role in (master,control-plane)"}, Pinned, PinnedDaemons},
		{"values of both roles", short{required: "kubernetes.io/role in (master,node)"}, Others, Agents},
		{"every term, in different spellings", short{required: "CP | MASTER & disk=ssd"}, Pinned, PinnedDaemons},
		{"only some terms", short{required: "CP | disk=ssd"}, Others, Agents},
		{"not a worker", short{required: "!WORKER"}, Pinned, PinnedDaemons},
		{"not the control plane", short{required: "!MASTER"}, WorkerOnly, WorkerOnly},
		{"a worker", short{selector: "kubernetes.io/role: agent"}, WorkerOnly, WorkerOnly},
		{"an AKS agent", short{selector: "kubernetes.azure.com/role: agent"}, WorkerOnly, WorkerOnly},
		{"an AKS agent, as it used to be spelled", short{required: "node-role.kubernetes.io/agent"}, WorkerOnly, WorkerOnly},
		{"a preference", short{preferred: "CP"}, Others, Agents},
	} {
		if p := c.given.parse(t); p.Class(false) != c.class || p.Class(true) != c.with {
			t.Errorf("%s: got %s and %s", c.name, p.Class(false), p.Class(true))
		}
	}
}

func TestWelcomes(t *testing.T) {
	for given, want := range map[short]bool{
		{preferred: "MASTER"}:                            true,
		{tolerations: "{}"}:                              false,
		{preferred: "!MASTER"}:                           false,
		{tolerations: "{key: MASTER, value: wrong}"}:     true,
		{tolerations: "{operator: Exists}"}:              true,
		{tolerations: "{key: CP, effect: NoExecute}"}:    false,
		{tolerations: "{key: other, operator: Exists}"}:  false,
		{tolerations: "{key: CP, effect: NoSchedule}"}:   true,
		{selector: "node.k0sproject.io/role: something"}: false,
	} {
		if got := given.parse(t).Welcomes(); got != want {
			t.Errorf("%+v: got %t", given, got)
		}
	}
}

func TestApply(t *testing.T) {
	const cp, master = "{key: CP, operator: Exists, effect: NoSchedule}", "{key: MASTER, operator: Exists, effect: NoSchedule}"
	taint := func(text string) []Taint {
		parsed, err := ParseTaint(long.Replace(text))
		if err != nil {
			t.Fatal(err)
		}
		return []Taint{parsed}
	}
	nodes := []map[string]string{{ControlPlaneKey: ""}, {ControlPlaneKey: "true"}, {"pool": "infra"}, {}}
	control := NewPool([]Expression{labelexpr.Exists(ControlPlaneKey)}, taint("CP:NoSchedule"), nodes)
	infra, none := NewPool([]Expression{labelexpr.In("pool", "infra")}, nil, nodes), NewPool(nil, nil, nil)

	for _, c := range []struct {
		name        string
		pool        Pool
		order       Order
		given, want short
	}{
		{
			"a pin is respelled", control, Order{Stance: Keep},
			short{selector: `MASTER: "", disk: ssd`},
			short{selector: "disk: ssd", required: "CP", tolerations: cp},
		},
		{"a pin that misses one sample's value is respelled", control, Order{Stance: Keep}, short{selector: `CP: ""`}, short{required: "CP", tolerations: cp}},
		{
			"a pin that is right on all samples stays", control, Order{Stance: Keep},
			short{required: "MASTER | CP", tolerations: cp},
			short{required: "MASTER | CP", tolerations: cp},
		},
		{"with no pool, keep leaves a pin", none, Order{Stance: Keep}, short{required: "MASTER"}, short{required: "MASTER"}},
		{"require is ANDed into every term", control, Order{Stance: Require}, short{required: "a | b"}, short{required: "a & CP | b & CP", tolerations: cp}},
		{"a single value goes into the nodeSelector", infra, Order{Stance: Require}, short{required: "CP"}, short{selector: "pool: infra"}},
		{"prefer adds a preference", control, Order{Stance: Prefer}, short{required: "CP & a"}, short{required: "a", preferred: "CP", tolerations: cp}},
		{"an emptied term frees the whole requirement", control, Order{Stance: Allow}, short{required: "CP & a | MASTER"}, short{tolerations: cp}},
		{"avoid adds no toleration", control, Order{Stance: Avoid}, short{required: "WORKER"}, short{preferred: "!CP"}},
		{
			"unless the workload welcomes the control plane", control, Order{Stance: Avoid},
			short{tolerations: master},
			short{preferred: "!CP", tolerations: master + "," + cp},
		},
		{"forbid keeps off the control plane too", infra, Order{Stance: Forbid}, short{}, short{required: "pool!=infra & !CP"}},
		{
			"roles in some terms are respelled, not removed", infra, Order{Stance: Allow},
			short{required: "MASTER | a", preferred: "CP"},
			short{required: "pool=infra | a", preferred: "pool=infra"},
		},
		{
			"a tolerated taint needs no toleration", control, Order{Stance: Allow},
			short{tolerations: "{operator: Exists}"},
			short{tolerations: "{operator: Exists}"},
		},
		{
			"one value does not cover any value", none, Order{Tolerate: taint("gpu")},
			short{tolerations: "{key: gpu, value: a}"},
			short{tolerations: "{key: gpu, value: a}, {key: gpu, operator: Exists}"},
		},
		{
			"an empty value is not any value", none, Order{Tolerate: taint("gpu=:NoSchedule")},
			short{},
			short{tolerations: "{key: gpu, operator: Equal, effect: NoSchedule}"},
		},
		{"an empty toleration tolerates nothing", control, Order{Stance: Allow}, short{tolerations: "{}"}, short{tolerations: "{}," + cp}},
		{
			"narrow keeps to the entry's effect", none, Order{Narrow: true, Tolerate: taint("gpu:NoExecute")},
			short{tolerations: "{operator: Exists, effect: NoExecute}"},
			short{tolerations: "{key: gpu, operator: Exists, effect: NoExecute}, {key: CriticalAddonsOnly, operator: Exists, effect: NoExecute}"},
		},
		{
			"dropMaster takes terms and tolerations", control, Order{Stance: Keep, DropMaster: true},
			short{required: "MASTER | CP", tolerations: master},
			short{required: "CP", tolerations: cp},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			given := c.given.parse(t)
			c.order.Pool = c.pool
			got, err := c.order.Apply(given)
			if want := c.want.parse(t); err != nil || !got.Equal(want) {
				t.Errorf("got %q, %v\nwant %q", got.phrases(), err, want.phrases())
			}
			if !given.Equal(c.given.parse(t)) {
				t.Error("the argument was modified")
			}
		})
	}
}

func TestAnOwnRuleMayContradictTheStance(t *testing.T) {
	pool := NewPool([]Expression{labelexpr.In("pool", "infra")}, nil, nil)
	for _, c := range []struct {
		required    string
		stance      Stance
		contradicts bool
	}{
		{"pool=gpu", Require, true},
		{"!pool", Require, true},
		{"pool in (gpu,infra)", Require, false},
		{"pool=gpu | disk=ssd", Require, false},
		{"pool=infra", Forbid, true},
		{"pool", Forbid, false},
		{"pool=gpu", Keep, false},
	} {
		if _, err := (Order{Pool: pool, Stance: c.stance}).Apply(short{required: c.required}.parse(t)); (err != nil) != c.contradicts {
			t.Errorf("%s under %s: got %v", c.required, c.stance, err)
		}
	}
}

func TestParseTaintRefuses(t *testing.T) {
	for _, text := range []string{"", ":NoSchedule", "=value", "a b", "a=b c", "a:Never"} {
		if taint, err := ParseTaint(text); err == nil {
			t.Errorf("%q gave %+v", text, taint)
		}
	}
}
