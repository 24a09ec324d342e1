// Package stream cuts a text into its objects, so that they can be parsed apart and in parallel, or not at all, and puts
// it together again with the edited objects in their places.
package stream

import (
	"bytes"
	"fmt"
	"slices"

	"placement.fn/set-placement/internal/parallel"
)

// A Stream is a text that has been cut into documents.
type Stream struct {
	whole piece
	docs  []*opened
	err   error // if there are too many
}

// An opened piece is a document, or an item of a document, whose top level is known.
type opened struct {
	piece
	outline outline
	list    *list // nil unless it is a document that is a list, and can be cut
}

// Cut finds the documents of text, whose lines count from firstLine.
func Cut(text []byte, firstLine int) *Stream {
	s := &Stream{whole: piece{text: text, line: firstLine}}
	docs := documents(s.whole)
	if len(docs) > maxPieces {
		s.err = fmt.Errorf("line %d: the file exceeds the limit of %d documents", docs[maxPieces].line, maxPieces)
		return s
	}
	s.docs, _ = parallel.Try(docs, func(doc piece) (*opened, error) {
		o := outlineOf(doc, false)
		l := cutList(doc, o)
		doc.unindented = nil
		return &opened{doc, o, l}, nil
	})
	return s
}

// Text returns the text as it was given.
func (s *Stream) Text() []byte {
	return s.whole.text
}

// IsEmpty reports whether the text holds nothing but markers and comments.
func (s *Stream) IsEmpty() bool {
	return len(s.docs) == 0 && s.err == nil
}

// Parts are an edited text. Most of them are the input's own bytes, which need not be copied to be written.
type Parts [][]byte

// Bytes returns the text in one piece.
func (p Parts) Bytes() []byte {
	if len(p) == 1 {
		return p[0]
	}
	return bytes.Join(p, nil)
}

// trim returns p without its first head and last tail bytes.
func (p Parts) trim(head, tail int) Parts {
	p = slices.Clone(p)
	for i := range p {
		n := min(head, len(p[i]))
		p[i] = p[i][n:]
		head -= n
	}
	for i := range slices.Backward(p) {
		n := min(tail, len(p[i]))
		p[i] = p[i][:len(p[i])-n]
		tail -= n
	}
	return slices.DeleteFunc(p, func(part []byte) bool { return len(part) == 0 })
}

// sharing returns edited, with the start and the end that it has in common with original taken from that, to save memory.
func sharing(original, edited []byte) Parts {
	head := 0
	tail := 0
	shorter := min(len(original), len(edited))
	for head < shorter && original[head] == edited[head] {
		head++
	}
	for head+tail < shorter && original[len(original)-1-tail] == edited[len(edited)-1-tail] {
		tail++
	}
	return Parts{original[:head], bytes.Clone(edited[head : len(edited)-tail]), original[len(original)-tail:]}
}
