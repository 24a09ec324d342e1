package values

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A template is a string in a value that the chart passes through tpl, such as "{{ .Release.Name }}".
type template struct {
	name           string // of the map's key that holds it, or that holds its list
	text, rendered string
}

type templates []template

func isTemplate(n *yaml.Node) bool {
	return strings.Contains(yamltree.Text(n), "{{")
}

// templatesIn pairs each template in a value with the string at the same place in the rendered field.
func templatesIn(value, rendered *yaml.Node) templates {
	var found templates
	for _, path := range pathsWithItems(value) {
		if n := get(value, path); isTemplate(n) && get(rendered, path) != nil {
			names := slices.DeleteFunc(slices.Concat([]string{""}, path), isIndex)
			found = append(found, template{names[len(names)-1], n.Value, get(rendered, path).Value})
		}
	}
	return found
}

func (all templates) render(value *yaml.Node) *yaml.Node {
	for _, t := range all {
		value = replaced(value, "", t.name, t.text, t.rendered)
	}
	return value
}

func (all templates) restore(value *yaml.Node) *yaml.Node {
	for _, t := range all {
		value = replaced(value, "", t.name, t.rendered, t.text)
	}
	return value
}

// replaced returns n, which is under the key parent, with the string to in the place of each string from under the key name.
func replaced(n *yaml.Node, parent, name, from, to string) *yaml.Node {
	if n != nil && n.Kind == yaml.ScalarNode && parent == name && n.Value == from {
		return yamltree.String(to)
	}
	for key, value := range yamltree.Entries(n) {
		n = yamltree.With(n, key, replaced(value, key, name, from, to))
	}
	for i, item := range yamltree.Items(n) {
		n = yamltree.Path{}.Item(i).Set(n, replaced(item, parent, name, from, to))
	}
	return n
}
