package stream

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/yamltree"
)

// JSON is cut by its brackets and quotes alone. The parser of a chunk finds all other faults.

// jsonDocument reads an object or an array.
func (s *scanner) jsonDocument() error {
	first, err := s.copySpace(&chunk{line: s.line})
	if err != nil {
		return err
	}
	if first == '[' {
		return s.jsonItems(nil)
	}
	doc := chunk{line: s.line}
	s.copyBytes(&doc, 1)
	for {
		next, err := s.copySpace(&doc)
		if err != nil {
			return err
		}
		switch head := headBeforeItems(doc, next); {
		case next == '}':
			s.copyBytes(&doc, 1)
			return s.emit(doc)
		case head != nil:
			firstLine := s.line
			err = s.jsonItems(head)
			doc.text = append(doc.text, "[]"...)
			doc.cutItems = true
			doc.cutLines += s.line - firstLine
		default:
			err = s.copyToken(&doc, next)
		}
		if err != nil {
			return err
		}
	}
}

// headBeforeItems returns the fields of doc so far if it may be a list, and next opens its items. Otherwise it returns nil.
func headBeforeItems(doc chunk, next byte) *yaml.Node {
	if next != '[' || !bytes.HasSuffix(bytes.TrimRight(doc.text, ": \t\r\n"), []byte(`"items"`)) {
		return nil
	}
	head, err := document.Parse(slices.Concat(doc.text, []byte("[]}")), doc.line)
	if err != nil || !mayBeList(head.Value) {
		return nil
	}
	return head.Value
}

// jsonItems reads an array, and emits each collection in it.
func (s *scanner) jsonItems(list *yaml.Node) error {
	s.copyBytes(&chunk{}, 1)
	lastSize := 0
	for {
		next, err := s.copySpace(&chunk{line: s.line})
		if err != nil {
			return err
		}
		item := chunk{line: s.line, list: list}
		switch next {
		case ']':
			s.copyBytes(&item, 1)
			return nil
		case '}':
			return fmt.Errorf("line %d: invalid JSON: a list is closed with }", s.line)
		case '{', '[':
			item.text = make([]byte, 0, min(lastSize+lastSize/8, bufferSize)) // neighbours are alike
			if err = s.copyToken(&item, next); err == nil {
				lastSize = len(item.text)
				err = s.emit(item)
			}
		default: // a comma, or a scalar
			err = s.copyToken(&item, next)
		}
		if err != nil {
			return err
		}
	}
}

// buffered returns the bytes that can be read without waiting: at least one byte, since the document must go on.
func (s *scanner) buffered() ([]byte, error) {
	if _, err := s.in.Peek(1); withoutEOF(err) != nil {
		return nil, err
	} else if err != nil {
		return nil, fmt.Errorf("line %d: %w", s.lastJSONLine, document.ErrCutOff)
	}
	return s.in.Peek(s.in.Buffered())
}

// copyBytes moves buffered bytes to the end of c.
func (s *scanner) copyBytes(c *chunk, count int) {
	text, _ := s.in.Peek(count) // they are buffered
	c.text = append(c.text, text...)
	if filled := bytes.TrimRight(text, " \t\r\n"); len(filled) > 0 {
		s.line += countLines(filled)
		s.lastJSONLine = s.line
		text = text[len(filled):]
	}
	s.line += countLines(text)
	_, _ = s.in.Discard(count)
}

func countLines(text []byte) int {
	return bytes.Count(text, []byte("\n"))
}

// copySpace moves white space to the end of c, and returns the byte that follows.
func (s *scanner) copySpace(c *chunk) (byte, error) {
	for c.checkSize() == nil {
		text, err := s.buffered()
		if err != nil {
			return 0, err
		}
		rest := bytes.TrimLeft(text, " \t\r\n")
		s.copyBytes(c, len(text)-len(rest))
		if len(rest) > 0 {
			return rest[0], nil
		}
	}
	return 0, c.checkSize()
}

// copyToken moves what starts with first to the end of c: a whole string or collection, or else just that byte.
func (s *scanner) copyToken(c *chunk, first byte) error {
	if first != '"' && first != '{' && first != '[' {
		s.copyBytes(c, 1)
		return nil
	}
	var matcher bracketMatcher
	for {
		text, err := s.buffered()
		if err != nil {
			return err
		}
		count, done := matcher.advance(text)
		s.copyBytes(c, count)
		if matcher.fault != nil {
			return fmt.Errorf("line %d: %w", s.line, matcher.fault)
		}
		if err := c.checkSize(); err != nil || done {
			return err
		}
	}
}

// A bracketMatcher finds the end of a string or a collection, which it is shown a part at a time.
type bracketMatcher struct {
	depth    int
	inString bool
	escaped  bool // the last byte was a backslash in a string
	fault    error
}

// isSignificant marks the bytes that can change a bracketMatcher.
var isSignificant = [256]bool{'"': true, '\\': true, '\n': true, '{': true, '}': true, '[': true, ']': true}

// advance returns how much of text belongs to the value, and whether the value ends there.
func (m *bracketMatcher) advance(text []byte) (count int, done bool) {
	for i := 0; i < len(text); i++ {
		if m.escaped {
			m.escaped = false
			continue
		}
		for i < len(text)-1 && !isSignificant[text[i]] {
			i++
		}
		switch c := text[i]; {
		case c == '"':
			m.inString = !m.inString
		case m.inString && c == '\n':
			m.fault = errOpenString
			return i, true
		case m.inString:
			m.escaped = c == '\\'
		case c == '{' || c == '[':
			m.depth++
		case c == '}' || c == ']':
			m.depth--
		}
		if m.depth > yamltree.MaxDepth {
			m.fault = yamltree.ErrTooDeep
			return i, true
		}
		if m.depth == 0 && !m.inString {
			return i + 1, true
		}
	}
	return len(text), false
}

var errOpenString = errors.New("invalid JSON: a string has no closing quote")
