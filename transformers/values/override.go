package values

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// coalesce lays values over others as Helm does: maps are merged, a null deletes a key, and all else replaces.
func coalesce(lower, upper *yaml.Node) *yaml.Node {
	switch {
	case upper == nil:
		return lower
	case !yamltree.IsMap(lower) || !yamltree.IsMap(upper):
		return upper
	}
	for name, value := range yamltree.Entries(upper) {
		if yamltree.IsNull(value) {
			lower = yamltree.With(lower, name, nil)
		} else {
			lower = yamltree.With(lower, name, coalesce(yamltree.Get(lower, name), value))
		}
	}
	return lower
}

// override returns the user's value own, edited as little as can be, so that laid over lower it gives want.
// It is nil if the user need give none.
func override(lower, own, want *yaml.Node) *yaml.Node {
	switch {
	case own == nil && yamltree.Equal(orNull(lower), want), yamltree.IsHollow(want) && yamltree.IsHollow(lower):
		return nil
	case own != nil && yamltree.Equal(orNull(coalesce(lower, own)), want):
		return own
	case yamltree.IsList(want):
		return overrideList(own, want)
	case !yamltree.IsMap(want):
		fresh := yamltree.Fresh(want)
		fresh.Style = want.Style & yaml.LiteralStyle
		return fresh
	}
	edited := own
	if !yamltree.IsMap(own) {
		edited = yamltree.Map()
	}
	for _, name := range slices.Concat(yamltree.Keys(own), yamltree.Keys(lower)) {
		switch {
		case yamltree.Get(want, name) != nil:
		case yamltree.Get(lower, name) == nil:
			edited = yamltree.With(edited, name, nil)
		case !yamltree.IsExplicitNull(yamltree.Get(own, name)):
			edited = yamltree.With(edited, name, yamltree.Null("null"))
		}
	}
	for name, value := range yamltree.Entries(want) {
		if yamltree.IsHollow(value) && yamltree.Get(lower, name) == nil { // as in `labelSelector: {}`, or a label with no value
			edited = yamltree.With(edited, name, yamltree.Fresh(value))
		} else {
			edited = yamltree.With(edited, name, override(yamltree.Get(lower, name), yamltree.Get(own, name), value))
		}
	}
	return edited
}

// overrideList keeps the user's own items, with their comments.
func overrideList(own, want *yaml.Node) *yaml.Node {
	items := make([]*yaml.Node, len(want.Content))
	for i, item := range want.Content {
		items[i] = yamltree.Fresh(item)
		if at := slices.IndexFunc(yamltree.Items(own), func(n *yaml.Node) bool { return yamltree.Equal(n, item) }); at >= 0 {
			items[i] = own.Content[at]
		}
	}
	return yamltree.WithItems(own, items)
}

func orNull(n *yaml.Node) *yaml.Node {
	if n == nil {
		return yamltree.Null("null")
	}
	return n
}
