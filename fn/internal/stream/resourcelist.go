package stream

import (
	"bytes"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/parallel"
	"placement.fn/set-placement/internal/yamltree"
)

// A ResourceList is what kustomize and kpt send a function. Its items are reached like any list's, with Rewrite.
type ResourceList struct {
	FunctionConfig *yaml.Node // nil if there is none

	stream *Stream
	whole  *yaml.Node // nil unless the list could not be cut
}

// ResourceList returns nil unless the text is a ResourceList and nothing else.
func (s *Stream) ResourceList() *ResourceList {
	if len(s.docs) != 1 || !bytes.Contains(s.docs[0].text, []byte("ResourceList")) {
		return nil
	}
	r := &ResourceList{stream: s}
	var root *yaml.RNode
	if l := s.docs[0].list; l != nil {
		root = yaml.NewRNode(l.envelope.Value)
	} else if doc, err := document.Parse(s.docs[0].text, s.docs[0].line); err == nil && yamltree.IsMap(doc.Value) {
		root = yaml.NewRNode(doc.Value)
		r.whole = doc.Value
	}
	if root == nil || root.GetKind() != "ResourceList" || !strings.HasPrefix(root.GetApiVersion(), "config.kubernetes.io/") {
		return nil
	}
	if config := root.Field("functionConfig"); config != nil && !config.Value.IsTaggedNull() {
		r.FunctionConfig = config.Value.YNode()
	}
	return r
}

// CountMentions counts the items that mention a word, which may be empty. It tells hosts apart without parsing.
func (r *ResourceList) CountMentions(word string) int {
	if l := r.stream.docs[0].list; l != nil {
		found := parallel.Map(l.items, func(item *opened) bool { return bytes.Contains(item.text, []byte(word)) })
		return lists.Count(found, func(isFound bool) bool { return isFound })
	}
	items, _ := yaml.NewRNode(r.whole).Pipe(yaml.Get("items")) // it is a mapping
	return lists.Count(yamltree.Items(items.YNode()), func(item *yaml.Node) bool { return mentions(item, word) })
}

func mentions(n *yaml.Node, word string) bool {
	return strings.Contains(n.Value, word) || slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return mentions(child, word) })
}

// AddResults takes the list's text, edited or not, and returns it with results after the results that it has, and with the
// key items even if the list is empty.
func (r *ResourceList) AddResults(edited Parts, results []*yaml.Node) (Parts, error) {
	doc := r.stream.docs[0]
	l := r.stream.docs[0].list
	before, after := r.stream.Text()[:doc.offset], r.stream.Text()[doc.offset+len(doc.text):]
	edited = edited.trim(len(before), len(after))
	if l == nil {
		whole, err := document.Parse(edited.Bytes(), doc.line)
		if err != nil {
			return nil, err
		}
		text, err := whole.Rewrite(extended(withResults(whole.Value, results), "items", nil))
		return Parts{before, text, after}, err
	}

	// Only the envelope is edited. The edit falls wholly before the items or after them.
	envelope, err := l.envelope.Rewrite(withResults(l.envelope.Value, results))
	if err != nil {
		return nil, err
	}
	at := l.inside.from
	tail := len(doc.text) - l.inside.to
	items := edited.trim(at, tail)
	if !bytes.HasPrefix(envelope, doc.text[:at]) {
		at = len(envelope) - tail
	}
	if !l.isJSON && at < len(envelope) && !bytes.HasSuffix(items[len(items)-1], []byte("\n")) {
		items = append(items, []byte("\n"))
	}
	return slices.Concat(Parts{before, envelope[:at]}, items, Parts{envelope[at:], after}), nil
}

func withResults(list *yaml.Node, results []*yaml.Node) *yaml.Node {
	if len(results) == 0 {
		return list
	}
	return extended(list, "results", results)
}

// extended returns the mapping n with a list at key, which ends with more.
func extended(n *yaml.Node, key string, more []*yaml.Node) *yaml.Node {
	changed := *n
	list := &yaml.Node{Kind: yaml.SequenceNode, Content: more}
	old := yaml.NewRNode(n).Field(key)
	if old == nil {
		changed.Content = append(slices.Clip(n.Content), yaml.NewStringRNode(key).YNode(), list)
		return &changed
	}
	if written := old.Value.YNode(); written.Kind == yaml.SequenceNode {
		*list = *written
		list.Content = slices.Concat(written.Content, more)
	} else if len(more) == 0 && !old.Value.IsTaggedNull() {
		return n
	}
	changed.Content = slices.Clone(n.Content)
	changed.Content[slices.Index(n.Content, old.Key.YNode())+1] = list
	return &changed
}
