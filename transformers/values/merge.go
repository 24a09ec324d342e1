package values

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// Merge is what Helm does with two files or documents of values: maps are merged, and all else replaces. A null stays,
// to delete a default of the chart.
func Merge(lower, upper *yaml.Node) *yaml.Node {
	if len(yamltree.Keys(lower)) == 0 || !yamltree.IsMap(upper) {
		return upper
	}
	for key, value := range yamltree.Entries(upper) {
		lower = yamltree.With(lower, key, Merge(yamltree.Get(lower, key), value))
	}
	return lower
}

// SameButForOrder reports whether two trees of values differ at most in the order of their lists.
func SameButForOrder(a, b *yaml.Node) bool {
	switch {
	case yamltree.IsMap(a) && yamltree.IsMap(b):
		isNew := func(key string) bool { return yamltree.Get(a, key) == nil }
		differs := func(key string) bool { return !SameButForOrder(yamltree.Get(a, key), yamltree.Get(b, key)) }
		return !slices.ContainsFunc(yamltree.Keys(b), isNew) && !slices.ContainsFunc(yamltree.Keys(a), differs)
	case yamltree.IsList(a) && yamltree.IsList(b):
		unmatched := slices.Clone(b.Content)
		for _, item := range a.Content {
			i := slices.IndexFunc(unmatched, func(other *yaml.Node) bool { return SameButForOrder(item, other) })
			if i < 0 {
				return false
			}
			unmatched = slices.Delete(unmatched, i, i+1)
		}
		return len(unmatched) == 0
	}
	return yamltree.Equal(a, b)
}
