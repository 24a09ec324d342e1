package values_test

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	jsonyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/rewrite"
	"placement.fn/set-placement/transformers/values"
)

const (
	tolerateGPU = "{profile: none, tolerate: [gpu]}"
	renameDisk  = "{profile: none, rules: [{renameLabels: {disk: storage}}]}"
	gpu         = "[{key: gpu, operator: Exists}]"
)

// A template stands in for a template of a chart: it makes an object of the values in effect.
type template func(inEffect *yaml.Node) (*yaml.Node, error)

// pod returns the template of a Pod that takes each placement field from the first of the maps that has the field.
func pod(name string, maps ...string) template {
	return func(inEffect *yaml.Node) (*yaml.Node, error) {
		spec := yamltree.Map()
		for _, field := range []string{"nodeSelector", "affinity", "tolerations"} {
			for _, key := range slices.Backward(maps) {
				if value := yamltree.Get(inEffect, key, field); !yamltree.IsHollow(value) {
					spec = yamltree.With(spec, field, value)
				}
			}
		}
		return yamltree.With(parse("{apiVersion: v1, kind: Pod, metadata: {name: "+name+"}}"), "spec", spec), nil
	}
}

// passing returns the template of an object that has the values' affinity at a path.
func passing(object, path string) template {
	return func(inEffect *yaml.Node) (*yaml.Node, error) {
		return yamltree.Path{}.Join(path).Set(parse(object), yamltree.Get(inEffect, "affinity")), nil
	}
}

// withoutNulls deletes the keys that are null, as Helm does.
func withoutNulls(n *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(n) {
		if yamltree.IsNull(value) {
			n = yamltree.With(n, key, nil)
		} else {
			n = yamltree.With(n, key, withoutNulls(value))
		}
	}
	return n
}

func parse(text string) *yaml.Node {
	return yaml.MustParse(cmp.Or(text, "{}")).YNode()
}

// A chart is a stand-in for a Helm chart, with a user's values and settings.
type chart struct {
	settings      string // tolerateGPU if empty
	defaults, own string
	secret        string // values that come before own, from a Secret
	source        string // the text of the templates, which is searched and not rendered
	templates     []template
	onUpgrade     []template // rendered only by an upgrade
}

func (c chart) find(t *testing.T) (*values.Answer, error) {
	t.Helper()
	var settings transformers.Settings
	if err := jsonyaml.UnmarshalStrict([]byte(cmp.Or(c.settings, tolerateGPU)), &settings); err != nil {
		t.Fatal(err)
	}
	compiled, err := settings.Compile()
	if err != nil {
		t.Fatal(err)
	}
	return values.Find(values.Input{
		Chart:         &values.Chart{Values: parse(c.defaults), Templates: []string{c.source}},
		Earlier:       []*yaml.Node{parse(c.secret)},
		Sources:       []values.Source{{Name: "Secret/values", Values: parse(c.secret), IsSecret: true}},
		Own:           parse(c.own),
		Render:        c.renderer(c.templates),
		RenderUpgrade: c.renderer(slices.Concat(c.templates, c.onUpgrade)),
		Stage:         &rewrite.Stage{Plan: compiled.Plan},
	})
}

func (c chart) renderer(templates []template) func(own *yaml.Node) ([]*yaml.Node, error) {
	return func(own *yaml.Node) ([]*yaml.Node, error) {
		inEffect := withoutNulls(values.Merge(values.Merge(parse(c.defaults), parse(c.secret)), own))
		var objects []*yaml.Node
		for _, render := range templates {
			object, err := render(inEffect)
			if err != nil {
				return nil, err
			}
			objects = append(objects, object)
		}
		return objects, nil
	}
}

func assertValues(t *testing.T, got *yaml.Node, want string) {
	t.Helper()
	if !yamltree.Equal(got, parse(want)) {
		t.Errorf("got\n%swant %s", yaml.NewRNode(got).MustString(), want)
	}
}

