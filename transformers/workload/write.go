package workload

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// Write returns the object root with the workload's own placement set to own. A field that comes back goes where
// original remembers it, and a parent that was made for the placement goes when it holds nothing any more.
func (w Workload) Write(root *yaml.Node, own Reading, original Original) *yaml.Node {
	before := root
	for _, s := range inWrittenOrder(original.node, w.Fields.writable()) {
		if value := s.path().In(own.node); value != nil {
			path := w.At.Join(s.at)
			holder := path.Parent().In(root)
			have := path.In(root)
			key := renamed(yamltree.KeyNode(s.path().Parent().In(own.node), s.path().Last()), path.Last())
			root = path.Parent().Set(root, insert(holder, key, yamltree.Merge(have, have, value), original.next(s.at, holder)))
		}
	}
	for _, s := range w.Fields.writable() {
		if s.path().In(own.node) == nil {
			root = w.At.Join(s.at).Set(root, nil)
		}
	}
	if root == before {
		return root
	}
	return w.prune(w.addRequiredFields(before, root), original.parents)
}

// insert sets a field of spec. A new field goes before next if that is given, and else among the other placement fields.
func insert(spec, key, value *yaml.Node, next *string) *yaml.Node {
	if next != nil {
		return yamltree.WithBefore(spec, key, value, *next)
	}
	keys := yamltree.Keys(spec)
	placementKeys := slices.DeleteFunc(slices.Clone(keys), func(name string) bool { return !slices.Contains(fieldNames, name) })
	if len(placementKeys) == 0 || slices.IsSorted(keys) {
		return yamltree.With(spec, key.Value, value)
	}
	if i := slices.IndexFunc(placementKeys, func(name string) bool { return name > key.Value }); i >= 0 {
		return yamltree.WithBefore(spec, key, value, placementKeys[i])
	}
	return yamltree.WithBefore(spec, key, value, following(keys, placementKeys[len(placementKeys)-1]))
}

// following returns the key after key, or "" for the last.
func following(keys []string, key string) string {
	if i := slices.Index(keys, key) + 1; i < len(keys) {
		return keys[i]
	}
	return ""
}

// addRequiredFields adds the empty fields that the schema requires, to each parent that root has and before lacks.
func (w Workload) addRequiredFields(before, root *yaml.Node) *yaml.Node {
	for _, required := range w.requiredFields {
		path := w.At.Along(required.path)
		value := yamltree.Map()
		if required.value == emptyList {
			value = yamltree.WithItems(nil, nil)
		}
		if yamltree.IsNull(path.Parent().In(before)) && yamltree.IsMap(path.Parent().In(root)) && path.In(root) == nil {
			root = path.Set(root, value)
		}
	}
	return root
}

// How a parent was written before it held any placement. Any other text is the spelling of a null.
const (
	absent   = "absent"
	emptyMap = "{}"
)

// parents returns, by their paths, the topmost parents of the workload's fields that the author left
// missing or null.
func (w Workload) parents() map[string]string {
	root := w.object.Node
	parents := map[string]string{}
	for _, path := range w.FieldsAt() {
		existing := path.Parent().Existing(root)
		switch top := path[:len(existing)+1]; {
		case len(top) < len(path) && top.In(root) == nil:
			parents[top.String()] = absent
		case len(top) < len(path):
			parents[top.String()] = top.In(root).Value
		case w.Create && len(existing.In(root).Content) == 0:
			parents[existing.String()] = emptyMap
		}
	}
	return parents
}

// prune removes the maps that were made for the placement and are now empty. parents names the topmost of them.
func (w Workload) prune(root *yaml.Node, parents map[string]string) *yaml.Node {
	if len(parents) == 0 {
		return root
	}
	for _, path := range w.FieldsAt() {
		for length := 1; length < len(path); length++ {
			if was, recorded := parents[path[:length].String()]; recorded {
				root = pruneUpTo(root, path.Parent(), length, was)
			}
		}
	}
	return root
}

func pruneUpTo(root *yaml.Node, path yamltree.Path, length int, was string) *yaml.Node {
	for ; len(path) > length && yamltree.IsHollow(path.In(root)); path = path.Parent() {
		root = path.Set(root, nil)
	}
	switch n := path.In(root); {
	case len(path) > length || !yamltree.IsMap(n) || !yamltree.IsHollow(n) || was == emptyMap:
		return root
	case was == absent:
		return path.Set(root, nil)
	}
	return path.Set(root, yamltree.Null(was))
}
