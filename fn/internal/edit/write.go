package edit

import (
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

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
	changes     []fieldChange // that the values are for
	hasNamesake bool          // an object in another namespace has its name, so that a new patch must target the namespace too
}

type valueAt struct {
	path  yamltree.Path
	value *yaml.Node // nil to remove the key
}

// take takes a path once, however many sources ask for it.
func (l *editedLayer) take(c fieldChange, edits []valueAt) {
	if !slices.ContainsFunc(l.changes, func(other fieldChange) bool { return slices.Equal(other.path, c.path) }) {
		l.changes = append(l.changes, c)
	}
	for _, edit := range edits {
		if !slices.ContainsFunc(l.values, func(v valueAt) bool { return slices.Equal(v.path, edit.path) }) {
			l.values = append(l.values, edit)
		}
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
		text, err := editedText(textOf(path), byFile[path])
		if err != nil {
			return nil, &fileError{path, err}
		}
		edited[path] = text
	}
	return edited, nil
}

// editedText takes the layers of one file.
func editedText(text []byte, layers []*editedLayer) ([]byte, error) {
	if only := layers[0]; only.Kind == kustomize.Values {
		file, err := ParseValues(only.File, text)
		if err != nil {
			return nil, err
		}
		return file.withValues(only.withValues(file.Values))
	}
	byObject := map[kustomize.Position][]*editedLayer{}
	for _, l := range layers {
		byObject[l.Object] = append(byObject[l.Object], l)
	}
	return manifest.RewriteText(text, func(object *yaml.Node) (*yaml.Node, error) {
		ofObject := byObject[kustomize.PositionOf(object)]
		for _, l := range ofObject {
			part, err := l.writeInto(l.Below.In(object), ofObject)
			if err != nil {
				return nil, err
			}
			object = l.Below.Set(object, part)
		}
		return object, nil
	})
}

// A fileError is why a file cannot be edited.
type fileError struct {
	path string // a real path
	err  error
}

// writeInto edits the object of the file that is the layer, or has it inline. An edit moves the lines after it, so the
// first layer of an inline text, or of a list of patches, writes all the layers of its object that share that field.
func (l *editedLayer) writeInto(object *yaml.Node, ofObject []*editedLayer) (*yaml.Node, error) {
	if l.Field == nil {
		return l.withValues(object), nil
	}
	ofField := slices.DeleteFunc(slices.Clone(ofObject), func(other *editedLayer) bool {
		return !slices.Equal(other.Below, l.Below) || !slices.Equal(other.Field, l.Field)
	})
	if ofField[0] != l {
		return object, nil
	}
	if l.Kind.IsNew() {
		list := l.Field.In(object)
		return l.Field.Set(object, yamltree.WithItems(list, slices.Concat(yamltree.Items(list), newPatchesFor(ofField)))), nil
	}
	text, err := manifest.RewriteText([]byte(yamltree.Text(l.Field.In(object))), func(node *yaml.Node) (*yaml.Node, error) {
		if i := slices.IndexFunc(ofField, func(other *editedLayer) bool { return other.Inline == kustomize.PositionOf(node) }); i >= 0 {
			node = ofField[i].withValues(node)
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
