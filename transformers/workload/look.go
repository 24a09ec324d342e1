package workload

import (
	"maps"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A look is what the author wrote around one entry of a placement, which its value doesn't hold.
type look struct {
	Above string `json:"above,omitempty"` // comments on the lines before it
	After string `json:"after,omitempty"` // the comment at the end of its line
	Below string `json:"below,omitempty"`
	Style string `json:"style,omitempty"`
}

var styles = map[string]yaml.Style{"single-quoted": yaml.SingleQuotedStyle, "double-quoted": yaml.DoubleQuotedStyle, "flow": yaml.FlowStyle}

// eachEntry visits all the entries below n. An item of a list is its own key.
func eachEntry(n *yaml.Node, path string, visit func(path string, key, value *yaml.Node)) {
	for key, value := range yamltree.Entries(n) {
		visit(path+"."+key, yamltree.KeyNode(n, key), value)
		eachEntry(value, path+"."+key, visit)
	}
	for i, item := range yamltree.Items(n) {
		inner := path + "[" + strconv.Itoa(i) + "]"
		visit(inner, item, item)
		eachEntry(item, inner, visit)
	}
}

// lostLooks returns known, and the looks of the author's entries that are in current but not in written, if a comment
// would go with one of them.
func lostLooks(known map[string]look, original, current, written *yaml.Node) map[string]look {
	kept := map[int]bool{0: true} // a new entry has no line to lose
	eachEntry(written, "", func(_ string, key, _ *yaml.Node) { kept[key.Line] = true })
	lost, commented := map[string]look{}, false
	eachEntry(yamltree.Merge(current, current, original), "", func(path string, key, value *yaml.Node) {
		l := look{Above: key.HeadComment, After: value.LineComment, Below: key.FootComment}
		if key.LineComment != "" {
			l.After = key.LineComment
		}
		hasComment := l != look{}
		for name, style := range styles {
			if value.Style == style {
				l.Style = name
			}
		}
		if !kept[key.Line] && l != (look{}) {
			lost[path], commented = l, commented || hasComment
		}
	})
	if !commented {
		return known
	}
	maps.Copy(lost, known)
	return lost
}

// dress gives new nodes their looks again.
func dress(fresh *yaml.Node, looks map[string]look) {
	eachEntry(fresh, "", func(path string, key, value *yaml.Node) {
		l := looks[path]
		key.HeadComment, key.FootComment, value.Style = l.Above, l.Below, styles[l.Style]
		if value.Kind == yaml.ScalarNode || value.Style == yaml.FlowStyle {
			value.LineComment = l.After
		} else {
			key.LineComment = l.After
		}
	})
}
