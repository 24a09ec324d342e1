package workload

import (
	"errors"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
)

// A Reading is a placement, both as it is written and as Kubernetes reads it. It has the form of a pod spec, wherever
// the resource keeps each field.
type Reading struct {
	placement.Placement
	node *yaml.Node
}

// A PlaceholderError says that a placement cannot be read until a substitution is made.
type PlaceholderError struct {
	Field string
}

func (e *PlaceholderError) Error() string {
	return e.Field + " holds a placeholder where a map, list or number belongs"
}

// isPlaceholder also knows an unquoted {{ .Value }}, which YAML reads as a map whose key is a map.
func isPlaceholder(n *yaml.Node) bool {
	if yamltree.IsMap(n) {
		return len(n.Content) == 2 && yamltree.IsMap(n.Content[0])
	}
	return labelexpr.IsPlaceholder(yamltree.Text(n))
}

// Read returns the workload's own placement as it stands.
func (w Workload) Read() (Reading, error) {
	return readAt(w.object.Node, w.At, w.Fields.writable())
}

func readAt(root *yaml.Node, at yamltree.Path, slots []slot) (Reading, error) {
	holder := at.In(root)
	if isPlaceholder(holder) {
		return Reading{}, &PlaceholderError{at.String()}
	}
	var reading Reading
	node, err := gather(holder, slots)
	if err == nil {
		reading, err = decode(node)
	}
	if wrong, ok := errors.AsType[*yamltree.TypeError](err); ok {
		switch {
		case wrong.Field == "key" && yamltree.IsMap(wrong.Node):
			return Reading{}, &PlaceholderError{at.String()}
		case isPlaceholder(wrong.Node):
			return Reading{}, &PlaceholderError{at.Key(wrong.Field).String()}
		}
		wrong.Field = at.Key(wrong.Field).String()
	}
	return reading, err
}

func decode(node *yaml.Node) (Reading, error) {
	if len(node.Content) == 0 {
		return Reading{node: node}, nil
	}
	typed, err := yamltree.Decode[placement.Placement](node)
	return Reading{typed, node}, err
}

// With returns the reading changed as little as it takes to say p.
func (r Reading) With(p placement.Placement) (Reading, error) {
	if r.Equal(p) {
		return r, nil
	}
	// Only the fields that differ need to be encoded, and a pod's affinity is often long.
	was, is := r.Unshared(p)
	before, err := yamltree.Encode(was)
	if err != nil {
		return Reading{}, err
	}
	after, err := yamltree.Encode(is)
	if err != nil {
		return Reading{}, err
	}
	return Reading{p, yamltree.Merge(r.node, before, after)}, nil
}

// Renaming returns the reading with the keys of its nodeSelector renamed as in to. Each keeps its place, its quotes and
// the comment at the end of its line, which With would lose: it sees one entry go and another come.
func (r Reading) Renaming(newName func(key string) string, to placement.Placement) Reading {
	const field = "nodeSelector"
	for _, key := range yamltree.Keys(yamltree.Get(r.node, field)) {
		name := newName(key)
		selector := yamltree.Get(r.node, field)
		old := yamltree.Get(selector, key) // nil the second time, for a key that is there twice
		_, stays := to.NodeSelector[key]
		if _, comes := to.NodeSelector[name]; stays || !comes || old == nil || yamltree.Get(selector, name) != nil {
			continue
		}
		value := yamltree.Fresh(old)
		value.Style = old.Style & (yaml.SingleQuotedStyle | yaml.DoubleQuotedStyle)
		value.LineComment = old.LineComment
		selector = yamltree.With(yamltree.WithBefore(selector, yamltree.String(name), value, key), key, nil)
		r.node = yamltree.With(r.node, field, selector)
		r.NodeSelector = yamltree.Texts(selector)
	}
	return r
}

// Differences names the fields that are not the same in other.
func (r Reading) Differences(other Reading) []string {
	return slices.DeleteFunc(slices.Clone(fieldNames), func(name string) bool {
		return yamltree.Equal(yamltree.Get(r.node, name), yamltree.Get(other.node, name))
	})
}

// Removals returns the paths of the map keys that the reading has, and final lacks.
func (r Reading) Removals(final Reading) []string {
	var removed []string
	var visit func(path yamltree.Path)
	visit = func(path yamltree.Path) {
		if path.In(final.node) == nil {
			removed = append(removed, path.String())
			return
		}
		for key := range yamltree.Entries(path.In(r.node)) {
			visit(path.Key(key))
		}
	}
	visit(nil)
	return removed
}
