package edit

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// A fieldChange changes one scalar, list or appended item of a built object, or removes one key.
type fieldChange struct {
	object        *yaml.Node
	path          yamltree.Path
	before, after *yaml.Node // either may be nil
	isText        bool       // they are values, as YAML in a string
	appendedBy    *layer     // for a change of one item of a list, the operation that appends the item
}

// changesIn returns the changes that turn an object into another, at and below a path.
func changesIn(object, wanted *yaml.Node, path yamltree.Path) []fieldChange {
	before, after := path.In(object), path.In(wanted)
	var changes []fieldChange
	switch {
	case yamltree.Equal(before, after):
	case len(yamltree.Keys(after)) > 0 && yamltree.IsNull(before), yamltree.IsMap(after) && yamltree.IsMap(before):
		for _, key := range yamltree.Keys(after) {
			changes = append(changes, changesIn(object, wanted, path.Key(key))...)
		}
		for _, key := range yamltree.Keys(before) {
			if yamltree.Get(after, key) == nil {
				changes = append(changes, changesIn(object, wanted, path.Key(key))...)
			}
		}
	default:
		changes = append(changes, fieldChange{object: object, path: path, before: before, after: after})
	}
	return changes
}

// parts returns the removal of a map as removals of its keys, and the change of a list that keeps its length as changes in its items.
// It returns nothing for any other change.
func (c fieldChange) parts() []fieldChange {
	wanted := c.path.Set(c.object, c.after)
	var parts []fieldChange
	if c.after == nil {
		for _, key := range yamltree.Keys(c.before) {
			parts = append(parts, changesIn(c.object, wanted, c.path.Key(key))...)
		}
	} else if len(yamltree.Items(c.before)) == len(yamltree.Items(c.after)) {
		for i := range yamltree.Items(c.before) {
			parts = append(parts, changesIn(c.object, wanted, c.path.Item(i))...)
		}
	}
	return parts
}

// appended returns the items that a list gains at its end, if that is all, and it had some.
func (c fieldChange) appended() []*yaml.Node {
	before, after := yamltree.Items(c.before), yamltree.Items(c.after)
	if len(before) == 0 || len(after) <= len(before) || !slices.EqualFunc(before, after[:len(before)], yamltree.Equal) {
		return nil
	}
	return copyOf(c.after).Content[len(before):]
}

// gain returns the items that a list gains at its end, or else the whole new value.
func (c fieldChange) gain() *yaml.Node {
	if items := c.appended(); items != nil {
		return yamltree.WithItems(nil, items)
	}
	return c.after
}

// byItem returns a list's change as changes of its last items, if only they change. Each item has an operation that appends it.
func (c fieldChange) byItem(appenders []*layer) []fieldChange {
	before, after := yamltree.Items(c.before), yamltree.Items(c.after)
	first := len(before) - len(appenders)
	if len(appenders) == 0 || first < 0 || len(before) != len(after) || !slices.EqualFunc(before[:first], after[:first], yamltree.Equal) {
		return []fieldChange{c}
	}
	var changes []fieldChange
	for i := first; i < len(before); i++ {
		if !yamltree.Equal(before[i], after[i]) {
			changes = append(changes, fieldChange{object: c.object, path: c.path.Item(i), before: before[i], after: after[i], appendedBy: appenders[i-first]})
		}
	}
	return changes
}

// madeIn returns what a file has at the change's path, with the change. That may differ from what was built: it may have
// variables, and a list may have gained items from a patch.
func (c fieldChange) madeIn(written *yaml.Node) *yaml.Node {
	switch {
	case c.after == nil:
		return nil
	case c.isText && yamltree.Text(written) != yamltree.Text(c.before):
		return c.madeInText(written)
	case yamltree.IsList(written) && c.appended() != nil:
		return yamltree.WithItems(written, slices.Concat(written.Content, c.appended()))
	}
	return yamltree.Merge(written, c.before, copyOf(c.after))
}

// madeInText leaves a text that cannot be edited as it is, which the next build shows.
func (c fieldChange) madeInText(written *yaml.Node) *yaml.Node {
	valuesOf := func(text *yaml.Node) *yaml.Node {
		objects, _ := stream.Cut([]byte(yamltree.Text(text)), 1).Objects()
		return cmp.Or(objects...)
	}
	before, after := valuesOf(c.before), copyOf(cmp.Or(valuesOf(c.after), yamltree.Map()))
	text, err := manifest.RewriteText([]byte(yamltree.Text(written)), func(values *yaml.Node) (*yaml.Node, error) {
		return yamltree.Merge(values, before, after), nil
	})
	if err != nil {
		return written
	}
	return manifest.Literal(text)
}

// isIn reports whether an object has the change. A patch may append to a list after the change has.
func (c fieldChange) isIn(object *yaml.Node) bool {
	found := c.path.In(object)
	switch {
	case c.isText:
		return haveSameValues(found, c.after)
	case c.appended() != nil:
		lacks := func(item *yaml.Node) bool {
			return !slices.ContainsFunc(yamltree.Items(found), func(other *yaml.Node) bool { return yamltree.Equal(item, other) })
		}
		return len(yamltree.Items(found)) == len(c.after.Content) && !slices.ContainsFunc(c.after.Content, lacks)
	}
	return yamltree.Equal(found, c.after)
}

func haveSameValues(a, b *yaml.Node) bool {
	first, firstErr := stream.Cut([]byte(yamltree.Text(a)), 1).Objects()
	second, secondErr := stream.Cut([]byte(yamltree.Text(b)), 1).Objects()
	return firstErr == nil && secondErr == nil && slices.EqualFunc(first, second, yamltree.Equal)
}

// copyOf returns a node for another file. A text of several lines stays a block.
func copyOf(n *yaml.Node) *yaml.Node {
	copied := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value, Style: n.Style & yaml.LiteralStyle}
	for _, child := range n.Content {
		copied.Content = append(copied.Content, copyOf(child))
	}
	return copied
}
