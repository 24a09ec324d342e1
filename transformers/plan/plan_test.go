package plan_test

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	jsonyaml "sigs.k8s.io/yaml"

	"placement.fn/set-placement/transformers"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

func TestTheStanceOfAWorkload(t *testing.T) {
	object, err := workload.ReadObject(yaml.MustParse(`{apiVersion: apps/v1, kind: Deployment,
  metadata: {name: prod-web, labels: {app: web}, annotations: {internal.config.kubernetes.io/previousNames: web}}}`).YNode())
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		name  string
		rules string
		class placement.Class
		want  placement.Stance
	}{
		{"with no rule, it is the class's", "[]", placement.Others, placement.Avoid},
		{"the last rule wins", "[{place: prefer}, {place: forbid}]", placement.Others, placement.Forbid},
		{"a rule for another kind has no say", "[{target: {kind: Job}, place: forbid}]", placement.Others, placement.Avoid},
		{"nor has one for another class", "[{classes: [pinned], place: forbid}]", placement.Others, placement.Avoid},
		{"a name from before kustomize matches", "[{target: {name: web}, place: forbid}]", placement.Others, placement.Forbid},
		{"no namespace is default", "[{target: {namespace: default}, place: forbid}]", placement.Others, placement.Forbid},
		{"a rule's pool is required", "[{poolSelector: gpu}]", placement.Others, placement.Require},
		{"but not of a pinned DaemonSet", "[{poolSelector: gpu}]", placement.PinnedDaemons, placement.Keep},
	} {
		t.Run(test.name, func(t *testing.T) {
			settings := transformers.Settings{Profile: "k0s", Others: "avoid", PinnedDaemons: "keep"}
			if err := jsonyaml.UnmarshalStrict([]byte(test.rules), &settings.Rules); err != nil {
				t.Fatal(err)
			}
			d, err := settings.Compile()
			if err != nil {
				t.Fatal(err)
			}
			if got := d.Plan.Match(object, test.class, false).Decide(test.class).Stance; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}
