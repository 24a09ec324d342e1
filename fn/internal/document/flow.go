package document

import (
	"bytes"
	"math"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// flowRun edits a collection in brackets, JSON's included, with the separators that it has.
func (s *splicer) flowRun(n *yaml.Node, r run) {
	count := entries(n)
	first := s.entryStart(n, 0)
	indent := s.indentation(first)
	multiline := s.startsLine(first)
	separator := "," + s.gap()
	if multiline {
		separator = "," + s.eol + indent
	}
	var added []string
	for i := 0; i < len(r.added); i += width(n) {
		added = append(added, s.flowEntry(r.added[i:i+width(n)], indent, multiline))
	}
	text := strings.Join(added, separator)

	// What is rewritten reaches from the entry before the run to the entry after it, where they exist.
	from, to := first, s.entryEnd(n, count-1)
	if r.next < count {
		to = s.entryStart(n, r.next)
		if text != "" {
			text += separator
		}
	}
	if r.first > 0 {
		from = s.entryEnd(n, r.first-1)
		if isOmitted(valueOf(n, r.first-1)) && s.char(from) == ' ' {
			from++ // without its space, the colon would be part of the key
		}
		switch {
		case r.first == count:
			text = separator + text
		case text != "" || r.next < count || bytes.Contains(s.slice(from, s.entryStart(n, r.first)), []byte("#")):
			from = s.entryStart(n, r.first) // keep the separator that is there, and its comment
		}
	}
	if comments := s.comments(from, to, math.MaxInt); comments != "" {
		text = strings.TrimRight(text, space) + s.eol + comments + indent + " "
	}
	s.edit(from, to, text)
}

func (s *splicer) replaceInFlow(want *yaml.Node, in parentEntry) {
	old := valueOf(in.parent, in.entry)
	start := s.entryStart(in.parent, in.entry)
	text := s.flow(want, s.indentation(start), s.startsLine(start))
	if !isOmitted(old) {
		s.edit(s.start(old), s.end(old), text)
		return
	}
	at := s.valueStart(in.parent, in.entry)
	if s.char(at-1) != ':' {
		s.edit(at, at, ":")
	}
	s.edit(at, at, " "+text)
}

// gap returns what follows a colon or a comma: a space, but in compact JSON nothing.
func (s *splicer) gap() string {
	root := s.doc.root
	for root.Kind == yaml.SequenceNode && len(root.Content) > 0 {
		root = root.Content[0]
	}
	if s.isJSON && len(root.Content) > 0 && s.char(s.valueStart(root, 0)) != ' ' {
		return ""
	}
	return " "
}

// flow writes n in brackets. In JSON that has one entry on each line (multiline), it goes on that way from indent.
func (s *splicer) flow(n *yaml.Node, indent string, multiline bool) string {
	if n.Kind == yaml.ScalarNode {
		return scalar(n, s.isJSON, true)
	}
	opening := "["
	closing := "]"
	separator := "," + s.gap()
	inner := indent
	if n.Kind == yaml.MappingNode {
		opening, closing = "{", "}"
	}
	multiline = multiline && s.isJSON && len(n.Content) > 0
	if multiline {
		inner += s.jsonIndent()
		opening = opening + s.eol + inner
		closing = s.eol + indent + closing
		separator = "," + s.eol + inner
	}
	var parts []string
	for i := 0; i < len(n.Content); i += width(n) {
		parts = append(parts, s.flowEntry(n.Content[i:i+width(n)], inner, multiline))
	}
	return opening + strings.Join(parts, separator) + closing
}

func (s *splicer) flowEntry(entry []*yaml.Node, indent string, multiline bool) string {
	value := s.flow(entry[len(entry)-1], indent, multiline)
	if len(entry) == 1 {
		return value
	}
	return s.flow(entry[0], indent, false) + ":" + s.gap() + value
}

// jsonIndent returns a level of indentation: what the root's entries have more than its closing bracket.
func (s *splicer) jsonIndent() string {
	root := s.doc.root
	return strings.TrimPrefix(s.indentation(s.entryStart(root, 0)), s.indentation(s.end(root)-1))
}
