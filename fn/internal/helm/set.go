package helm

import (
	"cmp"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/pattern"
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
	if !isRead || !isString && strings.ContainsAny(value, `{,\`) {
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

// A Parameter is a --set or a --set-string.
type Parameter struct {
	Name, Value string
	IsString    bool
}

// commas matches a comma, with the backslash that may escape it.
var commas = pattern.Lazy(`\\?,`)

// flag escapes each comma outside a list, as Argo CD and k3s do.
func (p Parameter) flag() string {
	value := p.Value
	if !strings.HasPrefix(value, "{") || !strings.HasSuffix(value, "}") {
		value = commas().ReplaceAllLiteralString(value, `\,`)
	}
	if p.IsString {
		return "--set-string=" + p.Name + "=" + value
	}
	return "--set=" + p.Name + "=" + value
}

// WithYAML11Booleans returns parsed values as Helm reads their text: a bare yes, no, on or off is a boolean. The values may be nil.
func WithYAML11Booleans(n *yaml.Node) *yaml.Node {
	if n == nil {
		return nil
	}
	read := *n
	read.Content = lists.Map(n.Content, WithYAML11Booleans)
	if isBare := n.Kind == yaml.ScalarNode && n.Style == 0 && n.Line > 0; isBare && yaml11Boolean().MatchString(n.Value) {
		read.Tag = yaml.NodeTagBool
		read.Value = strconv.FormatBool(yamltree.IsTrue(n))
	}
	return &read
}

var yaml11Boolean = pattern.Lazy(`^([yYnN]|[yY]es|YES|[nN]o|NO|[oO]n|ON|[oO]ff|OFF)$`)
