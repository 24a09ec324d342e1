package helm

import (
	"cmp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// This file puts a release's values together as Helm does.

// Merge returns what several maps of values come to. It takes the weakest first.
func Merge(maps []*yaml.Node) *yaml.Node {
	all := yamltree.Map()
	for _, upper := range maps {
		if yamltree.IsMap(upper) {
			all = values.Merge(all, upper)
		}
	}
	return all
}

// Set does to a map of values what --set or --set-string does, for one scalar at a path of keys. It reads no other form.
func Set(all *yaml.Node, path, value string, isString bool) (_ *yaml.Node, isRead bool) {
	keys, isRead := keysOf(path)
	if !isRead || !isString && strings.ContainsAny(value, "{,") {
		return all, false
	}
	node := yamltree.String(value)
	if !isString {
		node = typed(value)
	}
	return keys.Set(cmp.Or(all, yamltree.Map()), node), true
}

// keysOf splits a path of --set at each dot that no backslash escapes. A path with a list's index is not read.
func keysOf(path string) (keys yamltree.Path, isRead bool) {
	var key strings.Builder
	isEscaped := false
	for _, c := range path {
		switch {
		case isEscaped:
			key.WriteRune(c)
			isEscaped = false
		case c == '\\':
			isEscaped = true
		case c == '[':
			return nil, false
		case c == '.':
			keys = keys.Key(key.String())
			key.Reset()
		default:
			key.WriteRune(c)
		}
	}
	return keys.Key(key.String()), !isEscaped
}

// typed returns what --set takes a text for: a boolean or null in any case, an integer with no leading zero, or else a string.
func typed(text string) *yaml.Node {
	literal := strings.ToLower(text)
	if number, err := strconv.ParseInt(text, 10, 64); err == nil && (text == "0" || text[0] != '0') {
		literal = strconv.FormatInt(number, 10)
	} else if literal != "true" && literal != "false" && literal != "null" {
		return yamltree.String(text)
	}
	node, _ := yamltree.FromJSON([]byte(literal)) // each such literal is JSON
	return node
}
