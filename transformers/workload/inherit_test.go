package workload

import (
	"reflect"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func readingOf(t *testing.T, text string) Reading {
	t.Helper()
	reading, err := decode(yaml.MustParse(text).YNode())
	if err != nil {
		t.Fatal(err)
	}
	return reading
}

// ownAndInherited returns the placement that the workload has itself, and the placement that it inherits.
func ownAndInherited(t *testing.T, w Workload) (own, parent Reading) {
	t.Helper()
	own, err := w.Read()
	if err != nil {
		t.Fatal(err)
	}
	inherited, err := w.Inherited(nil)
	if err != nil {
		t.Fatal(err)
	}
	return own, inherited.Current
}

func TestEffective(t *testing.T) {
	const spec = "{all: {nodeSelector: {a: x}, tolerations: [{key: spot}]}, pod: {nodeSelector: {b: x}}}"
	for name, test := range map[string]struct {
		row  RowSpec
		want string
	}{
		"nothing is inherited unless the row says so": {RowSpec{}, "{nodeSelector: {b: x}}"},
		"an own field replaces the inherited field":   {RowSpec{Inherits: "spec.all"}, "{nodeSelector: {b: x}, tolerations: [{key: spot}]}"},
		"a field that merges has the entries of both": {
			RowSpec{Inherits: "spec.all", Merges: "nodeSelector"}, "{nodeSelector: {a: x, b: x}, tolerations: [{key: spot}]}",
		},
		"a field may be inherited by itself": {
			RowSpec{InheritsFields: FieldPaths{Tolerations: "spec.all.tolerations"}}, "{nodeSelector: {b: x}, tolerations: [{key: spot}]}",
		},
		"a default fills a missing field": {
			RowSpec{Defaults: new(readingOf(t, "{tolerations: [{key: $(name)}]}").Placement)}, "{nodeSelector: {b: x}, tolerations: [{key: web}]}",
		},
	} {
		test.row.Path = "spec.pod"
		w := onlyWorkload(t, widgetWith(spec), forWidgets(test.row))
		own, parent := ownAndInherited(t, w)
		if got, err := w.Effective(own, parent, true); err != nil || !got.Equal(readingOf(t, test.want).Placement) {
			t.Errorf("%s: got %+v, %v", name, got.Placement, err)
		}
	}
}

func TestExpress(t *testing.T) {
	const spec = "{all: {nodeSelector: {a: x}}, pod: {}}"
	inherits := RowSpec{Inherits: "spec.all"}
	for name, test := range map[string]struct {
		row         RowSpec
		wanted, own string
		impasse     *Impasse
	}{
		"what is inherited is not repeated":   {inherits, "{nodeSelector: {a: x}}", "{}", nil},
		"a changed field is written whole":    {inherits, "{nodeSelector: {a: x, b: x}}", "{nodeSelector: {a: x, b: x}}", nil},
		"an inherited field cannot be undone": {inherits, "{}", "{}", &Impasse{Field: "nodeSelector", Inherited: true}},
		"a field that the kind lacks cannot be set": {
			RowSpec{Fields: FieldPaths{NodeSelector: "nodeSelector"}}, "{tolerations: [{key: gpu}]}", "{}", &Impasse{Field: "tolerations"},
		},
	} {
		test.row.Path = "spec.pod"
		w := onlyWorkload(t, widgetWith(spec), forWidgets(test.row))
		own, parent := ownAndInherited(t, w)
		got, impasse, err := w.Express(own, readingOf(t, test.wanted), parent, true)
		if err != nil || !got.Equal(readingOf(t, test.own).Placement) || !reflect.DeepEqual(impasse, test.impasse) {
			t.Errorf("%s: got %+v, %+v, %v", name, got.Placement, impasse, err)
		}
	}
}
