package workload

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// requiring writes required terms, each of which is given as the keys of its expressions.
func requiring(terms ...string) string {
	for i, keys := range terms {
		terms[i] = "{matchExpressions: [{key: " + strings.Join(strings.Fields(keys), "}, {key: ") + "}]}"
	}
	return "{nodeSelectorTerms: [" + strings.Join(terms, ", ") + "]}"
}

func TestMerge(t *testing.T) {
	for _, test := range []struct {
		name                            string
		original, written, edited, want string
		isGuess                         bool
	}{
		{"an added label joins the author's", "{s: {cp: a}}", "{}", "{s: {disk: ssd}}", "{s: {cp: a, disk: ssd}}", false},
		{"a run's own entry is not taken over", "{}", "{t: [{key: pool}]}", "{t: [{key: pool}, {key: gpu}]}", "{t: [{key: gpu}]}", false},
		{"to remove a run's own entry is a guess", "{s: {cp: a}}", "{s: {pool: a}}", "{}", "{s: {cp: a}}", true},
		{"the order of entries is no edit", "{t: [a]}", "{t: [a, b]}", "{t: [b, a]}", "{t: [a]}", false},
		{
			"a change to a softened constraint goes into the hard constraint",
			"{c: [{key: z, skew: 1, when: hard}]}", "{c: [{key: z, skew: 1, when: soft}]}", "{c: [{key: z, skew: 2, when: soft}]}",
			"{c: [{key: z, skew: 2, when: hard}]}", true,
		},
		{"an added expression joins its term", requiring("cp os"), requiring("os"), requiring("os zone"), requiring("cp os zone"), false},
		{"a changed expression stays in its term", requiring("cp os"), requiring("os"), requiring("arch"), requiring("cp arch"), false},
		{"the pin stays when the last expression goes", requiring("cp os"), requiring("os"), "{}", requiring("cp"), false},
		{"new terms hold on top of the pin", requiring("cp"), "{}", requiring("a", "b"), requiring("cp a", "cp b"), false},
		{"an expression in a run's own term is a term", "{}", requiring("pool"), requiring("pool zone"), requiring("zone"), false},
		{
			"a term that was split takes the edit once",
			requiring("cp os"), requiring("cp os", "m os"), requiring("cp os zone", "m os zone"), requiring("cp os zone"), true,
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			parse := func(text string) *yaml.Node { return yaml.MustParse(text).YNode() }
			var m merger
			got := m.mapping(parse(test.original), parse(test.written), parse(test.edited))
			if !yamltree.Equal(got, parse(test.want)) || m.guessed != test.isGuess {
				t.Errorf("got %s, a guess: %t; want %s, a guess: %t", Text(got), m.guessed, test.want, test.isGuess)
			}
		})
	}
}
