package argocd_test

import (
	"strings"
	"testing"

	"placement.fn/set-placement/fn/internal/gitops"
	"placement.fn/set-placement/fn/internal/gitops/gitopstest"
	"placement.fn/set-placement/fn/internal/manifest"
)

func applicationSet(goTemplate, generators, name string) string {
	return "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: all}\nspec: {goTemplate: " + goTemplate +
		", generators: [" + generators + "],\n  template: {metadata: {name: '" + name + "'}, spec: {source: {path: pod}, destination: {namespace: '" + name + "'}}}}\n"
}

func TestGenerators(t *testing.T) {
	const teams = "{list: {elements: [{team: red, size: s}, {team: blue, size: s}]}}"
	for name, c := range map[string]struct{ goTemplate, generators, name, want string }{
		"list":                            {"false", teams, "{{ team }}", "blue red"},
		"elementsYaml":                    {"true", `{list: {elementsYaml: "[{a: {b: x}}]"}}`, "{{ .a.b }}", "x"},
		"selector":                        {"true", "{list: {elements: [{a: {b: u}}, {a: {b: v}}]}, selector: {matchLabels: {a.b: v}}}", "{{ .a.b }}", "v"},
		"directories":                     {"false", "{git: {directories: [{path: teams/*}, {path: teams/red, exclude: true}]}}", "{{path[0]}}-{{path.basename}}", "teams-blue"},
		"a star in files crosses folders": {"true", "{git: {files: [{path: '*.json'}], pathParamPrefix: p}}", "{{ .p.path.basename }}-{{ .zone }}", "blue-b red-a"},
		"own cluster and Secrets":         {"false", "{clusters: {values: {id: 'c-{{name}}'}}}", "{{values.id}}", "c-east c-in-cluster"},
		"selected clusters":               {"true", "{clusters: {selector: {matchLabels: {env: prod}}}}", "{{ .name }}-{{ .metadata.labels.env }}", "east-prod"},
		"a label that a cluster lacks":    {"true", "{clusters: {selector: {matchLabels: {env: prod}}}}", `{{ .name }}{{ index .metadata.labels "zone" }}`, "east"},
		"matrix": {
			"true", "{matrix: {generators: [" + teams + ", {git: {files: [{path: 'teams/{{ .team }}/*'}], values: {v: '{{ .zone }}'}}}]}}",
			"{{ .team }}-{{ .values.v }}", "blue-b red-a",
		},
		"merge": {
			"false", "{merge: {mergeKeys: [team], generators: [" + teams + ", {list: {elements: [{team: red, size: l}, {team: green, size: l}]}}]}}",
			"{{team}}-{{size}}", "blue-s red-l",
		},
		"a generator's template":                    {"false", "{list: {elements: [{a: x}], template: {spec: {destination: {namespace: own}}}}}", "{{a}}", "own"},
		"beside a generator that needs the network": {"false", teams + ", {plugin: {}}", "{{team}}", "blue red"},
	} {
		t.Run(name, func(t *testing.T) {
			got := gitopstest.Pods(t, gitopstest.Files{
				"a.yaml":               applicationSet(c.goTemplate, c.generators, c.name),
				"east.yaml":            "{apiVersion: v1, kind: Secret, metadata: {name: a, labels: {argocd.argoproj.io/secret-type: cluster, env: prod}}, data: {name: ZWFzdA==}}",
				"pod/pod.yaml":         gitopstest.Pod("web"),
				"teams/red/team.json":  `{"zone": "a"}`,
				"teams/blue/team.json": `[{"zone": "b"}]`,
			}, func(_ *gitops.Destination, o manifest.Object) string { return o.Namespace() })
			if got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestARepeatedNameIsAnError(t *testing.T) {
	_, err := gitopstest.Expand(t, gitopstest.Files{"a.yaml": applicationSet("false", "{list: {elements: [{a: x}, {a: z}]}}", "same")})
	if err == nil || !strings.Contains(err.Error(), "repeated name") {
		t.Errorf("got the error %v", err)
	}
}
