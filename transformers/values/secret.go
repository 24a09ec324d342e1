package values

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// copiesSecret reports whether a write would put a label, a taint or another word of a secret source's placement into the
// user's own values. A list is only replaced whole, so that is what adding to a secret list would do.
func (s *solver) copiesSecret(w write) bool {
	var secret []string
	for _, source := range s.Sources {
		if !source.IsSecret {
			continue
		}
		for _, k := range keysOf(pathsWithItems(source.Values)) {
			secret = append(secret, wordsIn(get(source.Values, k.path), k.field == nodeSelector)...)
		}
	}
	if len(secret) == 0 {
		return false
	}
	known := slices.Concat(wordsIn(s.Own, true), wordsIn(s.Chart.defaults(), true))
	return slices.ContainsFunc(wordsIn(s.set(s.start, w.key, w.value), true), func(word string) bool {
		return slices.Contains(secret, word) && !slices.Contains(known, word)
	})
}

// wordsIn returns the words of a tree's scalars, and of its keys if asked, but for the operators and effects of the API.
func wordsIn(n *yaml.Node, withKeys bool) []string {
	if n == nil {
		return nil
	}
	words := strings.FieldsFunc(n.Value, func(r rune) bool { return strings.ContainsRune(" \t\n:,{}[]'\"", r) })
	for key, value := range yamltree.Entries(n) {
		if withKeys {
			words = append(words, key)
		}
		if key != "operator" && key != "effect" {
			words = append(words, wordsIn(value, withKeys)...)
		}
	}
	for _, item := range yamltree.Items(n) {
		words = append(words, wordsIn(item, withKeys)...)
	}
	return words
}
