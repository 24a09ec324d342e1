package problem

import (
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"placement.fn/set-placement/transformers/finding"
)

func TestAFixReadsBackAsItsSettings(t *testing.T) {
	for _, name := range []string{"web", "yes", "1.0", `a\.b`, "a: b, c", "line\nbreak", "${NAME}"} {
		want := finding.Addition{Rules: []finding.AddedRule{{Target: finding.AddedTarget{Kind: "Pod", Name: name}, Tolerate: []string{"a=b:NoSchedule"}}}}
		text := strings.Join(FixLines(&finding.Fix{Settings: &want}), "\n")
		var got finding.Addition
		if err := yaml.UnmarshalStrict([]byte(text), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
}