func TestFindPlacesEveryWorkload(t *testing.T) {
	web := []template{pod("web", "web", "global")}
	postgres := []template{passing("{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: db}}", "spec.affinity")}
	const renameForOperators = "{profile: none, operators: true, rules: [{renameLabels: {disk: storage}}]}"
	requiring := func(label string) string {
		return "nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: " + label + ", operator: Exists}]}]}}"
	}
	refusesGlobal := func(inEffect *yaml.Node) (*yaml.Node, error) {
		if !yamltree.IsHollow(yamltree.Get(inEffect, "global")) {
			return nil, errors.New("at '/global/tolerations': not allowed")
		}
		return pod("web", "web")(inEffect)
	}
	pinnedBySwitch := func(inEffect *yaml.Node) (*yaml.Node, error) {
		if yamltree.IsTrue(inEffect, "runOnMaster") {
			inEffect = parse(`{web: {nodeSelector: {node-role.kubernetes.io/master: ""}}}`)
		}
		return pod("web", "web")(inEffect)
	}
	for name, test := range map[string]struct {
		chart
		want  string
		nulls []string
	}{
		"values that already place the workload stay": {
			chart: chart{own: "{web: {tolerations: " + gpu + "}}", templates: web},
			want:  "{web: {tolerations: " + gpu + "}}",
		},
		"a key that reaches nothing is not written": {
			chart: chart{defaults: "{web: {tolerations: []}, unused: {tolerations: []}}", templates: web},
			want:  "{web: {tolerations: " + gpu + "}}",
		},
		"a workload's own key comes before a global key": {
			chart: chart{defaults: "{web: {tolerations: []}, global: {tolerations: []}}", templates: web},
			want:  "{web: {tolerations: " + gpu + "}}",
		},
		"a key that only a template names is found": {
			chart: chart{source: "{{ toYaml .Values.web.tolerations }}", templates: web},
			want:  "{web: {tolerations: " + gpu + "}}",
		},
		"a key that a template reads through a variable is guessed": {
			chart: chart{defaults: "{web: {image: web}}", source: "{{ toYaml $part.tolerations }}", templates: web},
			want:  "{web: {tolerations: " + gpu + "}}",
		},
		"a default list is written whole": {
			chart: chart{defaults: "{web: {tolerations: [{key: spot, operator: Exists}]}}", templates: web},
			want:  "{web: {tolerations: [{key: spot, operator: Exists}, {key: gpu, operator: Exists}]}}",
		},
		"a default label is deleted with null": {
			chart: chart{settings: renameDisk, defaults: "{web: {nodeSelector: {disk: ssd}}}", templates: web},
			want:  "{web: {nodeSelector: {disk: null, storage: ssd}}}",
			nulls: []string{"web.nodeSelector.disk"},
		},
		"the user's own label is removed, and the other values stay": {
			chart: chart{settings: renameDisk, own: "{web: {nodeSelector: {disk: ssd}, replicas: 2}}", templates: web},
			want:  "{web: {nodeSelector: {storage: ssd}, replicas: 2}}",
		},
		"a shared key serves workloads that want the same": {
			chart: chart{defaults: "{global: {tolerations: []}}", templates: []template{pod("web", "global"), pod("api", "global")}},
			want:  "{global: {tolerations: " + gpu + "}}",
		},
		"a key that the chart refuses does not hide the others": {
			chart: chart{defaults: "{web: {tolerations: []}, global: {tolerations: []}}", templates: []template{refusesGlobal}},
			want:  "{web: {tolerations: " + gpu + "}}",
		},
		"a switch that pins the workload is turned off": {
			chart: chart{
				settings:  "{profile: none, rules: [{dropLabels: [node-role.kubernetes.io/master]}]}",
				defaults:  "{runOnMaster: true}",
				templates: []template{pinnedBySwitch},
			},
			want: "{runOnMaster: false}",
		},
		"an operator's affinity map takes the tolerations": {
			chart: chart{settings: "{profile: none, operators: true, tolerate: [gpu]}", defaults: "{affinity: {topologyKey: zone}}", templates: postgres},
			want:  "{affinity: {tolerations: " + gpu + "}}",
		},
		"an operator's affinity map takes a nodeSelector beside its nodeAffinity": {
			chart: chart{settings: renameForOperators, own: "{affinity: {nodeSelector: {disk: ssd}, " + requiring("disk") + "}}", templates: postgres},
			want:  "{affinity: {nodeSelector: {storage: ssd}, " + requiring("storage") + "}}",
		},
		"an operator's affinity map holds a pod's affinity": {
			chart: chart{
				settings:  renameForOperators,
				own:       "{affinity: {advanced: {" + requiring("disk") + "}}}",
				templates: []template{passing("{apiVersion: pxc.percona.com/v1, kind: PerconaXtraDBCluster, metadata: {name: db}}", "spec.pxc.affinity")},
			},
			want: "{affinity: {advanced: {" + requiring("storage") + "}}}",
		},
		"a workload that only an upgrade renders is placed too": {
			chart: chart{
				defaults:  "{web: {tolerations: []}, migrate: {tolerations: []}}",
				source:    "{{ if .Release.IsUpgrade }}",
				templates: web,
				onUpgrade: []template{pod("migrate", "migrate")},
			},
			want: "{web: {tolerations: " + gpu + "}, migrate: {tolerations: " + gpu + "}}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			answer, err := test.find(t)
			if err != nil {
				t.Fatal(err)
			}
			assertValues(t, answer.Own, test.want)
			if len(answer.Shortfalls) > 0 || len(answer.SideEffects) > 0 || !slices.Equal(answer.Nulls, test.nulls) {
				t.Errorf("got the shortfalls %+v and the risks %+v", answer.Shortfalls, answer.Risks)
			}
		})
	}
}

