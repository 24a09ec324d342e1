package yamltree

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The most nodes that aliases may expand to, and how deeply they may nest.
const (
	maxExpanded = 2_000_000
	maxNesting  = 1000
)

// Resolved returns a copy of n with no aliases or merge keys. kyaml's DeAnchor will not do: it never returns from a
// cycle, and loses what a merged map has merged itself.
func Resolved(n *yaml.Node) (*yaml.Node, error) {
	budget := maxExpanded
	var expand func(part *yaml.Node, depth int) (*yaml.Node, error)
	expand = func(part *yaml.Node, depth int) (copied *yaml.Node, err error) {
		budget--
		switch {
		case budget < 0 || depth > maxNesting:
			return nil, Errorf(n, "aliases expand the object past the limit of %d nodes or %d levels", maxExpanded, maxNesting)
		case part.Kind == yaml.AliasNode:
			return expand(part.Alias, depth+1)
		}
		copied = clone(part)
		copied.Anchor, copied.Tag = "", part.ShortTag() // a node that a program built may have no tag
		for i, child := range part.Content {
			if copied.Content[i], err = expand(child, depth+1); err != nil {
				return nil, err
			}
		}
		return copied, inherit(copied)
	}
	return expand(n, 0)
}

// inherit replaces n's merge key by the entries of its parents that n lacks. An earlier parent wins.
func inherit(n *yaml.Node) error {
	at := index(n, "<<")
	if at < 0 || n.Content[at].Tag != yaml.MergeTag {
		return nil
	}
	key, parents := n.Content[at], []*yaml.Node{n.Content[at+1]}
	if IsList(parents[0]) {
		parents = parents[0].Content
	}
	n.Content = slices.Delete(n.Content, at, at+2)
	taken := sets.New(Keys(n)...)
	for _, parent := range parents {
		if !IsMap(parent) {
			return Errorf(key, "a merge key needs a map, or a list of maps")
		}
		for pair := range slices.Chunk(parent.Content, 2) {
			if !taken.Has(pair[0].Value) {
				n.Content = append(n.Content, pair...)
			}
		}
		taken.Insert(Keys(parent)...)
	}
	return nil
}
