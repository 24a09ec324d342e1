package document

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

const (
	space = " \t\r\n"
	// The parser breaks lines at these characters too.
	oddBreaks = "\u0085\u2028\u2029"
)

// A source finds the nodes of a document in its text. The parser says only where a node starts.
// Offsets past the end count as the end, so a layout that is misread here gives a wrong edit, which is caught, and no panic.
type source struct {
	text      []byte // always ends with a line break
	lines     []int  // where each starts
	firstLine int
	isJSON    bool
}

func newSource(text []byte, firstLine int, isJSON bool) source {
	s := source{text: text, lines: make([]int, 1, bytes.Count(text, []byte("\n"))+1), firstLine: firstLine, isJSON: isJSON}
	for at, c := range text {
		switch {
		case c >= ' ' && c < utf8.RuneSelf: // by far the most
		case c == '\n', c == '\r' && !isJSON && s.char(at+1) != '\n':
			s.lines = append(s.lines, at+1)
		case c >= utf8.RuneSelf && !isJSON:
			if r, size := utf8.DecodeRune(text[at:]); size > 1 && strings.ContainsRune(oddBreaks, r) {
				s.lines = append(s.lines, at+size)
			}
		}
	}
	return s
}

func (s source) char(at int) byte {
	if at < 0 || at >= len(s.text) {
		return 0
	}
	return s.text[at]
}

func (s source) slice(from, to int) []byte {
	to = min(to, len(s.text))
	return s.text[min(from, to):to]
}

func (s source) lineOf(at int) int {
	next, _ := slices.BinarySearch(s.lines, at+1)
	return max(next-1, 0)
}

func (s source) lineStart(at int) int {
	return s.lines[s.lineOf(at)]
}

// nextLine returns the start of the line after the line that holds the offset at.
func (s source) nextLine(at int) int {
	return s.lines[min(s.lineOf(at)+1, len(s.lines)-1)]
}

func (s source) column(at int) int {
	return at - s.lineStart(at)
}

// indentation returns the white space that starts the line which holds at.
func (s source) indentation(at int) string {
	line := s.slice(s.lineStart(at), s.nextLine(at))
	return string(line[:len(line)-len(bytes.TrimLeft(line, " \t"))])
}

func (s source) startsLine(at int) bool {
	return len(s.indentation(at)) == s.column(at)
}

// skipSpace moves past white space, and skipGap past comments as well.
func (s source) skipSpace(at int) int {
	return len(s.text) - len(bytes.TrimLeft(s.slice(at, len(s.text)), space+oddBreaks))
}

func (s source) skipGap(at int) int {
	for at = s.skipSpace(at); s.char(at) == '#'; {
		at = s.skipSpace(s.nextLine(at))
	}
	return at
}

// start returns where n starts, with its anchor and tag.
func (s source) start(n *yaml.Node) int {
	at := s.lines[min(n.Line-s.firstLine, len(s.lines)-1)]
	if s.isJSON {
		return at + n.Column - 1
	}
	for range n.Column - 1 {
		_, size := utf8.DecodeRune(s.text[at:])
		at += size
	}
	return at
}

// afterProperties returns the offset after n's anchor and tag, or its start if it has neither.
func (s source) afterProperties(n *yaml.Node) int {
	at := s.start(n)
	anchored := n.Anchor != ""
	tagged := n.Style&yaml.TaggedStyle != 0 || s.char(at) == '!'
	for {
		switch next := s.skipGap(at); {
		case anchored && s.char(next) == '&':
			at = next + 1 + len(n.Anchor)
			anchored = false
		case tagged && s.char(next) == '!':
			at = next + max(bytes.IndexAny(s.text[next:], space), 1)
			tagged = false
		default:
			return at
		}
	}
}

// body returns where n starts, without its anchor and tag.
func (s source) body(n *yaml.Node) int {
	return s.skipGap(s.afterProperties(n))
}

func isBlockScalar(n *yaml.Node) bool {
	return n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0
}

// isOmitted reports whether n is a null that was not written at all.
func isOmitted(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.Value == "" && n.Style == 0 && n.Anchor == ""
}

// hasBrackets tells a flow collection from a block collection, and from the bare pair in [key: value].
func (s source) hasBrackets(n *yaml.Node) bool {
	return n.Style&yaml.FlowStyle != 0 && (len(n.Content) == 0 || s.body(n) < s.start(n.Content[0]))
}

