package build

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/repository"
	"placement.fn/set-placement/internal/yamltree"
)

// A layer is one of the texts that an object is built from: its manifest, or a patch that applies to it.
type layer struct {
	location
	kind  layerKind
	node  *yaml.Node // the manifest, the merge patch or the operation. For a new patch, the manifest
	order int        // a later layer overrides an earlier one
}

type layerKind int

const (
	manifest layerKind = iota
	mergePatch
	operation // of a JSON 6902 patch

	// Patches that a kustomization could be given.
	newMergePatch
	newOperations
)

// A location is where a layer's node is written.
type location struct {
	file   string        // a real path; empty if the build has made or changed the text, so that no file has it
	object position      // in the file
	field  yamltree.Path // of the object: the text of an inline patch, or the list for a new one
	inline position      // in that text
}

type position struct {
	line, column int
}

func positionOf(n *yaml.Node) position {
	return position{n.Line, n.Column}
}

// at returns the location of a node of the file, or of the inline patch.
func (l location) at(n *yaml.Node) location {
	if l.field == nil {
		l.object = positionOf(n)
	} else {
		l.inline = positionOf(n)
	}
	return l
}

// id is the same for a layer in each build that has it.
func (l *layer) id() string {
	id := fmt.Sprint(l.kind, l.location)
	if l.isNew() {
		id += Object{Node: l.node}.id()
	}
	return id
}

func (l *layer) isNew() bool {
	return l.kind == newMergePatch || l.kind == newOperations
}

// layerPrefix starts the annotations by which a build tells the layers of an object. kustomize keeps those of this
// domain when a JSON 6902 patch replaces all annotations.
const layerPrefix = "internal.config.kubernetes.io/placement-layer-"

// annotationFor returns the key that stands for some layers.
func (r *repo) annotationFor(layers ...*layer) string {
	key := fmt.Sprint(layerPrefix, r.next())
	r.layers.Store(key, layers)
	return key
}

// next returns a number that is greater than all before it.
func (r *repo) next() int {
	return int(r.counter.Add(1))
}

// layersOf returns those of an object, the weakest first.
func (r *repo) layersOf(o Object) []*layer {
	if o.isLoose {
		return []*layer{manifestLayer(repository.RealPath(o.File), o.Node)}
	}
	var layers []*layer
	for key := range yamltree.Entries(yamltree.Get(o.Node, "metadata", "annotations")) {
		if found, isKnown := r.layers.Load(key); isKnown {
			layers = append(layers, found.([]*layer)...)
		}
	}
	slices.SortStableFunc(layers, func(a, b *layer) int {
		return cmp.Or(a.order-b.order, a.object.line-b.object.line, a.inline.line-b.inline.line)
	})
	if len(layers) == 0 || layers[0].kind != manifest { // a merge patch has replaced the annotations
		return []*layer{manifestLayer("", o.Node)}
	}
	for i, l := range layers {
		if l.isNew() {
			forObject := *l
			forObject.node = layers[0].node
			layers[i] = &forObject
		}
	}
	return layers
}

func manifestLayer(file string, node *yaml.Node) *layer {
	return &layer{location: location{file: file}.at(node), kind: manifest, node: node}
}

// sets reports whether the layer decides what is at a change's path, whatever the layers before it have there.
func (l *layer) sets(c change) bool {
	switch l.kind {
	case manifest:
		return true
	case operation:
		return yamltree.Text(l.node, "op") != "test" && c.path.HasPrefix(l.target(c))
	case mergePatch:
		found := c.path.Existing(l.node)
		if len(found) == len(c.path) {
			return true
		}
		parent := found.In(l.node)
		isNull := c.path[:len(found)+1].In(l.node) != nil
		return isNull || len(found.Items()) > 0 || !yamltree.IsMap(parent) || yamltree.Get(parent, "$patch") != nil
	default:
		return false
	}
}

// target returns the path of an operation.
func (l *layer) target(c change) yamltree.Path {
	if c.appendedBy != nil && c.appendedBy.id() == l.id() {
		return c.path
	}
	return yamltree.FromPointer(strings.TrimSpace(yamltree.Text(l.node, "path")), c.object)
}

// appendsTo reports whether the layer is an operation that adds an item at the end of a list.
func (l *layer) appendsTo(list yamltree.Path) bool {
	return l.kind == operation && yamltree.Text(l.node, "op") == "add" && yamltree.Text(l.node, "path") == list.Pointer()+"/-"
}

// pathOf returns where the layer's node has what is at a change's path.
func (l *layer) pathOf(c change) yamltree.Path {
	if l.kind == operation {
		return slices.Concat(yamltree.Path{}.Key("value"), c.path[len(l.target(c)):])
	}
	return c.path
}

// valueOf returns what the layer itself has at a change's path, or nil.
func (l *layer) valueOf(c change) *yaml.Node {
	if !l.sets(c) {
		return nil
	}
	return l.pathOf(c).In(l.node)
}

// canHold reports whether a change can be written in the layer. A list is never copied into a patch, where it would
// replace its base's, and neither is a text of values.
func (l *layer) canHold(c change) bool {
	switch {
	case l.sets(c):
		return l.kind != operation || yamltree.Get(l.node, "value") != nil
	case l.kind == newOperations:
		return c.appended() != nil
	case l.kind == operation || len(c.path.Items()) > 0:
		return false
	}
	return len(yamltree.Items(c.before)) == 0 && (!c.isText || yamltree.Text(c.before) == "")
}
