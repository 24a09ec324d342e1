package kustomize

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// A Layer is a text that an object is built from: its manifest, or a patch that applies to it.
type Layer struct {
	Location
	Kind  LayerKind
	Node  *yaml.Node // the manifest, the merge patch or the operation. For a new patch, the manifest
	Order int        // in its build. A later layer overrides an earlier layer

	Inflation *Inflation // the entry of helmCharts that renders the manifest; may be nil
}

// A LayerKind says how a Layer changes the object.
type LayerKind int

// The last two kinds are patches that a kustomization could be given.
const (
	Manifest LayerKind = iota
	Values             // a file of them, which is the only layer of its values
	MergePatch
	Operation // of a JSON 6902 patch
	NewMergePatch
	NewOperations
)

// IsNew reports whether the layer is yet to be written.
func (k LayerKind) IsNew() bool {
	return k == NewMergePatch || k == NewOperations
}

// A Location is where a layer's node is written.
type Location struct {
	File   string        // a real path; empty if the build has made or changed the text, so that no file has it
	Object Position      // in the file
	Below  yamltree.Path // of the object: its template or entry, if the layer is only about that part
	Field  yamltree.Path // of that part: the text of an inline patch, or the list for a new patch
	Inline Position      // in that text
}

// A Position is where a node starts in its text.
type Position struct {
	Line, Column int
}

// PositionOf returns the position of a parsed node.
func PositionOf(n *yaml.Node) Position {
	return Position{n.Line, n.Column}
}

// at returns the location of a node of the file, or of the inline patch.
func (l Location) at(n *yaml.Node) Location {
	if l.Field == nil {
		l.Object = PositionOf(n)
	} else {
		l.Inline = PositionOf(n)
	}
	return l
}

// layerPrefix starts the annotations by which a build tells the layers of an object. kustomize keeps the annotations of this
// domain when a JSON 6902 patch replaces all annotations.
const layerPrefix = "internal.config.kubernetes.io/placement-layer-"

// takesPatchesKey is the annotation of the objects that a build tells of the places for a new patch.
const takesPatchesKey = layerPrefix + "takes-patches"

// MayBePlaced reports whether an object may have pods or a chart. Tracing all objects would slow each build down.
func MayBePlaced(o manifest.Object) bool {
	isWithoutPods := o.Group() == "" && o.Kind() != "Pod" && o.Kind() != "PodTemplate" && o.Kind() != "ReplicationController"
	return !isWithoutPods && o.Kind() != "CustomResourceDefinition" && o.Group() != "rbac.authorization.k8s.io"
}

// traced returns an object that tells of its manifest.
func (b *Builder) traced(object *yaml.Node, manifestOf *Layer) *yaml.Node {
	annotations := map[string]string{b.annotationFor(manifestOf): ""}
	if MayBePlaced(manifest.Object{Node: object}) {
		annotations[takesPatchesKey] = ""
	}
	return withAnnotations(object, annotations)
}

// TraceToTemplate gives generated objects the template at a path of their generator for their manifest.
func (b *Builder) TraceToTemplate(generated []manifest.Object, generator manifest.Object, at yamltree.Path) {
	template := *b.LayersOf(generator)[0]
	template.Below = slices.Concat(template.Below, at)
	template.Node = at.In(template.Node)
	for i := range generated {
		generated[i].Node = b.traced(generated[i].Node, &template)
	}
}

// annotationFor returns the key that stands for some layers. Another Builder gives equal layers the same key, so that a build
// which an edit does not concern reads the same text again, and is not repeated.
func (b *Builder) annotationFor(layers ...*Layer) string {
	hash := sha256.New()
	for _, l := range layers {
		fmt.Fprintf(hash, "%d %d %#v\n", l.Kind, l.Order, l.Location)
		if l.Inflation != nil { // equal objects may be of different renders
			fmt.Fprintln(hash, b.next())
		} else if l.File == "" {
			fmt.Fprintln(hash, workload.Text(l.Node))
		}
	}
	key := fmt.Sprintf("%s%x", layerPrefix, hash.Sum(nil)[:12])
	b.layers.Store(key, layers)
	return key
}

// next returns a number that is greater than all before it.
func (b *Builder) next() int {
	return int(b.counter.Add(1))
}

// LayersOf returns the layers of an object, the weakest first.
func (b *Builder) LayersOf(o manifest.Object) []*Layer {
	if o.IsLoose {
		return []*Layer{manifestLayer(tree.RealPath(o.File), o.Node)}
	}
	var layers []*Layer
	for key := range yamltree.Entries(yamltree.Get(o.Node, "metadata", "annotations")) {
		if found, isKnown := b.layers.Load(key); isKnown {
			layers = append(layers, found.([]*Layer)...)
		}
	}
	slices.SortStableFunc(layers, func(x, y *Layer) int {
		return cmp.Or(x.Order-y.Order, x.Object.Line-y.Object.Line, x.Inline.Line-y.Inline.Line)
	})
	if len(layers) == 0 || layers[0].Kind != Manifest { // a merge patch has replaced the annotations
		return []*Layer{manifestLayer("", o.Node)}
	}
	for i, l := range layers {
		if l.Kind.IsNew() {
			forObject := *l
			forObject.Node = layers[0].Node
			layers[i] = &forObject
		}
	}
	return layers
}

func manifestLayer(file string, node *yaml.Node) *Layer {
	return &Layer{Location: Location{File: file}.at(node), Kind: Manifest, Node: node}
}
