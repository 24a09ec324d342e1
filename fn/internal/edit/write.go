package edit

import (
	"cmp"
	"maps"
	"regexp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/fn/internal/kustomize"
	"placement.fn/set-placement/fn/internal/manifest"
	"placement.fn/set-placement/fn/internal/tree"
	"placement.fn/set-placement/internal/yamltree"
)

// This file writes values into the texts of layers.

// An editedLayer is a layer with the values that it is to have.
type editedLayer struct {
	*layer
	values      []valueAt
	hasNamesake bool // a release in another namespace has its name, so that a new patch must target the namespace too
}

type valueAt struct {
	path  yamltree.Path
	value *yaml.Node // nil to remove the key
}

// set takes a path once, however many releases ask for it.
func (l *editedLayer) set(path yamltree.Path, value *yaml.Node) {
	if !slices.ContainsFunc(l.values, func(v valueAt) bool { return slices.Equal(v.path, path) }) {
		l.values = append(l.values, valueAt{path, value})
	}
}

// editedTexts returns the text of each file that has some of the layers, by real path.
func editedTexts(layers []*editedLayer, textOf func(real string) []byte) (tree.Texts, *fileError) {
	byFile := map[string][]*editedLayer{}
	for _, l := range layers {
		byFile[l.File] = append(byFile[l.File], l)
	}
	edited := tree.Texts{}
	for _, path := range slices.Sorted(maps.Keys(byFile)) {
		text, err := manifest.RewriteText(textOf(path), func(object *yaml.Node) (_ *yaml.Node, err error) {
			at := kustomize.PositionOf(object)
			for _, l := range byFile[path] {
				if l.Object == at && err == nil {
					object, err = l.writeInto(object, byFile[path])
				}
			}
			return object, err
		})
		if err != nil {
			return nil, &fileError{path, err}
		}
		edited[path] = text
	}
	return edited, nil
}

// A fileError is why a file cannot be edited.
type fileError struct {
	path string // a real path
	err  error
}

// writeInto edits the object of the file that is the layer, or has it inline. An edit moves the lines after it, so the
// first layer of an inline text writes all the layers of its file that share the text.
func (l *editedLayer) writeInto(object *yaml.Node, ofFile []*editedLayer) (*yaml.Node, error) {
	switch {
	case l.Field == nil:
		return l.withValues(object), nil
	case l.Kind.IsNew():
		list := l.Field.In(object)
		return l.Field.Set(object, yamltree.WithItems(list, append(slices.Clip(yamltree.Items(list)), l.newPatch()))), nil
	}
	ofText := slices.DeleteFunc(slices.Clone(ofFile), func(other *editedLayer) bool {
		return other.Object != l.Object || !slices.Equal(other.Field, l.Field)
	})
	if ofText[0] != l {
		return object, nil
	}
	text, err := manifest.RewriteText([]byte(yamltree.Text(l.Field.In(object))), func(node *yaml.Node) (*yaml.Node, error) {
		if i := slices.IndexFunc(ofText, func(other *editedLayer) bool { return other.Inline == kustomize.PositionOf(node) }); i >= 0 {
			node = ofText[i].withValues(node)
		}
		return node, nil
	})
	return l.Field.Set(object, manifest.Literal(text)), err
}

func (l *editedLayer) withValues(node *yaml.Node) *yaml.Node {
	for _, v := range l.values {
		node = v.path.Set(node, v.value)
	}
	return node
}

// newPatch returns an entry for a kustomization's patches. kustomize matches an object by the name in its manifest too.
func (l *editedLayer) newPatch() *yaml.Node {
	kind, name := yamltree.Text(l.Node, "kind"), yamltree.Text(l.Node, "metadata", "name")
	target := manifest.MapOf("kind", kind, "name", regexp.QuoteMeta(name))
	if l.hasNamesake {
		namespace := cmp.Or(manifest.Object{Node: l.Node}.Namespace(), "default")
		target = yamltree.With(target, "namespace", yamltree.String(regexp.QuoteMeta(namespace)))
	}
	patch := yamltree.WithItems(nil, nil)
	if l.Kind == kustomize.NewMergePatch {
		patch = manifest.MapOf("apiVersion", yamltree.Text(l.Node, "apiVersion"), "kind", kind)
		patch = l.withValues(yamltree.With(patch, "metadata", manifest.MapOf("name", name)))
	} else {
		for _, v := range l.values {
			for _, item := range v.value.Content {
				patch.Content = append(patch.Content, yamltree.With(manifest.MapOf("op", "add", "path", v.path.Pointer()+"/-"), "value", item))
			}
		}
	}
	return yamltree.With(yamltree.With(yamltree.Map(), "target", target), "patch", manifest.Literal(document.Format(patch)))
}
