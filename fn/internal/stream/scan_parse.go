package stream

import (
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
)

// A chunk is a part of a dump that can be parsed alone: an item of a list, or a document without its items.
type chunk struct {
	text []byte
	line int

	list *yaml.Node // for an item, the list's fields as far as they have been read

	cutItems bool // it is a document whose items were chunks of their own
	cutLines int  // the lines that the items took
}

// checkSize refuses a chunk that has grown past the limit.
func (c *chunk) checkSize() error {
	if len(c.text) > maxObject {
		return fmt.Errorf("line %d: %w", c.line, errObjectTooLarge)
	}
	return nil
}

// mayBeList reports whether an object that has these fields before its items can be a list.
func mayBeList(head *yaml.Node) bool {
	kind := yamltree.Text(head, "kind")
	return yamltree.IsMap(head) && (kind == "" || strings.HasSuffix(kind, "List"))
}

// batchSize is how many bytes of chunks are worth parsing in parallel.
const batchSize = 4 << 20

// A batchParser parses chunks a batch at a time, and passes their objects to read.
type batchParser[T any] struct {
	unread  document.Unread
	read    func(*yaml.Node) (T, error)
	results []T

	batch []chunk
	size  int     // of the batch, in bytes
	held  []chunk // items with no kind, until their list tells it: sorted keys put kind after items
}

// A parsed is the result for one chunk.
type parsed[T any] struct {
	results   []T
	needsKind bool
}

func (p *batchParser[T]) add(c chunk) error {
	if c.cutItems {
		return p.endList(c)
	}
	p.batch = append(p.batch, c)
	p.size += len(c.text)
	if p.size < batchSize {
		return nil
	}
	return p.flush()
}

func (p *batchParser[T]) flush() error {
	batch := p.batch
	p.batch = nil
	p.size = 0
	all, err := parallel.Try(batch, p.parse)
	for i, one := range all {
		p.results = append(p.results, one.results...)
		if one.needsKind {
			p.held = append(p.held, batch[i])
		}
	}
	return err
}

// endList takes what is left of a document whose items have been added, and then the items that were held for it.
func (p *batchParser[T]) endList(c chunk) error {
	if err := p.flush(); err != nil {
		return err
	}
	list, err := document.Read(c.text, c.line, p.unread)
	if err != nil {
		// What comes before the items has been parsed once, so the fault is after them, where the lines have moved up.
		_, err = document.Read(c.text, c.line+c.cutLines, p.unread)
		return err
	}
	results, err := p.objects(list, nil)
	if err != nil {
		return err
	}
	p.results = append(p.results, results...)

	held := p.held
	p.held = nil
	if !yamltree.IsObjectList(list) {
		return nil
	}
	for _, item := range held {
		item.list = list
		p.batch = append(p.batch, item)
	}
	return p.flush()
}

func (p *batchParser[T]) parse(c chunk) (parsed[T], error) {
	root, err := document.Read(c.text, c.line, p.unread)
	if err != nil || root == nil {
		return parsed[T]{}, err
	}
	if root.Kind == yaml.ScalarNode {
		return parsed[T]{}, yamltree.Errorf(root, "want a Kubernetes object, found plain text")
	}
	if c.list != nil && yamltree.Text(c.list, "kind") == "" && lacksKind(root) {
		return parsed[T]{needsKind: true}, nil
	}
	results, err := p.objects(root, c.list)
	return parsed[T]{results: results}, err
}

// lacksKind looks at an item, which in YAML is parsed as a sequence of one item.
func lacksKind(item *yaml.Node) bool {
	if yamltree.IsList(item) {
		return slices.ContainsFunc(item.Content, lacksKind)
	}
	return yamltree.Get(item, "kind") == nil
}

// objects passes the objects in root to read. list is the List that root was cut from, or nil.
func (p *batchParser[T]) objects(root, list *yaml.Node) ([]T, error) {
	var results []T
	read := func(object *yaml.Node) error {
		result, err := p.read(object)
		results = append(results, result)
		return err
	}
	_, err := yamltree.Walker{
		Object: func(object *yaml.Node) (*yaml.Node, error) { return object, read(object) },
		List: func(list *yaml.Node) error {
			if yamltree.ItemKind(list) == "" {
				return nil
			}
			return read(yamltree.With(list, "items", nil))
		},
	}.Walk(root, list)
	return results, err
}
