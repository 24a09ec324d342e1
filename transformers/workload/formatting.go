package workload

import (
	"cmp"
	"maps"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A formatting is the comments and the YAML style of one entry of a placement. The record's JSON would lose them.
type formatting struct {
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

// lostFormatting adds to known the formatting of the author's entries that are in current but not in written. It adds
// nothing unless one of those entries has a comment.
func lostFormatting(known map[string]formatting, original, current, written *yaml.Node) map[string]formatting {
	kept := map[int]bool{0: true} // a new entry has no line to lose
	eachEntry(written, "", func(_ string, key, _ *yaml.Node) { kept[key.Line] = true })
	lost := map[string]formatting{}
	losesComment := false
	eachEntry(yamltree.Merge(current, current, original), "", func(path string, key, value *yaml.Node) {
		f := entryFormatting(key, value)
		hasComment := f.Above+f.After+f.Below != ""
		if !kept[key.Line] && f != (formatting{}) {
			lost[path] = f
			losesComment = losesComment || hasComment
		}
	})
	if !losesComment {
		return known
	}
	maps.Copy(lost, known)
	return lost
}

func entryFormatting(key, value *yaml.Node) formatting {
	f := formatting{Above: key.HeadComment, After: cmp.Or(key.LineComment, value.LineComment), Below: key.FootComment}
	for name, style := range styles {
		if value.Style == style {
			f.Style = name
		}
	}
	return f
}

// formattingOf returns what applyFormatting has given the entries of a placement, by the paths that they have now.
func formattingOf(placement *yaml.Node) map[string]formatting {
	formats := map[string]formatting{}
	eachEntry(placement, "", func(path string, key, value *yaml.Node) {
		if f := entryFormatting(key, value); f != (formatting{}) {
			formats[path] = f
		}
	})
	return formats
}

// applyFormatting gives newly made nodes their recorded comments and style.
func applyFormatting(fresh *yaml.Node, formats map[string]formatting) {
	eachEntry(fresh, "", func(path string, key, value *yaml.Node) {
		f := formats[path]
		key.HeadComment = f.Above
		key.FootComment = f.Below
		value.Style = styles[f.Style]
		if value.Kind == yaml.ScalarNode || value.Style == yaml.FlowStyle {
			value.LineComment = f.After
		} else {
			key.LineComment = f.After
		}
	})
}
