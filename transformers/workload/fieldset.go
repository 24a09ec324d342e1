package workload

import (
	"cmp"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A FieldSet names a field of a map, or of each map in a list. A field with no children counts whole.
type FieldSet struct {
	Key      string
	Children []FieldSet
}

func fieldSet(key string, children ...[]FieldSet) []FieldSet {
	return []FieldSet{{key, slices.Concat(children...)}}
}

func wholeFields(keys ...string) []FieldSet {
	fields := make([]FieldSet, len(keys))
	for i, key := range keys {
		fields[i].Key = key
	}
	return fields
}

// A selection is the JSON of some fields of a node. It leaves out a map or a list that has none of the fields.
type selection struct {
	text []byte
	err  error
}

// addFields adds to the map that is open.
func (s *selection) addFields(n *yaml.Node, fields []FieldSet) {
	for _, field := range fields {
		s.addField(field, yamltree.Get(n, field.Key))
	}
}

func (s *selection) addField(field FieldSet, value *yaml.Node) {
	if yamltree.IsNull(value) {
		return
	}
	start := s.startEntry()
	s.text = append(append(append(s.text, '"'), field.Key...), `":`...)
	s.addValue(value, field.Children, start)
}

// startEntry adds a comma if the open map or list needs it, and returns the length of the text without the entry.
func (s *selection) startEntry() int {
	start := len(s.text)
	if last := s.text[start-1]; last != '{' && last != '[' {
		s.text = append(s.text, ',')
	}
	return start
}

// addValue ends the entry that begins at start, or removes the entry if n has none of the fields.
func (s *selection) addValue(n *yaml.Node, fields []FieldSet, start int) {
	opened := len(s.text) + 1
	switch {
	case len(fields) == 0 || n.Kind == yaml.ScalarNode:
		text, err := yamltree.AppendJSON(s.text, n)
		s.text = text
		s.err = cmp.Or(s.err, err)
		return
	case yamltree.IsList(n):
		s.text = append(s.text, '[')
		for _, item := range n.Content {
			if !yamltree.IsNull(item) {
				s.addValue(item, fields, s.startEntry())
			}
		}
		s.text = append(s.text, ']')
	default:
		s.text = append(s.text, '{')
		s.addFields(n, fields)
		s.text = append(s.text, '}')
	}
	if isEmpty := len(s.text) == opened+1; isEmpty {
		s.text = s.text[:start]
	}
}
