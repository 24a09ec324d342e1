// Package yamltree reads YAML nodes, and derives changed trees that share all untouched nodes with their source.
//
// Once it is resolved, a tree holds no aliases or merge keys. It is never modified.
// A changed copy of a node keeps the node's position,
// and a new node has none: that is how an editor later tells the two apart.
package yamltree

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Errorf returns an error that names n's line.
func Errorf(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d: %w", n.Line, fmt.Errorf(format, args...))
}

// IsNull reports whether n is missing or null.
func IsNull(n *yaml.Node) bool {
	return n == nil || n.Kind == yaml.ScalarNode && n.Tag == yaml.NodeTagNull
}

// IsMap reports whether n is there, and a mapping.
func IsMap(n *yaml.Node) bool {
	return n != nil && n.Kind == yaml.MappingNode
}

// IsList reports whether n is there, and a sequence.
func IsList(n *yaml.Node) bool {
	return n != nil && n.Kind == yaml.SequenceNode
}

// Entries yields the keys and values of a mapping, and nothing for any other node.
func Entries(n *yaml.Node) iter.Seq2[string, *yaml.Node] {
	return func(yield func(string, *yaml.Node) bool) {
		for i := 0; IsMap(n) && i < len(n.Content) && yield(n.Content[i].Value, n.Content[i+1]); {
			i += 2
		}
	}
}

// Keys returns the keys of a mapping, in order.
func Keys(n *yaml.Node) []string {
	var keys []string
	for key := range Entries(n) {
		keys = append(keys, key)
	}
	return keys
}

// Items returns the items of a sequence, and nothing for any other node.
func Items(n *yaml.Node) []*yaml.Node {
	if !IsList(n) {
		return nil
	}
	return n.Content
}

// Get follows keys from n, and returns nil if they lead nowhere. Like Kubernetes, it reads the last of duplicate keys.
func Get(n *yaml.Node, keys ...string) *yaml.Node {
	for _, key := range keys {
		i := index(n, key)
		if i < 0 {
			return nil
		}
		n = n.Content[i+1]
	}
	return n
}

func index(n *yaml.Node, key string) int {
	if IsMap(n) {
		for i := len(n.Content) - 2; i >= 0; i -= 2 {
			if n.Content[i].Value == key {
				return i
			}
		}
	}
	return -1
}

// Only is like Get for one key, but fails if the key is there twice with different values.
func Only(n *yaml.Node, key string) (*yaml.Node, error) {
	last := index(n, key)
	for i := 0; i < last; i += 2 {
		if n.Content[i].Value == key && !Equal(n.Content[i+1], n.Content[last+1]) {
			return nil, duplicate(n.Content[i], n.Content[last])
		}
	}
	return Get(n, key), nil
}

// KeyNode returns the node of a mapping's key itself, which holds its position and its comments, or nil.
func KeyNode(n *yaml.Node, key string) *yaml.Node {
	if i := index(n, key); i >= 0 {
		return n.Content[i]
	}
	return nil
}

func duplicate(first, second *yaml.Node) error {
	return Errorf(second, "duplicate key %q, first given on line %d; keep one of them", second.Value, first.Line)
}

// Text returns the scalar that keys lead to, or "".
func Text(n *yaml.Node, keys ...string) string {
	if n = Get(n, keys...); IsNull(n) {
		return ""
	}
	return n.Value
}

// IsTrue reports whether keys lead to true, in any spelling that Kubernetes takes.
func IsTrue(n *yaml.Node, keys ...string) bool {
	return slices.Contains([]string{"true", "yes", "y", "on"}, strings.ToLower(Text(n, keys...)))
}

// IsHollow reports whether n holds nothing but empty maps and lists, if it is there at all.
func IsHollow(n *yaml.Node) bool {
	for _, value := range Entries(n) {
		if IsNull(value) || !IsHollow(value) {
			return false
		}
	}
	return IsNull(n) || IsMap(n) || IsList(n) && len(n.Content) == 0
}

// Texts returns the scalars of a mapping.
func Texts(n *yaml.Node) map[string]string {
	if !IsMap(n) {
		return nil
	}
	texts := make(map[string]string, len(n.Content)/2)
	for key, value := range Entries(n) {
		texts[key] = Text(value)
	}
	return texts
}

// Strings returns the scalars of a sequence.
func Strings(n *yaml.Node) []string {
	var texts []string
	for _, item := range Items(n) {
		texts = append(texts, Text(item))
	}
	return texts
}

// String returns a new scalar.
func String(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagString, Value: text}
}

// Null returns a new null, written as text.
func Null(text string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagNull, Value: text}
}

// Map returns a new, empty mapping.
func Map() *yaml.Node {
	return &yaml.Node{Kind: yaml.MappingNode}
}

// WithItems returns the sequence n with other items. Any other n is replaced by a new sequence.
func WithItems(n *yaml.Node, items []*yaml.Node) *yaml.Node {
	changed := yaml.Node{Kind: yaml.SequenceNode}
	if IsList(n) {
		changed = *n
	}
	changed.Content = items
	return &changed
}

// With returns the mapping n with key set to value, or without key if value is nil. Any other n counts as empty.
// A new key keeps a sorted mapping sorted, as tools write them, and else goes last.
func With(n *yaml.Node, key string, value *yaml.Node) *yaml.Node {
	next := ""
	if keys := Keys(n); len(keys) > 2 && slices.IsSorted(keys) {
		if at, _ := slices.BinarySearch(keys, key); at < len(keys) {
			next = keys[at]
		}
	}
	return WithBefore(n, String(key), value, next)
}

// WithBefore is like With, but a new key goes before next, or last if there is no such key. A key that is there twice
// gets the value twice.
func WithBefore(n, key, value *yaml.Node, next string) *yaml.Node {
	if Get(n, key.Value) == value {
		return n
	}
	if !IsMap(n) {
		n = Map()
	}
	changed := clone(n)
	if index(n, key.Value) < 0 {
		at := index(n, next)
		if at < 0 {
			at = len(n.Content)
		}
		changed.Content = slices.Insert(changed.Content, at, key, value)
		return changed
	}
	changed.Content = changed.Content[:0]
	for pair := range slices.Chunk(n.Content, 2) {
		if pair[0].Value != key.Value {
			changed.Content = append(changed.Content, pair...)
		} else if value != nil {
			changed.Content = append(changed.Content, pair[0], value)
		}
	}
	return changed
}

func clone(n *yaml.Node) *yaml.Node {
	copied := *n
	copied.Content = slices.Clone(n.Content)
	return &copied
}
