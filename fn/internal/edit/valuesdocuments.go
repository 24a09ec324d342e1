package edit

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// editDocuments changes documents that come to merged, so that they come to want. A key is changed in the last document that has it,
// and removed from all. A new key goes into the first, which every Helm reads. A document that lacks the value is nil.
func editDocuments(documents []*yaml.Node, merged, want *yaml.Node) []*yaml.Node {
	edited := slices.Clone(documents)
	switch {
	case want == merged:
	case want == nil:
		clear(edited)
	case len(documents) > 1 && yamltree.IsMap(merged) && yamltree.IsMap(want):
		for _, key := range yamltree.Keys(values.Merge(merged, want)) {
			var ofKey []*yaml.Node
			for _, document := range documents {
				ofKey = append(ofKey, yamltree.Get(document, key))
			}
			for i, value := range editDocuments(ofKey, yamltree.Get(merged, key), yamltree.Get(want, key)) {
				edited[i] = yamltree.With(edited[i], key, value)
			}
		}
	default:
		last := len(documents) - 1
		for last > 0 && documents[last] == nil {
			last--
		}
		edited[last] = want
	}
	return edited
}
