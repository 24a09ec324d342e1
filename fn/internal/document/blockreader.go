package document

import (
	"bytes"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A blockReader reads the YAML that most manifests are written in: maps and lists in block style, with simple scalars on one
// line. It gives the same nodes as the full parser, several times as fast, and hands any other entry to that parser. Its
// methods return nil if the whole text needs that parser.
type blockReader struct {
	builder
	text   []byte
	unread Unread
	lines  []blockLine  // the lines that are yet to be read
	below  commentLines // after the last line
	depth  int

	known knownEntries // from an earlier text; may be nil
	noted knownEntries // of this text; nil if they are not wanted

	hasComment        bool
	hasUnclearComment bool // so the nodes may have other comments than the full parser gives them
}

// scratch is the memory that a blockReader needs only while it reads, and hands on to the next blockReader.
type scratch struct {
	lines    []blockLine
	children []*yaml.Node
}

var freeScratch = sync.Pool{New: func() any { return new(scratch) }}

// read returns nil for a text that needs the full parser.
func (r *blockReader) read(text []byte, firstLine int) (root *yaml.Node, hasAllComments bool) {
	r.text = text
	memory := freeScratch.Get().(*scratch)
	r.children = memory.children[:0]
	r.lines, r.below = blockLines(memory.lines[:0], text, firstLine)
	memory.lines = r.lines
	defer func() {
		memory.children = r.children
		freeScratch.Put(memory)
	}()
	if len(r.lines) == 0 {
		return nil, false
	}
	if root = r.collection(); len(r.lines) > 0 {
		return nil, false
	}
	// The parser takes a comment that ends in CRLF to be followed by an empty line.
	mayDiffer := r.hasUnclearComment || r.below.areUnclear() || r.hasComment && bytes.Contains(text, []byte("\r"))
	return root, !mayDiffer
}

// current returns the content of the next line.
func (r *blockReader) current() []byte {
	return r.text[r.lines[0].start:r.lines[0].end]
}

// nodeAt returns a node that starts where some text does, which reaches to the end of the next line.
func (r *blockReader) nodeAt(kind yaml.Kind, tag string, restOfLine int) *yaml.Node {
	line := &r.lines[0]
	n := r.node(kind, line.number)
	n.Tag = tag
	n.Column = line.end - restOfLine - line.lineStart + 1
	return n
}

func startsItem(line []byte) bool {
	return line[0] == '-' && (len(line) == 1 || line[1] == ' ')
}

// collection reads the map or the list that starts on the next line.
func (r *blockReader) collection() *yaml.Node {
	if r.depth >= yamltree.MaxDepth {
		return nil
	}
	r.depth++
	defer func() { r.depth-- }()

	indent := r.lines[0].indent
	isList := startsItem(r.current())
	n := r.nodeAt(yaml.MappingNode, yaml.NodeTagMap, len(r.current()))
	if isList {
		n.Kind = yaml.SequenceNode
		n.Tag = yaml.NodeTagSeq
	}
	first := len(r.children)
	for len(r.lines) > 0 && r.lines[0].indent == indent && startsItem(r.current()) == isList {
		var key, value *yaml.Node
		comment, line := r.takeHeadComment(), r.lines[0].number
		if isList {
			value = r.item()
			key = value
		} else {
			key, value = r.entry()
			r.children = append(r.children, key)
		}
		if value == nil {
			return nil
		}
		if comment != "" {
			key.HeadComment = comment
			r.hasUnclearComment = r.hasUnclearComment || key.Value == "" && (key.Kind != yaml.MappingNode || key.Style != 0 || key.Line != line)
		}
		r.children = append(r.children, value)
	}
	n.Content = r.takeChildren(first)
	return n
}

// takeHeadComment returns the comment right above the next line.
func (r *blockReader) takeHeadComment() string {
	above := r.lines[0].above
	if above.start == above.end {
		return ""
	}
	r.lines[0].above = commentLines{}
	r.hasComment = true
	r.hasUnclearComment = r.hasUnclearComment || above.areUnclear()
	return above.textIn(r.text)
}

// goesOn reports whether a later line belongs to the entry or the item that starts on the next line.
func (r *blockReader) goesOn(later int) bool {
	if later >= len(r.lines) {
		return false
	}
	line, indent := &r.lines[later], r.lines[0].indent
	if line.indent != indent {
		return line.indent > indent
	}
	// A list may have the indent of its key, and so may the bracket that closes a value of several lines.
	text := r.text[line.start:line.end]
	return !startsItem(r.current()) && (startsItem(text) || text[0] == '}' || text[0] == ']')
}

// extent counts the lines of the entry or the item that starts on the next line.
func (r *blockReader) extent() int {
	count := 1
	for r.goesOn(count) {
		count++
	}
	return count
}

func (r *blockReader) item() *yaml.Node {
	rest := bytes.TrimPrefix(r.current(), []byte("- "))
	if _, _, isEntry := cutKey(rest); isEntry {
		r.lines[0].indent += len("- ")
		r.lines[0].start += len("- ")
		return r.collection()
	}
	if !r.goesOn(1) && len(rest) > 0 {
		if value := r.lastOnLine(rest); value != nil {
			return value
		}
	}
	if list := r.parseInFull(); yamltree.IsList(list) && len(list.Content) == 1 {
		return list.Content[0]
	}
	return nil
}

func (r *blockReader) entry() (key, value *yaml.Node) {
	name, rest, isSimple := cutKey(r.current())
	if isSimple {
		key = r.plainScalar(name, len(r.current()))
		value = r.value(key.Value, rest)
	}
	if value != nil {
		return key, value
	}
	if len(r.lines) == 0 || key != nil && r.lines[0].number != key.Line { // a collection in it needs the full parser
		return nil, nil
	}
	if bytes.Contains(r.current(), []byte("<<")) && !isSimple { // a merge key depends on the other entries
		return nil, nil
	}
	if r.current()[0] == '?' { // the value of an explicit key is where the next entry starts
		return nil, nil
	}
	line := r.lines[0].number // a line with only a tag starts no entry
	if m := r.parseInFull(); yamltree.IsMap(m) && len(m.Content) == 2 && m.Content[0].Line == line {
		return m.Content[0], m.Content[1]
	}
	return nil, nil
}

// value reads what follows a key. rest is what is left of the key's line.
func (r *blockReader) value(key string, rest []byte) *yaml.Node {
	switch {
	case !r.goesOn(1):
		return r.lastOnLine(rest)
	case string(rest) == "|" || string(rest) == "|-":
		return r.literal(rest)
	case len(rest) > 0 || !startsCollection(r.text[r.lines[1].start:r.lines[1].end]):
		return nil
	case r.unread[key]:
		null := r.plainScalar(nil, 0)
		r.lines = r.lines[r.extent():]
		return null
	}
	if value := r.skipKnown(key); value != nil {
		return value
	}
	start, unread := r.lines[0].lineStart, r.unread
	r.lines = r.lines[1:]
	r.unread = unread.below(key)
	value := r.collection()
	r.unread = unread
	r.note(key, start, value)
	return value
}

func startsCollection(line []byte) bool {
	_, _, isEntry := cutKey(line)
	return isEntry || startsItem(line)
}

// lastOnLine reads the value that ends the next line, with its comment. If the value is not simple, the line stays unread.
func (r *blockReader) lastOnLine(rest []byte) *yaml.Node {
	value := r.simpleValue(rest, len(rest))
	if value == nil {
		text, comment := cutComment(rest)
		if value = r.simpleValue(text, len(rest)); value == nil || comment == "" || value.Value == "" {
			return nil
		}
		value.LineComment = comment
	}
	if len(rest) == 0 { // an omitted value is right after its colon
		value.Column -= len(r.current()) - len(bytes.TrimRight(r.current(), " "))
	}
	if next := r.commentsAfter(1); next.start < next.end && (len(rest) == 0 || value.Kind != yaml.ScalarNode) {
		r.hasUnclearComment = true
	}
	r.lines = r.lines[1:]
	return value
}

// simpleValue returns nil unless text is a simple scalar, an empty map, or a list of simple scalars in brackets.
func (r *blockReader) simpleValue(text []byte, restOfLine int) *yaml.Node {
	switch {
	case len(text) == 0:
		return r.plainScalar(text, restOfLine)
	case string(text) == "{}":
		n := r.nodeAt(yaml.MappingNode, yaml.NodeTagMap, restOfLine)
		n.Style = yaml.FlowStyle
		return n
	case text[0] == '[' && text[len(text)-1] == ']':
		return r.flowList(text[1:len(text)-1], restOfLine)
	}
	return r.scalar(text, restOfLine)
}

func (r *blockReader) flowList(inner []byte, restOfLine int) *yaml.Node {
	n := r.nodeAt(yaml.SequenceNode, yaml.NodeTagSeq, restOfLine)
	n.Style = yaml.FlowStyle
	if len(inner) == 0 {
		return n
	}
	restOfLine -= len("[")
	for spaced := range bytes.SplitSeq(inner, []byte(",")) {
		text := bytes.TrimLeft(spaced, " ")
		item := r.scalar(bytes.TrimRight(text, " "), restOfLine-(len(spaced)-len(text)))
		if item == nil || item.Style == 0 && strings.ContainsAny(item.Value, "[]{}:?") {
			return nil
		}
		n.Content = append(n.Content, item)
		restOfLine -= len(spaced) + len(",")
	}
	return n
}

// scalar returns nil unless text is a simple scalar, with or without quotes.
func (r *blockReader) scalar(text []byte, restOfLine int) *yaml.Node {
	if isSimplePlain(text) {
		return r.plainScalar(text, restOfLine)
	}
	if !isSimpleQuoted(text) {
		return nil
	}
	n := r.nodeAt(yaml.ScalarNode, yaml.NodeTagString, restOfLine)
	n.Style = yaml.DoubleQuotedStyle
	if text[0] == '\'' {
		n.Style = yaml.SingleQuotedStyle
	}
	n.Value = string(text[1 : len(text)-1])
	return n
}

func (r *blockReader) plainScalar(text []byte, restOfLine int) *yaml.Node {
	n := r.nodeAt(yaml.ScalarNode, yaml.NodeTagString, restOfLine)
	n.Value = string(text)
	if !isCertainlyText(text) {
		n.Tag = ""
		n.Tag = n.ShortTag()
	}
	return n
}

// commentsAfter returns the comments that follow so many of the next lines.
func (r *blockReader) commentsAfter(lines int) *commentLines {
	if lines < len(r.lines) {
		return &r.lines[lines].above
	}
	return &r.below
}

// parseInFull gives the entry or the item that starts on the next line to the full parser.
func (r *blockReader) parseInFull() *yaml.Node {
	first, extent := r.lines[0], r.extent()
	end := r.startOfLine(extent)
	if after := r.commentsAfter(extent); after.areHead {
		end = after.start
	} else {
		*after = commentLines{} // they may be lines of a scalar
	}
	r.lines = r.lines[extent:]
	text := append(bytes.Repeat([]byte(" "), first.indent), r.text[first.start:end]...)
	doc, err := parseFully(text, first.number)
	if err != nil || doc.Value == nil || doc.HasAnchors() || doc.Value.Style != 0 || doc.Value.Column != first.indent+1 {
		return nil
	}
	if signs := bytes.Count(text, []byte("#")); signs > 0 && signs != signsIn(doc.Value) {
		r.hasUnclearComment = true
	}
	return doc.Value
}

// signsIn counts the number signs in a tree's scalars, which start no comment.
func signsIn(n *yaml.Node) int {
	count := strings.Count(n.Value, "#")
	for _, child := range n.Content {
		count += signsIn(child)
	}
	return count
}
