package rewrite_test

import (
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	jsonyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/rewrite"
)

func place(t *testing.T, settingsText, object string) (*rewrite.Result, error) {
	t.Helper()
	var settings transformers.Settings
	if err := jsonyaml.UnmarshalStrict([]byte(settingsText), &settings); err != nil {
		t.Fatal(err)
	}
	d, err := settings.Compile()
	if err != nil {
		t.Fatal(err)
	}
	_, result, err := (&rewrite.Stage{Plan: d.Plan}).Object(yaml.MustParse(object).YNode())
	return result, err
}

func pod(spec string) string {
	return "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: " + spec + "}"
}

func TestMoves(t *testing.T) {
	for _, test := range []struct {
		name, settings, spec string
		changes              bool
		leftBecause          *rewrite.Hindrance
	}{
		{"a toleration is added", "{profile: none, tolerate: [gpu]}", "{}", true, nil},
		{"but not twice", "{profile: none, tolerate: [gpu]}", "{tolerations: [{operator: Exists}]}", false, nil},
		{"a rule can skip", "{profile: none, tolerate: [gpu], rules: [{skip: true}]}", "{}", false, nil},
		{"a pod with a node stays", "{profile: none, tolerate: [gpu]}", "{nodeName: a}", false, &rewrite.Hindrance{NodeName: "a"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			result, err := place(t, test.settings, pod(test.spec))
			if err != nil {
				t.Fatal(err)
			}
			if m := result.Moves[0]; m.Changes != test.changes || !reflect.DeepEqual(m.LeftBecause, test.leftBecause) {
				t.Errorf("changes: %t, left because: %+v", m.Changes, m.LeftBecause)
			}
		})
	}
}

func TestGaps(t *testing.T) {
	for want, object := range map[rewrite.GapKind]string{
		rewrite.Placeholder: pod("{tolerations: $TOLERATIONS}"),
		rewrite.Fragment:    pod("{$patch: replace}"),
		rewrite.Sealed:      "{apiVersion: v1, kind: Pod, spec: {}, sops: {mac: x}}",
		rewrite.Unknown:     "{apiVersion: example.com/v1, kind: Widget, spec: {nodeSelector: {a: b}}}",
		rewrite.Rendered:    "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease}",
	} {
		result, err := place(t, "{profile: k0s}", object)
		if err != nil || result == nil || len(result.Gaps) != 1 || result.Gaps[0].Why != want {
			t.Errorf("%s: got %+v, %v", object, result, err)
		}
	}
}

func TestUnderProfileNoneRulesRunToTheirEnd(t *testing.T) {
	// Each round gets only one rename further.
	const chain = `{profile: none, rules: [{renameLabels: {g: h}}, {renameLabels: {f: g}}, {renameLabels: {e: f}},
  {renameLabels: {d: e}}, {renameLabels: {c: d}}, {renameLabels: {b: c}}, {renameLabels: {a: b}}]}`
	result, err := place(t, chain, pod("{nodeSelector: {a: x}}"))
	if err != nil || result.Moves[0].To.NodeSelector["h"] != "x" {
		t.Errorf("got %+v, %v", result, err)
	}

	const swap = "{profile: none, rules: [{renameLabels: {a: c}}, {renameLabels: {b: a}}, {renameLabels: {c: b}}]}"
	if _, err := place(t, swap, pod("{nodeSelector: {a: x}}")); err == nil || !strings.HasPrefix(err.Error(), "line 1: the rules undo each other") {
		t.Errorf("got %v", err)
	}
}

// The program uses the memory of an object's nodes again, once the object is placed.
func TestAResultHoldsNoNode(t *testing.T) {
	seen := map[reflect.Type]bool{}
	var visit func(path string, of reflect.Type)
	visit = func(path string, of reflect.Type) {
		if of == reflect.TypeFor[yaml.Node]() {
			t.Errorf("%s is a node", path)
		}
		if seen[of] {
			return
		}
		seen[of] = true
		switch of.Kind() {
		case reflect.Map:
			visit(path, of.Key())
			visit(path, of.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			visit(path, of.Elem())
		case reflect.Struct:
			for field := range of.Fields() {
				visit(path+"."+field.Name, field.Type)
			}
		default:
		}
	}
	visit("Result", reflect.TypeFor[rewrite.Result]())
}
