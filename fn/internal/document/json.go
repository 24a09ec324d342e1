package document

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// LooksLikeJSON reports whether text starts as a JSON object or array does.
func LooksLikeJSON(text []byte) bool {
	text = bytes.TrimLeft(text, space)
	return len(text) > 0 && (text[0] == '{' || text[0] == '[')
}

// Lenient makes a decoder of JSON take all that Kubernetes takes.
func Lenient() jsontext.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// A jsonParser makes the nodes that the YAML parser would, which itself refuses some valid JSON: \/ and surrogate
// pairs. Its columns count bytes.
type jsonParser struct {
	*jsontext.Decoder
	builder
	text      []byte
	unread    Unread
	line      int
	lineStart int
}

// parseJSON returns nil, and no error, if more than white space follows the value.
func parseJSON(text []byte, firstLine int, unread Unread) (*yaml.Node, error) {
	p := jsonParser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(text), Lenient()), text: text, unread: unread, line: firstLine}
	root, err := p.value(false)
	if err != nil || len(bytes.TrimLeft(text[p.InputOffset():], space)) > 0 {
		return nil, err
	}
	return root, nil
}

// nextStart returns where the next token starts, and counts the lines up to it. The decoder says only where the last
// token ended.
func (p *jsonParser) nextStart() int {
	start := int(p.InputOffset())
	for ; start < len(p.text) && (p.text[start] <= ' ' || p.text[start] == ',' || p.text[start] == ':'); start++ {
		if p.text[start] == '\n' {
			p.line++
			p.lineStart = start + 1
		}
	}
	return start
}

// value returns nil at a closing bracket. If isUnread, it gives null for a collection.
func (p *jsonParser) value(isUnread bool) (*yaml.Node, error) {
	start := p.nextStart()
	if isUnread && LooksLikeJSON(p.text[start:]) {
		return p.skip()
	}
	token, err := p.ReadToken()
	if err != nil || token.Kind() == '}' || token.Kind() == ']' {
		return nil, err
	}
	n := p.node(yaml.ScalarNode, p.line)
	n.Column = start - p.lineStart + 1
	switch token.Kind() {
	case '{':
		return p.collection(n, yaml.MappingNode)
	case '[':
		return p.collection(n, yaml.SequenceNode)
	case '"':
		n.Value = token.String()
		n.Tag = yaml.NodeTagString
		n.Style = yaml.DoubleQuotedStyle
	default:
		n.Value = token.String()
		n.Tag = n.ShortTag()
	}
	return n, nil
}

// skip passes over a collection, and returns null in its place.
func (p *jsonParser) skip() (*yaml.Node, error) {
	n := p.node(yaml.ScalarNode, p.line)
	n.Tag = yaml.NodeTagNull
	skipped, err := p.ReadValue()
	if err != nil {
		return nil, err
	}
	p.line += bytes.Count(skipped, []byte("\n"))
	return n, nil
}

// collection reads on from n's opening bracket.
func (p *jsonParser) collection(n *yaml.Node, kind yaml.Kind) (*yaml.Node, error) {
	if p.StackDepth() > yamltree.MaxDepth+1 {
		return nil, yamltree.Errorf(n, "%w", yamltree.ErrTooDeep)
	}
	n.Kind = kind
	n.Style = yaml.FlowStyle
	first := len(p.children)
	isUnread, unread := false, p.unread
	for {
		child, err := p.value(isUnread)
		if err != nil {
			return nil, err
		}
		if child == nil {
			n.Content = p.takeChildren(first)
			return n, nil
		}
		isKey := kind == yaml.MappingNode && (len(p.children)-first)%2 == 0
		isUnread = isKey && unread[child.Value]
		p.unread = unread
		if isKey {
			p.unread = unread.below(child.Value)
		}
		p.children = append(p.children, child)
	}
}
