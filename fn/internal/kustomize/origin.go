package kustomize

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/stream"
	"placement.fn/set-placement/internal/yamltree"
)

// originKey is an annotation that carries an object's origin through a build. A patch's origin replaces its base's.
const (
	originKey  = "placement.fn/" + originName
	originName = "built-from"
)

var annotationsPath = yamltree.Path{}.Join("metadata.annotations")

// readMarked returns a file of manifests with the origin in each.
func (b *Builder) readMarked(real string) ([]byte, error) {
	once, _ := b.marked.LoadOrStore(real, sync.OnceValues(func() ([]byte, error) {
		text, err := b.ReadText(real)
		if err != nil {
			return nil, err
		}
		return manifest.RewriteText(text, func(object *yaml.Node) (*yaml.Node, error) {
			o := manifest.Object{Node: object, Origin: manifest.Origin{File: b.Display(real), Line: object.Line}}
			if !yamltree.IsMap(yamltree.Get(object, "metadata")) || o.Kind() == "" {
				return object, nil
			}
			if err := checkMetadataKeys(object); err != nil {
				return nil, err
			}
			if b.TracesLayers {
				object = b.traced(object, manifestLayer(real, object))
			}
			return withAnnotations(object, map[string]string{originKey: b.originAnnotation(o.Origin)}), nil
		})
	}))
	return once.(func() ([]byte, error))()
}

// checkMetadataKeys fails for a label or an annotation that is there twice. kustomize fails too, and names no file.
func checkMetadataKeys(object *yaml.Node) error {
	for _, field := range []string{"labels", "annotations"} {
		entries := yamltree.Get(object, "metadata", field)
		for _, key := range yamltree.Keys(entries) {
			if _, err := yamltree.Only(entries, key); err != nil {
				return err
			}
		}
	}
	return nil
}

func withAnnotations(object *yaml.Node, annotations map[string]string) *yaml.Node {
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		object = annotationsPath.Key(key).Set(object, yamltree.String(annotations[key]))
	}
	return object
}

// originAnnotation is the same in each copy of the repository, so that they can share a build.
func (b *Builder) originAnnotation(o manifest.Origin) string {
	return fmt.Sprint(o.Line, " ", b.Portable(o.File))
}

// parseMarked returns the objects of a build. An object that has lost its origin, or was generated, gets the other origin.
func (b *Builder) parseMarked(text []byte, otherwise manifest.Origin) ([]manifest.Object, error) {
	_, objects, err := stream.Rewrite(stream.Cut(text, 1), func(node *yaml.Node) (*yaml.Node, manifest.Object, error) {
		origin := otherwise
		if line, file, found := strings.Cut(yamltree.Text(annotationsPath.In(node), originKey), " "); found {
			origin.File = b.FromPortable(file)
			origin.Line, _ = strconv.Atoi(line)
		}
		return node, manifest.At(origin, node), nil
	})
	return objects, err
}

// serialize writes objects for a build to read again.
func serialize(objects []*yaml.Node) ([]byte, error) {
	var text []byte
	for _, object := range objects {
		document, err := yamltree.JSON(object)
		if err != nil {
			return nil, err
		}
		text = append(append(append(text, "---\n"...), document...), '\n')
	}
	return text, nil
}

// WithoutOrigin removes the annotations that carry an origin or a layer, also where a build has copied them,
// and each map that held nothing else.
func WithoutOrigin(n *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(n) {
		rest := WithoutOrigin(value)
		if key == originKey || strings.HasPrefix(key, layerPrefix) || rest != value && len(rest.Content) == 0 {
			rest = nil
		}
		n = yamltree.With(n, key, rest)
	}
	for i, item := range yamltree.Items(n) {
		n = yamltree.Path{}.Item(i).Set(n, WithoutOrigin(item))
	}
	return n
}

// IsGenerated reports whether a built object comes from a generator, and not from a manifest.
func IsGenerated(o manifest.Object) bool {
	return annotationsPath.Key(originKey).In(o.Node) == nil
}

// RecordName returns a patch that has each object note the name that it has when the patch applies.
func RecordName() types.Patch {
	return types.Patch{
		Target: &types.Selector{AnnotationSelector: originKey},
		Patch:  `[{"op": "copy", "from": "/metadata/name", "path": "/metadata/annotations/placement.fn~1patched-as"}]`,
	}
}

// RecordedName returns the name that RecordName has noted, or else the object's name.
func RecordedName(object *yaml.Node) string {
	return cmp.Or(yamltree.Text(annotationsPath.In(object), "placement.fn/patched-as"), yamltree.Text(object, "metadata", "name"))
}