// end returns the offset after n's last character.
func (s source) end(n *yaml.Node) int {
	switch {
	case n.Kind == yaml.AliasNode:
		return s.start(n) + 1 + len(n.Value)
	case n.Kind == yaml.ScalarNode:
		return s.scalarEnd(n)
	case len(n.Content) == 0:
		return s.skipGap(s.body(n)+1) + 1
	}
	at := s.entryEnd(n, entries(n)-1)
	if !s.hasBrackets(n) {
		return at
	}
	if at = s.skipGap(at); s.char(at) == ',' {
		at = s.skipGap(at + 1)
	}
	return at + 1
}

func (s source) scalarEnd(n *yaml.Node) int {
	switch {
	case n.Style&yaml.DoubleQuotedStyle != 0:
		return s.quotedEnd(s.body(n))
	case n.Style&yaml.SingleQuotedStyle != 0:
		at := s.body(n) + 1
		for ; at < len(s.text) && (s.char(at) != '\'' || s.char(at+1) == '\''); at++ {
			if s.char(at) == '\'' {
				at++
			}
		}
		return at + 1
	case isBlockScalar(n):
		return s.blockScalarEnd(n)
	case n.Value == "":
		return s.afterProperties(n)
	}
	return s.wordsEnd(s.body(n), n.Value)
}

// quotedEnd returns the offset after the double-quoted string that starts at start.
func (s source) quotedEnd(start int) int {
	at := start + 1
	for ; at < len(s.text) && s.text[at] != '"'; at++ {
		if s.text[at] == '\\' {
			at++
		}
	}
	return min(at+1, len(s.text))
}

// wordsEnd follows value through the text, which holds it with other white space.
func (s source) wordsEnd(at int, value string) int {
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(space+oddBreaks, r) }) {
		at = s.skipSpace(at) + len(word)
	}
	return at
}

// blockScalarEnd returns the end of the last line that counts, which may be blank.
func (s source) blockScalarEnd(n *yaml.Node) int {
	words := strings.TrimRight(n.Value, space+oddBreaks)
	last := s.body(n)
	blanks := strings.Count(n.Value[len(words):], "\n")
	if words != "" {
		last = s.wordsEnd(s.nextLine(last), words) - 1
		blanks--
	}
	end := s.lines[min(s.lineOf(last)+1+max(blanks, 0), len(s.lines)-1)]
	return len(bytes.TrimRight(s.text[:end-1], "\r"))
}

// An entry is a key with its value, or an item.
func entries(n *yaml.Node) int {
	return len(n.Content) / width(n)
}

func width(n *yaml.Node) int {
	if n.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}

func valueOf(n *yaml.Node, entry int) *yaml.Node {
	return n.Content[(entry+1)*width(n)-1]
}

// entryStart returns where an entry of n starts, with its dash or question mark.
func (s source) entryStart(n *yaml.Node, entry int) int {
	at := s.start(n.Content[entry*width(n)])
	switch {
	case n.Kind == yaml.MappingNode:
		if before := bytes.TrimRight(s.text[:at], " "); bytes.HasSuffix(before, []byte("?")) {
			return len(before) - 1
		}
		return at
	case n.Style&yaml.FlowStyle != 0:
		return at
	case entry == 0:
		return s.body(n)
	}
	return s.skipGap(s.entryEnd(n, entry-1))
}

// valueStart returns the offset after the entry's colon or dash, or where they would be.
func (s source) valueStart(n *yaml.Node, entry int) int {
	if n.Kind == yaml.SequenceNode {
		if n.Style&yaml.FlowStyle != 0 {
			return s.entryStart(n, entry)
		}
		return s.entryStart(n, entry) + 1
	}
	at := s.end(n.Content[2*entry])
	if colon := s.skipGap(at); s.char(colon) == ':' {
		return colon + 1
	}
	return at
}

func (s source) entryEnd(n *yaml.Node, entry int) int {
	if value := valueOf(n, entry); !isOmitted(value) || n.Kind == yaml.SequenceNode {
		return s.end(value)
	}
	return s.valueStart(n, entry)
}

// lastValue returns the node that n ends with.
func lastValue(n *yaml.Node) *yaml.Node {
	for len(n.Content) > 0 {
		n = n.Content[len(n.Content)-1]
	}
	return n
}
