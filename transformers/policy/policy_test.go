package policy

import (
	"testing"

	"k8s.io/apimachinery/pkg/labels"

	"placement.fn/set-placement/transformers/plan"
)

// What the CEL does is tested in tests/libraries, with the API server's own evaluator.

func TestThePolicysNameFollowsItsScope(t *testing.T) {
	name := func(o Options) string { return nameOf(o.scope()) }
	for want, options := range map[string]Options{
		"set-placement":      {AllNamespaces: true},
		"set-placement.apps": {Namespaces: []string{"apps", "apps"}},
	} {
		if got := name(options); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	both := name(Options{Namespaces: []string{"a", "b"}})
	if both != name(Options{Namespaces: []string{"b", "a"}}) || both == name(Options{Namespaces: []string{"a", "c"}}) {
		t.Errorf("%s does not stand for just the set of a and b", both)
	}
}

func TestCondition(t *testing.T) {
	for selector, want := range map[string]string{
		"":     "true",
		"a":    `"a" in variables.labels`,
		"!a":   `!("a" in variables.labels)`,
		"a=b":  `"a" in variables.labels && variables.labels["a"] in ["b"]`,
		"a!=b": `!("a" in variables.labels && variables.labels["a"] in ["b"])`,
	} {
		parsed, err := labels.Parse(selector)
		if err != nil {
			t.Fatal(err)
		}
		if got := condition(plan.Target{Labels: parsed, Annotations: labels.Everything()}); got != want {
			t.Errorf("%q: got %s, want %s", selector, got, want)
		}
	}
}
