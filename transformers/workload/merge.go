package workload

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// Some operators add a part's field to what it inherits, where most replace that.

func (r Row) merges(field slot) bool {
	return slices.Contains(r.mergedFields, field.path().Keys()[0])
}

// combined returns the value that the pods get of a field, if the part has own and inherits below.
func (r Row) combined(field slot, own, below *yaml.Node) *yaml.Node {
	switch {
	case yamltree.IsHollow(below):
		return own
	case yamltree.IsHollow(own):
		return yamltree.Fresh(below)
	case r.merges(field):
		return union(own, below)
	}
	return own
}

// union joins two lists, or merges two maps.
func union(own, below *yaml.Node) *yaml.Node {
	if !yamltree.IsList(own) {
		return mergeMaps(own, below)
	}
	items := slices.Clone(own.Content)
	for _, item := range yamltree.Items(below) {
		if !hasItem(own, item) {
			items = append(items, yamltree.Fresh(item))
		}
	}
	return yamltree.WithItems(own, items)
}

// mergeMaps merges at every depth. A list or a scalar in own replaces the value in below.
func mergeMaps(own, below *yaml.Node) *yaml.Node {
	if !yamltree.IsMap(own) {
		return own
	}
	for key, value := range yamltree.Entries(below) {
		if have := yamltree.Get(own, key); have != nil {
			own = yamltree.With(own, key, mergeMaps(have, value))
		} else {
			own = yamltree.With(own, key, yamltree.Fresh(value))
		}
	}
	return own
}

// withoutInherited returns wanted without the entries that below supplies and own lacks.
func withoutInherited(wanted, own, below *yaml.Node) *yaml.Node {
	if yamltree.IsList(wanted) {
		isInherited := func(item *yaml.Node) bool { return hasItem(below, item) && !hasItem(own, item) }
		return yamltree.WithItems(wanted, slices.DeleteFunc(slices.Clone(wanted.Content), isInherited))
	}
	for key, value := range yamltree.Entries(below) {
		have := yamltree.Get(own, key)
		want := yamltree.Get(wanted, key)
		switch {
		case have == nil && yamltree.Equal(want, value):
			wanted = yamltree.With(wanted, key, nil)
		case yamltree.IsMap(have) && yamltree.IsMap(want):
			wanted = yamltree.With(wanted, key, withoutInherited(want, have, value))
		}
	}
	return wanted
}

func hasItem(list, item *yaml.Node) bool {
	return slices.ContainsFunc(yamltree.Items(list), func(other *yaml.Node) bool { return yamltree.Equal(other, item) })
}
