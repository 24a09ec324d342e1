package document

import (
	"bytes"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"sigs.k8s.io/kustomize/kyaml/yaml"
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
	text            []byte
	line, lineStart int
}

// parseJSON returns nil, and no error, if more than white space follows the value.
func parseJSON(text []byte) (*yaml.Node, error) {
	p := jsonParser{Decoder: jsontext.NewDecoder(bytes.NewBuffer(text), Lenient()), text: text, line: 1}
	root, err := p.value()
	if err != nil || len(bytes.TrimLeft(text[p.InputOffset():], space)) > 0 {
		return nil, err
	}
	return root, nil
}

// token returns the next one, and where it starts. The decoder says only where the one before it ended.
func (p *jsonParser) token() (token jsontext.Token, start int, err error) {
	start = int(p.InputOffset())
	if token, err = p.ReadToken(); err != nil {
		return token, start, err
	}
	for ; p.text[start] <= ' ' || p.text[start] == ',' || p.text[start] == ':'; start++ {
		if p.text[start] == '\n' {
			p.line = p.line + 1
			p.lineStart = start + 1
		}
	}
	return token, start, nil
}

// value returns nil at a closing bracket.
func (p *jsonParser) value() (*yaml.Node, error) {
	token, start, err := p.token()
	if err != nil || token.Kind() == '}' || token.Kind() == ']' {
		return nil, err
	}
	n := &yaml.Node{Kind: yaml.ScalarNode, Line: p.line, Column: start - p.lineStart + 1}
	switch token.Kind() {
	case '{':
		n.Kind = yaml.MappingNode
		n.Style = yaml.FlowStyle
	case '[':
		n.Kind = yaml.SequenceNode
		n.Style = yaml.FlowStyle
	case '"':
		n.Tag = yaml.NodeTagString
		n.Style = yaml.DoubleQuotedStyle
		n.Value = token.String()
		return n, nil
	default:
		n.Value = token.String()
		n.Tag = n.ShortTag()
		return n, nil
	}
	for {
		child, err := p.value()
		if child == nil {
			return n, err
		}
		n.Content = append(n.Content, child)
	}
}
