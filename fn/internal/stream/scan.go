package stream

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/yamltree"
)

// MaxDump is the most that Scan reads, in bytes. kubectl prints about 1.3 GB for the largest cluster that Kubernetes supports.
const MaxDump int64 = 4 << 30

const batchSize = 4 << 20

var errDumpTooLarge = fmt.Errorf("it is larger than the limit of %d GiB", MaxDump>>30)

// Scan is Collect for a text that may be too large to hold. Past 16 MiB it is read an object at a time: then it must be
// JSON, or YAML in block style whose objects share no anchors, and a collection at one of the unread keys may be left out.
func Scan[T any](r io.Reader, unread []string, read func(*yaml.Node) (T, error)) ([]T, error) {
	if sizeOf(r) > MaxDump {
		return nil, errDumpTooLarge
	}
	limited := &io.LimitedReader{R: r, N: MaxDump + 1}
	text := bufio.NewReaderSize(decode(limited), large)
	head, err := text.Peek(large)
	switch {
	case errors.Is(err, io.EOF):
		return collectSome(Cut(head, 1), read)
	case err != nil:
		return nil, err
	}

	b := backlog[T]{walker: reading(read, nil)}
	if document.LooksLikeJSON(head) {
		err = cutJSON(text, b.add)
	} else {
		err = cutYAML(text, unread, b.add)
	}
	switch {
	case limited.N == 0:
		return nil, errDumpTooLarge
	case err != nil:
		return nil, err
	}
	err = b.flush()
	return b.results, err
}

// collectSome refuses a text with no document, which is what a command leaves when it fails.
func collectSome[T any](s *Stream, read func(*yaml.Node) (T, error)) ([]T, error) {
	if s.IsEmpty() {
		return nil, errors.New("it is empty, so it holds no nodes")
	}
	return Collect(s, read)
}

// A scrap is a document without its items, or one of those.
type scrap struct {
	piece
	list *yaml.Node // for an item, what came before the items
}

// listHead returns the fields that a list has before its items, where the API server puts their kind.
func listHead(text []byte) *yaml.Node {
	if doc, err := document.Parse(text, 1); err == nil && yamltree.IsMap(doc.Value) {
		return doc.Value
	}
	return nil
}

// A backlog gathers scraps until they are worth reading in parallel.
type backlog[T any] struct {
	walker  walker[T]
	scraps  []scrap
	size    int
	results []T
}

func (b *backlog[T]) add(s scrap) error {
	s.text = bytes.Clone(s.text)
	b.scraps, b.size = append(b.scraps, s), b.size+len(s.text)
	if b.size < batchSize {
		return nil
	}
	return b.flush()
}

func (b *backlog[T]) flush() error {
	parts, err := inParallel(b.scraps, func(s scrap) (walked[T], error) {
		doc, err := document.Parse(s.text, s.line)
		if err != nil || doc.Value == nil {
			return walked[T]{}, err
		}
		return b.walker.edit(doc, s.list)
	})
	for _, part := range parts {
		b.results = append(b.results, part.results...)
	}
	b.scraps, b.size = nil, 0
	return err
}
