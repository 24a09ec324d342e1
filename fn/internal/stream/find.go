package stream

import (
	"bytes"
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
)

// Collect is Rewrite for reading only. It passes nothing over.
func Collect[T any](s *Stream, read func(*yaml.Node) (T, error)) ([]T, error) {
	_, results, err := reading(read, func(outline) bool { return true }).run(s)
	return results, err
}

// Objects returns all the objects of s.
func (s *Stream) Objects() ([]*yaml.Node, error) {
	return Collect(s, itself)
}

// VisitedObjects returns the objects that Rewrite visits, in the order of its results.
func (s *Stream) VisitedObjects() ([]*yaml.Node, error) {
	_, objects, err := Rewrite(s, func(object *yaml.Node) (*yaml.Node, *yaml.Node, error) { return object, object, nil })
	return objects, err
}

// Find returns the objects of some kinds, and others that it had to parse to tell. In a broken text it finds nothing.
func (s *Stream) Find(kinds []string) []*yaml.Node {
	_, found, _ := reading(itself, func(o outline) bool { return o.mayBe(kinds) }).run(s)
	return found
}

func itself(object *yaml.Node) (*yaml.Node, error) {
	return object, nil
}

func reading[T any](read func(*yaml.Node) (T, error), wants func(outline) bool) walker[T] {
	return walker[T]{wants: wants, visit: func(object *yaml.Node) (*yaml.Node, T, error) {
		result, err := read(object)
		return object, result, err
	}}
}

// Keys returns the keys at the top of each document, or of each item of a document that is a sequence. It parses only the
// documents that don't show them.
func (s *Stream) Keys() ([][]string, error) {
	var all [][]string
	for _, doc := range s.docs {
		if doc.outline.fields != nil && !hasOddBreak(doc.text) {
			all = append(all, doc.outline.keys())
			continue
		}
		parsed, err := document.Parse(doc.text, doc.line)
		if err != nil {
			return nil, err
		}
		if parsed.Value == nil {
			continue
		}
		for _, object := range append([]*yaml.Node{parsed.Value}, yamltree.Items(parsed.Value)...) {
			keys, _ := yaml.NewRNode(object).Fields() // what is no mapping has none
			all = append(all, keys)
		}
	}
	return all, nil
}

// Validate returns the first error in a text that need not hold objects.
func (s *Stream) Validate() error {
	_, err := parallel.Try(s.docs, func(doc *opened) (struct{}, error) {
		_, err := document.Parse(doc.text, doc.line)
		return struct{}{}, err
	})
	return err
}

// mayBe reports whether the text may be, or be a list with, an object of one of the kinds. An object with no kind is of
// use only as a kustomization, whose file a host has then noted on it.
func (o outline) mayBe(kinds []string) bool {
	if _, isList := o.only("items"); o.fields != nil && !isList {
		return slices.Contains(kinds, o.kind())
	}
	return slices.ContainsFunc(kinds, func(kind string) bool { return bytes.Contains(o.text, []byte(cmp.Or(kind, "ustomization"))) })
}
