package workload

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/transformers/internal/tree"
)

// Some operators add a part's field to what it inherits, where most replace that.

func (s Shape) merges(field slot) bool {
	return slices.Contains(split(s.Merges, ","), field.path().Keys()[0])
}

// combined returns the value that the pods get of a field, if the part has own and inherits below.
func (s Shape) combined(field slot, own, below *yaml.Node) *yaml.Node {
	switch {
	case tree.IsHollow(below):
		return own
	case tree.IsHollow(own):
		return tree.Fresh(below)
	case s.merges(field):
		return union(own, below)
	}
	return own
}

// union joins two lists, or merges two maps.
func union(own, below *yaml.Node) *yaml.Node {
	if !tree.IsList(own) {
		return mergeMaps(own, below)
	}
	items := slices.Clone(own.Content)
	for _, item := range tree.Items(below) {
		if !hasItem(own, item) {
			items = append(items, tree.Fresh(item))
		}
	}
	return tree.WithItems(own, items)
}

// mergeMaps merges at every depth. A list or a scalar in own replaces the one in below.
func mergeMaps(own, below *yaml.Node) *yaml.Node {
	if !tree.IsMap(own) {
		return own
	}
	for key, value := range tree.Entries(below) {
		if have := tree.Get(own, key); have != nil {
			own = tree.With(own, key, mergeMaps(have, value))
		} else {
			own = tree.With(own, key, tree.Fresh(value))
		}
	}
	return own
}

// withoutInherited returns wanted without the entries that below supplies and own lacks.
func withoutInherited(wanted, own, below *yaml.Node) *yaml.Node {
	if tree.IsList(wanted) {
		isInherited := func(item *yaml.Node) bool { return hasItem(below, item) && !hasItem(own, item) }
		return tree.WithItems(wanted, slices.DeleteFunc(slices.Clone(wanted.Content), isInherited))
	}
	for key, value := range tree.Entries(below) {
		have, want := tree.Get(own, key), tree.Get(wanted, key)
		switch {
		case have == nil && tree.Equal(want, value):
			wanted = tree.With(wanted, key, nil)
		case tree.IsMap(have) && tree.IsMap(want):
			wanted = tree.With(wanted, key, withoutInherited(want, have, value))
		}
	}
	return wanted
}

func hasItem(list, item *yaml.Node) bool {
	return slices.ContainsFunc(tree.Items(list), func(other *yaml.Node) bool { return tree.Equal(other, item) })
}
