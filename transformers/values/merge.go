package values

import (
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
