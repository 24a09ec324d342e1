package yamltree

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A TypeError is a node of another type than its field's. It never quotes the node, which may be part of a Secret.
type TypeError struct {
	Node  *yaml.Node
	Field string
	Want  string
}

func (e *TypeError) Error() string {
	have := map[yaml.Kind]string{yaml.MappingNode: "a map", yaml.SequenceNode: "a list"}[e.Node.Kind]
	if have == "" {
		have = map[string]string{yaml.NodeTagBool: "a boolean", yaml.NodeTagInt: "a number", yaml.NodeTagFloat: "a number"}[e.Node.Tag]
	}
	switch {
	case have == "":
		have = "a string"
	case e.Want == "a string" && e.Node.Kind == yaml.ScalarNode:
		have += "; put it in quotes"
	}
	return fmt.Sprintf("line %d: %s: want %s, found %s", e.Node.Line, e.Field, e.Want, have)
}

// Decode reads n into a Kubernetes type as the API server would, by way of JSON. It fails on duplicate keys that differ.
func Decode[T any](n *yaml.Node) (value T, err error) {
	if IsNull(n) {
		return value, nil
	}
	w := jsonWriter{notesOffsets: true}
	if err := w.write(n); err != nil {
		return value, err
	}
	err = strictjson.UnmarshalCaseSensitivePreserveInts(w.text, &value)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		after, _ := slices.BinarySearch(w.offsets, int(wrong.Offset))
		want := map[reflect.Kind]string{
			reflect.Map: "a map", reflect.Struct: "a map", reflect.Slice: "a list", reflect.String: "a string",
			reflect.Int32: "a whole number", reflect.Int64: "a whole number", reflect.Bool: "a boolean",
		}[wrong.Type.Kind()]
		return value, &TypeError{w.nodes[max(after-1, 0)], wrong.Field, want}
	}
	return value, err
}

// Encode returns new nodes for a value, by way of JSON.
func Encode[T any](value T) (*yaml.Node, error) {
	text, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return FromJSON(text)
}

// FromJSON returns new nodes for a JSON text, with its keys in order.
func FromJSON(text []byte) (*yaml.Node, error) {
	return nextValue(jsontext.NewDecoder(bytes.NewBuffer(text), jsontext.AllowDuplicateNames(true)))
}

// nextValue returns nil at a closing bracket.
func nextValue(decoder *jsontext.Decoder) (*yaml.Node, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	n := &yaml.Node{}
	switch token.Kind() {
	case '}', ']':
		return nil, nil
	case '"':
		return String(token.String()), nil
	case '{':
		n.Kind, n.Tag = yaml.MappingNode, yaml.NodeTagMap
	case '[':
		n.Kind, n.Tag = yaml.SequenceNode, yaml.NodeTagSeq
	default:
		n.Kind = yaml.ScalarNode
		n.Value = token.String()
		n.Tag = n.ShortTag()
		return n, nil
	}
	for {
		child, err := nextValue(decoder)
		if err != nil || child == nil {
			return n, err
		}
		n.Content = append(n.Content, child)
	}
}

// FromYAML returns new nodes for a YAML text.
func FromYAML(text []byte) (*yaml.Node, error) {
	var document yaml.Node
	if err := yaml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	if len(document.Content) == 0 {
		return nil, io.ErrUnexpectedEOF
	}
	return Fresh(document.Content[0]), nil
}

// Fresh returns a copy of n that is new throughout: with no positions, styles or comments.
func Fresh(n *yaml.Node) *yaml.Node {
	fresh := &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value}
	for _, child := range n.Content {
		fresh.Content = append(fresh.Content, Fresh(child))
	}
	return fresh
}

// Unambiguous puts quotes around the new strings in n that Kubernetes would take for something else, such as yes. kyaml's
// encoder leaves them bare.
func Unambiguous(n *yaml.Node) *yaml.Node {
	if n.Line == 0 && n.Style == 0 && n.Tag == yaml.NodeTagString && yaml.IsValueNonString(n.Value) {
		n.Style = yaml.DoubleQuotedStyle
	}
	for _, child := range n.Content {
		Unambiguous(child)
	}
	return n
}

