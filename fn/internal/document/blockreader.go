package document

import (
	"bytes"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A blockReader reads the YAML that kubectl prints: maps and lists in block style, with simple scalars on one line.
// It hands any other entry to the full parser. Its methods return nil if the whole text needs that parser.
type blockReader struct {
	builder
	text   []byte
	unread Unread
	lines  []blockLine // the lines that are yet to be read
	depth  int
}

// A blockLine is a line that is neither blank nor a comment.
type blockLine struct {
	number     int
	indent     int
	start, end int // in the text, without the indent and the line break
}

func readBlockStyle(text []byte, firstLine int, unread Unread) *yaml.Node {
	r := blockReader{text: text, unread: unread, lines: blockLines(text, firstLine)}
	if len(r.lines) == 0 {
		return nil
	}
	root := r.collection()
	if len(r.lines) > 0 {
		return nil
	}
	return root
}

// blockLines returns none if a comment could hide a line break from it.
func blockLines(text []byte, firstLine int) []blockLine {
	lines := make([]blockLine, 0, bytes.Count(text, []byte("\n"))+1)
	for at, number := 0, firstLine; at < len(text); number++ {
		whole, _, _ := bytes.Cut(text[at:], []byte("\n"))
		line := bytes.TrimSuffix(whole, []byte("\r"))
		content := bytes.TrimLeft(line, " ")
		indent := len(line) - len(content)
		switch {
		case len(content) == 0:
		case content[0] != '#':
			lines = append(lines, blockLine{number: number, indent: indent, start: at + indent, end: at + len(line)})
		case !isPrintableASCII(content):
			return nil
		}
		at += len(whole) + 1
	}
	return lines
}

// current returns the content of the next line.
func (r *blockReader) current() []byte {
	return r.text[r.lines[0].start:r.lines[0].end]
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
	n := r.node(yaml.MappingNode, r.lines[0].number)
	if isList {
		n.Kind = yaml.SequenceNode
	}
	first := len(r.children)
	for len(r.lines) > 0 && r.lines[0].indent == indent && startsItem(r.current()) == isList {
		var key, value *yaml.Node
		if isList {
			value = r.item()
		} else {
			key, value = r.entry()
			r.children = append(r.children, key)
		}
		if value == nil {
			return nil
		}
		r.children = append(r.children, value)
	}
	n.Content = r.takeChildren(first)
	return n
}

// extent counts the lines of the entry or the item that starts on the next line.
func (r *blockReader) extent() int {
	indent := r.lines[0].indent
	isEntry := !startsItem(r.current())
	for i, line := range r.lines[1:] {
		// A list may have the indent of its key.
		if line.indent < indent || line.indent == indent && (!isEntry || !startsItem(r.text[line.start:line.end])) {
			return i + 1
		}
	}
	return len(r.lines)
}

func (r *blockReader) item() *yaml.Node {
	rest := bytes.TrimPrefix(r.current(), []byte("- "))
	if _, _, isEntry := cutKey(rest); isEntry {
		r.lines[0].indent += len("- ")
		r.lines[0].start += len("- ")
		return r.collection()
	}
	if r.extent() == 1 {
		if value := r.scalar(rest, r.lines[0].number); value != nil {
			r.lines = r.lines[1:]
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
	line := r.lines[0].number
	extent := r.extent()
	switch {
	case !isSimple:
	case extent == 1:
		if value = r.scalar(rest, line); value != nil {
			r.lines = r.lines[1:]
			return r.plainScalar(name, line), value
		}
	case len(rest) == 0 && startsCollection(r.text[r.lines[1].start:r.lines[1].end]):
		if r.unread[string(name)] {
			r.lines = r.lines[extent:]
			return r.plainScalar(name, line), r.plainScalar(nil, line)
		}
		r.lines = r.lines[1:]
		unread := r.unread
		r.unread = unread.below(string(name))
		value = r.collection()
		r.unread = unread
		return r.plainScalar(name, line), value
	}
	if bytes.Contains(r.current(), []byte("<<")) && !isSimple { // a merge key depends on the other entries
		return nil, nil
	}
	if m := r.parseInFull(); yamltree.IsMap(m) && len(m.Content) == 2 {
		return m.Content[0], m.Content[1]
	}
	return nil, nil
}

func startsCollection(line []byte) bool {
	_, _, isEntry := cutKey(line)
	return isEntry || startsItem(line)
}

// parseInFull gives the entry or the item that starts on the next line to the full parser.
func (r *blockReader) parseInFull() *yaml.Node {
	first := r.lines[0]
	r.lines = r.lines[r.extent():]
	end := len(r.text)
	if len(r.lines) > 0 {
		end = r.lines[0].start - r.lines[0].indent
	}
	text := append(bytes.Repeat([]byte(" "), first.indent), r.text[first.start:end]...)
	doc, err := Parse(text, first.number)
	if err != nil || doc.Value == nil || doc.HasAnchors() || doc.Value.Style != 0 || doc.Value.Column != first.indent+1 {
		return nil
	}
	return doc.Value
}

// maxKey is well below the length up to which YAML takes a key without a question mark.
const maxKey = 512

// cutKey cuts `key: rest`, if the key is a simple scalar.
func cutKey(line []byte) (key, rest []byte, found bool) {
	key, rest, found = bytes.Cut(line, []byte(": "))
	if !found {
		key, found = bytes.CutSuffix(line, []byte(":"))
	}
	return key, rest, found && len(key) < maxKey && isSimplePlain(key)
}

// scalar returns nil unless text is a simple scalar, with or without quotes, or an empty collection.
func (r *blockReader) scalar(text []byte, line int) *yaml.Node {
	switch {
	case len(text) == 0 || isSimplePlain(text):
		return r.plainScalar(text, line)
	case string(text) == "{}":
		return r.node(yaml.MappingNode, line)
	case string(text) == "[]":
		return r.node(yaml.SequenceNode, line)
	case !isSimpleQuoted(text):
		return nil
	}
	n := r.node(yaml.ScalarNode, line)
	n.Tag = yaml.NodeTagString
	n.Style = yaml.DoubleQuotedStyle
	n.Value = string(text[1 : len(text)-1])
	return n
}

func (r *blockReader) plainScalar(text []byte, line int) *yaml.Node {
	n := r.node(yaml.ScalarNode, line)
	n.Value = string(text)
	if len(text) > len("false") && isLetter(text[0]) { // it is no number, boolean or null
		n.Tag = yaml.NodeTagString
	} else {
		n.Tag = n.ShortTag()
	}
	return n
}

// isSimplePlain reports whether text, written without quotes, stands for just those characters.
func isSimplePlain(text []byte) bool {
	isFlag := len(text) > 2 && text[0] == '-' && text[1] == '-' && isLetter(text[2])
	if len(text) == 0 || !isFlag && !isLetter(text[0]) && strings.IndexByte("0123456789/_", text[0]) < 0 {
		return false
	}
	for i, c := range text {
		isLast := i == len(text)-1
		switch {
		case c < ' ' || c > '~':
			return false
		case c == ':' && (isLast || text[i+1] == ' '):
			return false
		case c == ' ' && (isLast || text[i+1] == '#'):
			return false
		}
	}
	return true
}

// isSimpleQuoted reports whether text is in quotes, and has no escapes.
func isSimpleQuoted(text []byte) bool {
	if len(text) < 2 || text[0] != '"' && text[0] != '\'' || text[len(text)-1] != text[0] {
		return false
	}
	inner := text[1 : len(text)-1]
	return isPrintableASCII(inner) && bytes.IndexByte(inner, text[0]) < 0 && bytes.IndexByte(inner, '\\') < 0
}

func isLetter(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
}

func isPrintableASCII(text []byte) bool {
	return !bytes.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' })
}
