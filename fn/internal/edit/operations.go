package edit

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/yamltree"
)

// This file writes changes as the operations of a JSON 6902 patch. They repeat nothing that stays, since that may be the value of a variable.

// operationsFor returns the operations that make some changes of one object. written is that object's manifest.
func operationsFor(changes []fieldChange, written *yaml.Node) []*yaml.Node {
	before := changes[0].object
	after := before
	var paths []yamltree.Path
	for _, c := range changes {
		after = c.path.Set(after, c.after)
		path := c.path[:len(c.path.Parent().Existing(before))+1] // an operation cannot add below a missing key
		if !slices.ContainsFunc(paths, func(other yamltree.Path) bool { return slices.Equal(other, path) }) {
			paths = append(paths, path)
		}
	}
	w := operationWriter{written: written}
	for _, path := range paths {
		w.change(path, path.In(before), path.In(after))
	}
	return w.operations
}

type operationWriter struct {
	written    *yaml.Node
	operations []*yaml.Node
}

func (w *operationWriter) add(op, pointer string, value *yaml.Node) {
	operation := manifest.MapOf("op", op, "path", pointer)
	if value != nil {
		operation = yamltree.With(operation, "value", copyOf(value))
	}
	w.operations = append(w.operations, operation)
}

func (w *operationWriter) change(path yamltree.Path, before, after *yaml.Node) {
	switch {
	case yamltree.Equal(before, after):
	case after == nil:
		w.testItem(path, before)
		w.add("remove", path.Pointer(), nil)
	case yamltree.IsNull(before):
		w.add("add", path.Pointer(), after)
	case yamltree.IsMap(before) && yamltree.IsMap(after):
		for _, key := range lists.Unique(slices.Concat(yamltree.Keys(before), yamltree.Keys(after))) {
			w.change(path.Key(key), yamltree.Get(before, key), yamltree.Get(after, key))
		}
	case yamltree.IsList(before) && yamltree.IsList(after):
		w.changeList(path, before.Content, after.Content)
	default:
		w.testItem(path, before)
		w.add("replace", path.Pointer(), after)
	}
}

// changeList changes the items in their places if the list keeps its length. Else it removes some, and appends others.
func (w *operationWriter) changeList(path yamltree.Path, before, after []*yaml.Node) {
	if len(before) == len(after) {
		for i := range before {
			w.change(path.Item(i), before[i], after[i])
		}
		return
	}
	var removed []int
	for i, item := range before {
		if len(after) > 0 && yamltree.Equal(item, after[0]) {
			after = after[1:]
		} else {
			removed = append(removed, i)
		}
	}
	for _, i := range slices.Backward(removed) {
		w.change(path.Item(i), before[i], nil)
	}
	for _, item := range after {
		w.add("add", path.Pointer()+"/-", item)
	}
}

// testItem has the build fail once an index stands for another item. A value that the manifest spells otherwise cannot be tested.
func (w *operationWriter) testItem(path yamltree.Path, before *yaml.Node) {
	if len(path.Items()) > 0 && yamltree.Equal(path.In(w.written), before) {
		w.add("test", path.Pointer(), before)
	}
}