func TestFindSaysWhyAWorkloadStays(t *testing.T) {
	for name, test := range map[string]struct {
		chart
		want values.Obstacle
	}{
		"no key reaches the field": {
			chart{templates: []template{pod("web")}},
			values.Obstacle{Field: "tolerations"},
		},
		"the only key would move a skipped workload too": {
			chart{
				settings:  "{profile: none, tolerate: [gpu], rules: [{target: {name: api}, skip: true}]}",
				defaults:  "{global: {tolerations: []}}",
				templates: []template{pod("web", "global"), pod("api", "global")},
			},
			values.Obstacle{Field: "tolerations", Key: "global.tolerations", SharedWith: "Pod/api"},
		},
		"the new list would copy a secret": {
			chart{secret: "{web: {tolerations: [{key: customer, operator: Exists}]}}", templates: []template{pod("web", "web")}},
			values.Obstacle{Field: "tolerations", Key: "web.tolerations", IsSecret: true},
		},
	} {
		t.Run(name, func(t *testing.T) {
			answer, err := test.find(t)
			if err != nil {
				t.Fatal(err)
			}
			assertValues(t, answer.Own, "{}")
			if got := answer.Shortfalls; len(got) != 1 || got[0].Reach != values.Unplaced || got[0].Obstacle != test.want {
				t.Errorf("got %+v, want %+v", got, test.want)
			}
		})
	}
}

func TestASideEffectIsNamedAndARandomValueIsNot(t *testing.T) {
	const configMap = "{apiVersion: v1, kind: ConfigMap, metadata: {name: %s}, data: {value: '%d'}}"
	renders := 0
	random := func(*yaml.Node) (*yaml.Node, error) {
		renders++
		return parse(fmt.Sprintf(configMap, "random", renders)), nil
	}
	counting := func(inEffect *yaml.Node) (*yaml.Node, error) {
		tolerations := yamltree.Items(yamltree.Get(inEffect, "web", "tolerations"))
		return parse(fmt.Sprintf(configMap, "count", len(tolerations))), nil
	}
	answer, err := chart{defaults: "{web: {tolerations: []}}", templates: []template{pod("web", "web"), random, counting}}.find(t)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(answer.SideEffects, []string{"ConfigMap/count"}) {
		t.Errorf("got %q", answer.SideEffects)
	}
}

func TestFindFails(t *testing.T) {
	renders := 0
	for want, render := range map[string]template{
		"a password is required": func(*yaml.Node) (*yaml.Node, error) {
			return nil, errors.New("a password is required")
		},
		"a manifest that is bad input": func(*yaml.Node) (*yaml.Node, error) {
			return parse("{apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {tolerations: 1}}"), nil
		},
		values.ErrCannotRender.Error(): func(inEffect *yaml.Node) (*yaml.Node, error) {
			if renders++; renders > 1 {
				return nil, values.ErrCannotRender
			}
			return pod("web", "web")(inEffect)
		},
	} {
		_, err := chart{defaults: "{web: {tolerations: []}}", templates: []template{render}}.find(t)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestSameButForOrder(t *testing.T) {
	for name, test := range map[string]struct {
		a, b string
		want bool
	}{
		"items may change places":    {"{a: [x, {b: [1, 2]}]}", "{a: [{b: [2, 1]}, x]}", true},
		"a repeated item counts":     {"[x, x, z]", "[x, z, z]", false},
		"an added item is a change":  {"[x]", "[x, z]", false},
		"an added key is a change":   {"{a: x}", "{a: x, b: z}", false},
		"another scalar is a change": {"{a: x}", "{a: z}", false},
	} {
		if got := values.SameButForOrder(parse(test.a), parse(test.b)); got != test.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
