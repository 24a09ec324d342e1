package document

import (
	"cmp"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A layout writes nodes in block style, indented as the text around them is. The library's encoder can't: it has
// a fixed style, and changes the meaning of some scalars. Of a new node it also writes the style and the comments.
type layout struct {
	*splicer
	indents
}

// indents are how far a text indents. Each is 0 until it is known.
type indents struct {
	mapIndent  int // of a map below its key
	dashColumn int // of a list's dashes, where the column of its key is 1
	itemIndent int // of an item after its dash
}

func (h indents) or(other indents) indents {
	return indents{cmp.Or(h.mapIndent, other.mapIndent), cmp.Or(h.dashColumn, other.dashColumn), cmp.Or(h.itemIndent, other.itemIndent)}
}

func (h indents) orUsual() indents {
	return h.or(indents{mapIndent: 2, dashColumn: 1, itemIndent: 2})
}

// layout takes each indent from the collection near if that shows it, and else from the whole document.
func (s *splicer) layout(near *yaml.Node) layout {
	return layout{s, s.indentsOf(near).or(s.indentsOf(s.doc.root)).orUsual()}
}

func isBlock(n *yaml.Node) bool {
	return len(n.Content) > 0 && n.Style&yaml.FlowStyle == 0
}

func (s *splicer) indentsOf(n *yaml.Node) indents {
	h, known := s.measured[n]
	if !known {
		s.measureIndents(&h, n)
		s.measured[n] = h
	}
	return h
}

func (s *splicer) measureIndents(h *indents, n *yaml.Node) {
	if !isBlock(n) || h.mapIndent > 0 && h.dashColumn > 0 && h.itemIndent > 0 {
		return
	}
	for entry := range entries(n) {
		value := valueOf(n, entry)
		if !isBlock(value) || n.Kind == yaml.SequenceNode && h.itemIndent > 0 {
			continue
		}
		switch deeper := s.column(s.entryStart(value, 0)) - s.column(s.entryStart(n, entry)); {
		case n.Kind == yaml.SequenceNode:
			h.itemIndent = max(deeper, 2)
		case value.Kind == yaml.MappingNode:
			h.mapIndent = cmp.Or(h.mapIndent, max(deeper, 1))
		default:
			h.dashColumn = cmp.Or(h.dashColumn, max(deeper, 0)+1)
		}
	}
	for _, child := range n.Content {
		s.measureIndents(h, child)
	}
}

// block writes the entries of a collection as whole lines.
func (l layout) block(n *yaml.Node, indent int) string {
	var lines strings.Builder
	for entry := range entries(n) {
		key := n.Content[entry*width(n)]
		value := valueOf(n, entry)
		head := "-"
		if n.Kind == yaml.MappingNode && key.Kind == yaml.ScalarNode {
			head = scalar(key, false, false) + ":"
		} else if n.Kind == yaml.MappingNode {
			head = l.flow(key, "", false) + ":"
		}
		inline, rest := l.value(value, n.Kind, indent)
		above, below := ownComments(key)
		lines.WriteString(l.comment(above, indent) + strings.Repeat(" ", indent) + head + inline + cmp.Or(lineComment(value), lineComment(key)) + l.eol)
		lines.WriteString(rest + l.comment(below, indent))
	}
	return lines.String()
}

// value writes what follows a colon or a dash at indent: the rest of that line, and the lines below it.
func (l layout) value(n *yaml.Node, parent yaml.Kind, indent int) (inline, below string) {
	switch {
	case isOmitted(n) && yamltree.IsNull(n):
		return "", ""
	case isNewLiteral(n):
		return " |", l.literal(n.Value, indent+l.mapIndent)
	case n.Kind == yaml.ScalarNode:
		return " " + scalar(n, false, false), ""
	case len(n.Content) == 0 || n.Line == 0 && n.Style&yaml.FlowStyle != 0:
		return " " + l.flow(n, "", false), ""
	case parent == yaml.SequenceNode:
		return l.afterDash(l.block(n, indent+l.itemIndent), indent)
	case n.Kind == yaml.SequenceNode:
		return "", l.block(n, indent+l.dashColumn-1)
	}
	return "", l.block(n, indent+l.mapIndent)
}

// afterDash moves the first of an item's lines up to its dash, if it has the room.
func (l layout) afterDash(lines string, indent int) (inline, below string) {
	if !strings.HasPrefix(lines, strings.Repeat(" ", indent+2)) {
		return "", lines
	}
	inline, below, _ = strings.Cut(lines[indent+1:], l.eol)
	return inline, below
}

// isNewLiteral reports whether n asks to be written after a |, and needs no more of a header than that.
func isNewLiteral(n *yaml.Node) bool {
	return n.Line == 0 && n.Style&yaml.LiteralStyle != 0 && strings.TrimSpace(n.Value)+"\n" == n.Value && len(n.Value) > 1 &&
		!strings.ContainsFunc(n.Value, func(r rune) bool { return r != '\n' && needsEscape(r) })
}

func (s *splicer) literal(text string, indent int) string {
	var lines strings.Builder
	for line := range strings.Lines(text) {
		if line != "\n" {
			lines.WriteString(strings.Repeat(" ", indent))
		}
		lines.WriteString(strings.TrimSuffix(line, "\n") + s.eol)
	}
	return lines.String()
}
