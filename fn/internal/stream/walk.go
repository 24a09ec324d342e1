package stream

import (
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
)

// Rewrite passes each object of s to visit, and returns the text edited to hold what visit returned, with visit's
// other results in order. Lists are opened, and CustomResourceDefinitions may be passed over.
//
// visit is called concurrently, and may be called twice for an object. It must not modify its argument.
func Rewrite[T any](s *Stream, visit func(*yaml.Node) (*yaml.Node, T, error)) (Parts, []T, error) {
	return walker[T]{visit: visit, wants: isNoCRD}.run(s)
}

// RewriteAndRelease is Rewrite for a visit that keeps no node of its argument, in its other result or anywhere else.
// The next object then takes the same memory.
func RewriteAndRelease[T any](s *Stream, visit func(*yaml.Node) (*yaml.Node, T, error)) (Parts, []T, error) {
	return walker[T]{visit: visit, wants: isNoCRD, releasesNodes: true}.run(s)
}

func isNoCRD(o outline) bool {
	return !o.isCRD()
}

// RewriteValues is Rewrite for Helm's values, where a null cannot be used to cancel what a merge key brings in.
func RewriteValues[T any](s *Stream, visit func(*yaml.Node) (*yaml.Node, T, error)) (Parts, []T, error) {
	return walker[T]{visit: visit, wants: func(outline) bool { return true }, nullIsValue: true}.run(s)
}

type walker[T any] struct {
	nullIsValue   bool
	releasesNodes bool

	visit func(*yaml.Node) (*yaml.Node, T, error)
	wants func(outline) bool // whether a piece is worth parsing
}

// walked is the result for a piece.
type walked[T any] struct {
	edited  Parts // nil if it has not changed
	results []T
}

// large is the size from which a text takes a noticeable time to walk.
const large = 16 << 20

// errNotSeparable says that the items of a list depend on each other or on the list, and must be parsed with it.
var errNotSeparable = errors.New("the items cannot be taken apart")

func (w walker[T]) run(s *Stream) (Parts, []T, error) {
	if s.err != nil {
		return nil, nil, s.err
	}
	done, err := w.pieces(s.whole, s.docs, w.document)
	if done.edited == nil {
		done.edited = Parts{s.Text()}
	}
	return done.edited, done.results, err
}

// pieces walks pieces of whole in parallel.
func (w walker[T]) pieces(whole piece, pieces []*opened, walk func(*opened) (walked[T], error)) (walked[T], error) {
	// A text that breaks off is broken at its end, which should not take all the rest to find out.
	if len(whole.text) > large && len(pieces) > 1 {
		if _, err := walk(pieces[len(pieces)-1]); err != nil {
			return walked[T]{}, err
		}
	}
	parts, err := parallel.Try(pieces, walk)
	all := walked[T]{results: make([]T, 0, len(parts))}
	copied := 0
	for i, part := range parts {
		all.results = append(all.results, part.results...)
		if part.edited != nil {
			all.edited = append(append(all.edited, whole.text[copied:pieces[i].offset]), part.edited...)
			copied = pieces[i].offset + len(pieces[i].text)
		}
	}
	if all.edited != nil {
		all.edited = append(all.edited, whole.text[copied:])
	}
	return all, err
}

func (w walker[T]) document(open *opened) (walked[T], error) {
	if l := open.list; l != nil {
		done, err := w.pieces(open.piece, l.items, func(item *opened) (walked[T], error) { return w.item(item, l) })
		if !errors.Is(err, errNotSeparable) {
			return done, err
		}
	}
	if !w.wants(open.outline) {
		return walked[T]{}, nil
	}
	doc, err := document.Parse(open.text, open.line)
	if err != nil || doc.Value == nil {
		return walked[T]{}, err
	}
	if doc.Value.Kind == yaml.ScalarNode && !strings.HasPrefix(doc.Value.Value, "$") { // a placeholder may stand for objects
		return walked[T]{}, fmt.Errorf("line %d: want a Kubernetes object, found plain text", doc.Value.Line)
	}
	done, err := w.edit(doc, nil)
	w.release(doc, err)
	return done, err
}

func (w walker[T]) item(item *opened, l *list) (walked[T], error) {
	if !w.wants(item.outline) {
		return walked[T]{}, nil
	}
	doc, err := document.Parse(item.text, item.line)
	if err != nil {
		return walked[T]{}, l.itemError(item.piece, err)
	}
	if doc.IsJSON() != l.isJSON {
		return walked[T]{}, errNotSeparable
	}
	done, err := w.edit(doc, l.envelope.Value)
	if done.edited != nil && doc.HasAnchors() {
		return walked[T]{}, errNotSeparable
	}
	w.release(doc, err)
	return done, err
}

// release is for a document that has been walked. An error may hold one of its nodes.
func (w walker[T]) release(doc *document.Document, err error) {
	if w.releasesNodes && err == nil {
		doc.Release()
	}
}

// edit visits the objects of a parsed piece. list is the List that it was cut from, or nil.
func (w walker[T]) edit(doc *document.Document, list *yaml.Node) (walked[T], error) {
	doc.NullIsValue = w.nullIsValue
	var done walked[T]
	objects := yamltree.Walker{Object: func(object *yaml.Node) (*yaml.Node, error) {
		want, result, err := w.visit(object)
		done.results = append(done.results, result)
		return want, err
	}}
	want, err := objects.Walk(doc.Value, list)
	if err != nil || want == doc.Value {
		return done, err
	}
	text, err := doc.Rewrite(want)
	done.edited = sharing(doc.Text(), text)
	return done, err
}
