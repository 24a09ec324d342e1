package values

import (
	"slices"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

func parse(text string) *yaml.Node {
	if text == "" {
		return nil
	}
	return yaml.MustParse(text).YNode()
}

func TestOverride(t *testing.T) {
	for name, c := range map[string]struct{ lower, own, want, written string }{
		"what the chart has is not repeated": {"{a: x}", "", "{a: x, b: z}", "{b: z}"},
		"a default is deleted with null":     {"{a: x}", "", "{b: z}", "{a: null, b: z}"},
		"the user's own key is removed":      {"{}", "{a: x}", "{b: z}", "{b: z}"},
		"the user's repetition stays":        {"{a: x}", "{a: x}", "{a: x, b: z}", "{a: x, b: z}"},
		"a list is written whole":            {"[a]", "", "[a, b]", "[a, b]"},
		"a label may have no value":          {"", "", "{a: ''}", "{a: ''}"},
		"nothing is written for the default": {"[a]", "", "[a]", ""},
	} {
		got := override(parse(c.lower), parse(c.own), parse(c.want))
		if !yamltree.Equal(orNull(got), orNull(parse(c.written))) || !yamltree.Equal(coalesce(parse(c.lower), got), parse(c.want)) {
			t.Errorf("%s: got %s", name, yaml.NewRNode(orNull(got)).MustString())
		}
	}
}

func TestKeysComeFromValuesTemplatesSchemasAndSubcharts(t *testing.T) {
	chart := &Chart{
		Values:    parse("{_defaults: {web: {nodeSelector: {}}, service: {sessionAffinity: None}, workers: {a: {}}}}"),
		Templates: []string{"{{ toYaml (.Values.job).extraTolerations }}"},
		Schema: parse("{properties: {workers: {additionalProperties: {$ref: '#/$defs/pod'}}}," +
			" $defs: {pod: {properties: {affinity: {}, next: {$ref: '#'}}}}}"),
		Subcharts: map[string]*Chart{"db": {Templates: []string{"{{ .Values.tolerations }} {{ .Values.global.nodeSelector }}"}}},
	}
	var got []string
	for _, k := range keysOf(slices.Concat(pathsIn(chart.defaults()), chart.paths(chart.defaults()))) {
		got = append(got, k.String())
	}
	if want := []string{"web.nodeSelector", "job.extraTolerations", "workers.a.affinity", "db.tolerations", "global.nodeSelector"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
