package build

import (
	"cmp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/values"
)

// This file puts a release's values together as Helm does.

// mergeAll takes the weakest values first.
func mergeAll(maps []*yaml.Node) *yaml.Node {
	all := yamltree.Map()
	for _, upper := range maps {
		if yamltree.IsMap(upper) {
			all = values.Merge(all, upper)
		}
	}
	return all
}

// setLater does what --set or --set-string does, for one scalar at a path of keys.
func (r *Release) setLater(path, value string, isString bool) {
	keys, isRead := keysOf(path)
	if !isRead || !isString && strings.ContainsAny(value, "{,") {
		r.block("which sets "+path+" in a form that is not read", renderByHand)
		return
	}
	node := yamltree.String(value)
	if !isString {
		node = typed(value)
	}
	r.later = keys.Set(cmp.Or(r.later, yamltree.Map()), node)
}

// keysOf splits a path of --set at each dot that no backslash escapes. One with a list's index is not read.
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
	node, _ := yamltree.FromJSON([]byte(literal)) // each of those is JSON
	return node
}
