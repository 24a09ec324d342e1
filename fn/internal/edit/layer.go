package edit

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/internal/yamltree"
)

// A layer is a manifest or a patch that a change of a source could be written into.
type layer kustomize.Layer

func asLayer(l *kustomize.Layer) *layer {
	return (*layer)(l)
}

// isInKustomization reports whether the layer is a new patch for a kustomization. A deployer's object has its patches deeper down.
func (l *layer) isInKustomization() bool {
	return l.Kind.IsNew() && len(l.Field) == 1
}

// id is the same for a layer in each build that has it.
func (l *layer) id() string {
	id := fmt.Sprint(l.Kind, l.Location)
	if l.Kind.IsNew() || l.File == "" {
		id += manifest.Object{Node: l.Node}.ID()
	}
	return id
}

// manifestID is the same for a manifest's layer in any variant, although its line may move.
func (l *layer) manifestID() string {
	if l.Below != nil { // a template or an entry has no name of its own
		return fmt.Sprint(l.Location)
	}
	return l.File + " " + manifest.Object{Node: l.Node}.ID()
}

func (l *layer) is(other *layer) bool {
	return l.id() == other.id()
}

// sets reports whether the layer decides what is at a change's path, whatever the layers before it have there.
func (l *layer) sets(c fieldChange) bool {
	switch l.Kind {
	case kustomize.Manifest, kustomize.Values:
		return true
	case kustomize.Operation:
		return yamltree.Text(l.Node, "op") != "test" && c.path.HasPrefix(l.target(c))
	case kustomize.MergePatch:
		found := c.path.Existing(l.Node)
		if len(found) == len(c.path) {
			return true
		}
		parent := found.In(l.Node)
		isNull := c.path[:len(found)+1].In(l.Node) != nil
		return isNull || len(found.Items()) > 0 || !yamltree.IsMap(parent) || yamltree.Get(parent, "$patch") != nil
	default:
		return false
	}
}

// target returns the path of an operation.
func (l *layer) target(c fieldChange) yamltree.Path {
	if c.appendedBy != nil && c.appendedBy.id() == l.id() {
		return c.path
	}
	return yamltree.FromPointer(strings.TrimSpace(yamltree.Text(l.Node, "path")), c.object)
}

// isOperationOn reports whether the layer is an operation whose path is a change's path.
func (l *layer) isOperationOn(c fieldChange) bool {
	return l.Kind == kustomize.Operation && slices.Equal(l.target(c), c.path)
}

// setsPartOf reports whether the layer is an operation that gives a value to something inside what changes.
func (l *layer) setsPartOf(c fieldChange) bool {
	givesValue := slices.Contains([]string{"add", "replace"}, yamltree.Text(l.Node, "op"))
	return l.Kind == kustomize.Operation && givesValue && len(l.target(c)) > len(c.path) && l.target(c).HasPrefix(c.path)
}

// shiftsItemsOf reports whether the layer is an operation that adds or removes an item of the list that changes.
func (l *layer) shiftsItemsOf(c fieldChange) bool {
	keepsItems := slices.Contains([]string{"test", "replace"}, yamltree.Text(l.Node, "op"))
	return l.Kind == kustomize.Operation && !keepsItems && yamltree.IsList(c.before) && slices.Equal(l.target(c).Parent(), c.path)
}

// appendsTo reports whether the layer is an operation that adds an item at the end of a list.
func (l *layer) appendsTo(list yamltree.Path) bool {
	return l.Kind == kustomize.Operation && yamltree.Text(l.Node, "op") == "add" && yamltree.Text(l.Node, "path") == list.Pointer()+"/-"
}

// pathOf returns where the layer's node has what is at a change's path.
func (l *layer) pathOf(c fieldChange) yamltree.Path {
	if l.Kind == kustomize.Operation {
		return slices.Concat(yamltree.Path{}.Key("value"), c.path[len(l.target(c)):])
	}
	return c.path
}

// valueOf returns what the layer itself has at a change's path, or nil.
func (l *layer) valueOf(c fieldChange) *yaml.Node {
	if !l.sets(c) {
		return nil
	}
	return l.pathOf(c).In(l.Node)
}

// canHold reports whether a change can be written in the layer. A list is never copied into a patch, where it would
// replace its base's, and neither is a text of values.
func (l *layer) canHold(c fieldChange) bool {
	switch {
	case l.sets(c):
		return l.Kind != kustomize.Operation || yamltree.Get(l.Node, "value") != nil
	case l.Kind == kustomize.NewOperations:
		return c.appended() != nil
	case l.Kind == kustomize.Operation || len(c.path.Items()) > 0:
		return false
	}
	return len(yamltree.Items(c.before)) == 0 && (!c.isText || yamltree.Text(c.before) == "")
}