// JSON returns n as compact JSON, with its keys in order. It fails on duplicate keys that differ.
func JSON(n *yaml.Node) ([]byte, error) {
	return AppendJSON(nil, n)
}

// AppendJSON appends the JSON of n to a text.
func AppendJSON(text []byte, n *yaml.Node) ([]byte, error) {
	w := jsonWriter{text: text}
	err := w.write(n)
	return w.text, err
}

// A jsonWriter can note where each value starts, so that an offset in an error leads back to a line.
type jsonWriter struct {
	text         []byte
	offsets      []int
	nodes        []*yaml.Node
	notesOffsets bool
}

func (w *jsonWriter) write(n *yaml.Node) error {
	if w.notesOffsets {
		w.offsets = append(w.offsets, len(w.text))
		w.nodes = append(w.nodes, n)
	}
	if n.Kind == yaml.ScalarNode {
		w.text = appendScalar(w.text, n)
		return nil
	}
	if IsMap(n) {
		return w.writeMap(n)
	}
	w.text = append(w.text, '[')
	for i, item := range n.Content {
		if i > 0 {
			w.text = append(w.text, ',')
		}
		if err := w.write(item); err != nil {
			return err
		}
	}
	w.text = append(w.text, ']')
	return nil
}

func (w *jsonWriter) writeMap(n *yaml.Node) error {
	w.text = append(w.text, '{')
	seen := map[string][]*yaml.Node{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], pair[1]
		switch first, repeated := seen[key.Value]; {
		case key.Kind != yaml.ScalarNode:
			return &TypeError{key, "key", "a string"}
		case repeated && Equal(first[1], value):
			continue
		case repeated:
			return duplicate(first[0], key)
		case len(seen) > 0:
			w.text = append(w.text, ',')
		}
		seen[key.Value] = pair
		w.text = append(appendQuoted(w.text, key.Value), ':')
		if err := w.write(value); err != nil {
			return err
		}
	}
	w.text = append(w.text, '}')
	return nil
}

// Canonical returns the text of a scalar, with a number in its usual notation.
func Canonical(n *yaml.Node) string {
	if n.Tag == yaml.NodeTagInt || n.Tag == yaml.NodeTagFloat {
		return string(appendScalar(nil, n))
	}
	return Text(n)
}

func appendScalar(text []byte, n *yaml.Node) []byte {
	switch n.Tag {
	case yaml.NodeTagNull:
		return append(text, "null"...)
	case yaml.NodeTagBool:
		return strconv.AppendBool(text, strings.EqualFold(n.Value, "true"))
	case yaml.NodeTagInt:
		if whole, err := wholeNumber(n); err == nil {
			return strconv.AppendInt(text, whole, 10)
		}
	case yaml.NodeTagFloat:
		var real float64
		if n.Decode(&real) == nil {
			if number, err := json.Marshal(real); err == nil {
				return append(text, number...)
			}
		}
	}
	return appendQuoted(text, n.Value)
}

// wholeNumber leaves only unusual notations to the YAML decoder, which is slow to start.
func wholeNumber(n *yaml.Node) (int64, error) {
	if usual, err := strconv.ParseInt(n.Value, 0, 64); err == nil {
		return usual, nil
	}
	var whole int64
	err := n.Decode(&whole)
	return whole, err
}

func appendQuoted(text []byte, value string) []byte {
	for _, b := range []byte(value) {
		if b < ' ' || b > '~' || b == '"' || b == '\\' || b == '<' || b == '>' || b == '&' {
			quoted, _ := json.Marshal(value) // a string cannot fail
			return append(text, quoted...)
		}
	}
	return append(append(append(text, '"'), value...), '"')
}
