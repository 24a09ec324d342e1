package workload

import (
	"reflect"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

func TestNewRow(t *testing.T) {
	for name, test := range map[string]struct {
		spec RowSpec
		want Row
	}{
		"lists are trimmed": {
			RowSpec{Kind: "A, B,", Merges: " tolerations "},
			Row{kinds: []string{"A", "B"}, mergedFields: []string{"tolerations"}},
		},
		"a condition has alternatives, and may be negated": {
			RowSpec{When: "a|b, !c, d!=x|y"},
			Row{conditions: []condition{
				{paths: []string{"a", "b"}},
				{paths: []string{"c"}, negated: true},
				{paths: []string{"d"}, values: []string{"x", "y"}, negated: true},
			}},
		},
		"a number among the replicas is a value": {
			RowSpec{Replicas: "a|2 * b.*.c"},
			Row{replicaFactors: []replicaFactor{{{path: "a"}, {value: "2"}}, {{path: "b.*.c"}}}},
		},
		"a topology key with a slash is a value": {
			RowSpec{Apart: "spec.key|kubernetes.io/hostname"},
			Row{topologyKeys: []pathOrValue{{path: "spec.key"}, {value: "kubernetes.io/hostname"}}},
		},
	} {
		test.want.RowSpec = test.spec
		if got := NewRow(test.spec); !reflect.DeepEqual(got, test.want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, test.want)
		}
	}
}

func TestValidateNamesTheKeyAndTheValue(t *testing.T) {
	for want, spec := range map[string]RowSpec{
		`row.when: Invalid value: "=x"`:                 {When: "=x"},
		`row.replicas: Invalid value: "a..b"`:           {Replicas: "1|a..b"},
		`row.apart: Invalid value: "a[0]"`:              {Apart: "a[0]"},
		`row.requires: Invalid value: "a=1"`:            {Requires: "b=[], a=1"},
		`row.addedLabels: Invalid value: "app"`:         {AddedLabels: "app"},
		`row.addedLabels: Invalid value: "n=$(shard)"`:  {AddedLabels: "n=$(shard)", Replicas: "a"},
		`row.merges: Invalid value: "nodeName"`:         {Merges: "nodeName"},
		`row.fields.tolerations: Invalid value: "same"`: {Fields: FieldPaths{NodeSelector: "same", Tolerations: "same"}},
		`row.within: Invalid value: "sp"`:               {Within: "sp"},
	} {
		spec.Kind = "Widget"
		spec.Path = "spec"
		mistakes := NewRow(spec).Validate(field.NewPath("row"))
		if len(mistakes) != 1 || !strings.HasPrefix(mistakes[0].Error(), want) {
			t.Errorf("got %v, want %s", mistakes, want)
		}
	}
}
