package workload

import (
	"path"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"
)

func TestBuiltInRowsWouldPassAsAUsersOwn(t *testing.T) {
	for _, name := range append(operatorFiles(), "data/workloads.yaml") {
		text, err := data.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		// By way of JSON, since the strict decoder takes a key that overrides a merged key for a duplicate.
		if text, err = yaml.YAMLToJSON(text); err != nil {
			t.Fatal(err)
		}
		var projects []Project
		if err := yaml.UnmarshalStrict(text, &projects); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		for i, s := range rowsOf(projects) {
			for _, mistake := range s.Validate(field.NewPath(name).Index(i)) {
				t.Error(mistake)
			}
			if path.Base(path.Dir(name)) == "operators" && path.Base(name) != s.Group+".yaml" {
				t.Errorf("%s: the row for the group %s is never read", name, s.Group)
			}
			if s.Owner.Kind != "" && !slices.Contains(ownerKinds, s.Owner.Kind) {
				t.Errorf("%s: ownerKinds lacks %s", name, s.Owner.Kind)
			}
		}
	}
}
