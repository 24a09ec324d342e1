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
		all = mergeValues(all, upper)
	}
	return all
}

// mergeValues is what Helm does with several files of values. A null stays, to delete a default of the chart.
func mergeValues(lower, upper *yaml.Node) *yaml.Node {
	for key, value := range yamltree.Entries(upper) {
		if below := yamltree.Get(lower, key); yamltree.IsMap(below) && yamltree.IsMap(value) {
			value = mergeValues(below, value)
		}
		lower = yamltree.With(lower, key, value)
	}
	return lower
}

// cancelDefaults returns values with which a chart renders as if it had no values.yaml. Each default that they do not
// override gets a null, or the subchart's default that it hides.
func cancelDefaults(all, defaults, ofSubcharts *yaml.Node) *yaml.Node {
	for key, unwanted := range yamltree.Entries(defaults) {
		value, hidden := yamltree.Get(all, key), yamltree.Get(ofSubcharts, key)
		switch {
		case value == nil && yamltree.IsMap(hidden) && yamltree.IsMap(unwanted):
			value = cancelDefaults(yamltree.Map(), unwanted, hidden)
		case value == nil:
			value = cmp.Or(hidden, yamltree.Null("null"))
		case yamltree.IsMap(value) && yamltree.IsMap(unwanted):
			value = cancelDefaults(value, unwanted, hidden)
		}
		all = yamltree.With(all, key, value)
	}
	return all
}

func defaultsOfSubcharts(chart *values.Chart) *yaml.Node {
	all := yamltree.Map()
	for key, subchart := range chart.Subcharts {
		all = yamltree.With(all, key, mergeValues(defaultsOfSubcharts(subchart), subchart.Values))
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
