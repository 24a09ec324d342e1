package transformers_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers"
)

func filtered(t *testing.T, text string) (string, error) {
	t.Helper()
	given := yaml.MustParse(text)
	before := given.MustString()
	nodes, err := transformers.Filter{Settings: transformers.Settings{Profile: "none", Tolerate: []string{"gpu"}}}.Filter([]*yaml.RNode{given})
	if after := given.MustString(); after != before {
		t.Errorf("the input became\n%s", after)
	}
	if err != nil {
		return "", err
	}
	written, err := yaml.MustParse(nodes[0].MustString()).Field("spec").Value.MarshalJSON()
	return string(written), err
}

const podWithAnchors = `
apiVersion: v1
kind: Pod
metadata: {name: p}
anchors:
- &base {hostname: base, subdomain: base, tolerations: [{key: own}]}
- &derived {<<: *base, hostname: derived}
- &other {hostname: other, priority: 1}
spec: `

func TestFilterReadsMergeKeys(t *testing.T) {
	const tolerations = `"tolerations":[{"key":"own"},{"key":"gpu","operator":"Exists"}]}`
	for spec, want := range map[string]string{
		`*base`:                          `{"hostname":"base","subdomain":"base",`,
		`{hostname: own, <<: *base}`:     `{"hostname":"own","subdomain":"base",`,
		`{<<: *derived}`:                 `{"hostname":"derived","subdomain":"base",`,
		`{<<: *derived, subdomain: own}`: `{"hostname":"derived","subdomain":"own",`,
		`{<<: [*other, *derived]}`:       `{"hostname":"other","priority":1,"subdomain":"base",`,
	} {
		if got, err := filtered(t, podWithAnchors+spec); err != nil || got != want+tolerations {
			t.Errorf("%s: got %s, %v; want %s", spec, got, err, want+tolerations)
		}
	}
}

func TestFilterRefusesWhatHasNoMeaning(t *testing.T) {
	for spec, want := range map[string]string{
		`{<<: text}`:          "line 9: a merge key needs a map",
		`&self {loop: *self}`: "the alias *self is inside its own anchor",
	} {
		if _, err := filtered(t, podWithAnchors+spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", spec, err, want)
		}
	}
}

func TestFilterSeesAnOwnerInAList(t *testing.T) {
	list := yaml.MustParse(`{apiVersion: v1, kind: List, items: [
  {apiVersion: kafka.strimzi.io/v1, kind: Kafka, metadata: {name: bus}, spec: {kafka: {template: {pod: {priorityClassName: high}}}}}]}`)
	pool := yaml.MustParse(`{apiVersion: kafka.strimzi.io/v1, kind: KafkaNodePool, metadata: {name: brokers, labels: {strimzi.io/cluster: bus}}, spec: {replicas: 1}}`)
	nodes, err := transformers.Filter{Settings: transformers.Settings{Profile: "none", Operators: true,
		Tolerate: []string{"gpu"}}}.Filter([]*yaml.RNode{list, pool})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(nodes[0].MustString(), "gpu") || nodes[1] != pool {
		t.Errorf("want only the Kafka placed, got\n%s%s", nodes[0].MustString(), nodes[1].MustString())
	}
}
