package stream

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// FuzzSplit cuts a text. The pieces must add up to it, hold the objects that a parser of the whole finds, and take an
// edit each in its own place.
func FuzzSplit(f *testing.F) {
	for _, c := range streamCases {
		f.Add([]byte(c.text))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		s := Cut(text, 1)
		end := 0
		for _, doc := range s.docs {
			if doc.offset < end || !bytes.HasPrefix(text[doc.offset:], doc.text) || !Cut(text[end:doc.offset], 1).IsEmpty() {
				t.Fatalf("the piece %q does not follow the one before it", doc.text)
			}
			end = doc.offset + len(doc.text)
			if want := outlineOf(piece{text: doc.text}, false).fields; !slices.Equal(doc.outline.fields, want) {
				t.Fatalf("the piece %q has the fields %v, want %v", doc.text, doc.outline.fields, want)
			}
		}
		if !Cut(text[end:], 1).IsEmpty() {
			t.Fatalf("%q is in no piece", text[end:])
		}

		same, names, err := Rewrite(s, readName)
		if err != nil {
			return
		}
		if !bytes.Equal(same.Bytes(), text) {
			t.Fatalf("no change gave %q", same.Bytes())
		}
		names = slices.DeleteFunc(names, isPassedOver)
		if want, ok := namesInWhole(text); ok && !slices.Equal(names, want) {
			t.Fatalf("found %q, but the whole holds %q", names, want)
		}

		edited, _, err := Rewrite(s, rename)
		if err != nil {
			return
		}
		_, renamed, err := Rewrite(Cut(edited.Bytes(), 1), readName)
		renamed = slices.DeleteFunc(renamed, isPassedOver)
		if err != nil || !slices.EqualFunc(renamed, names, func(now, was string) bool { return now == "new-"+was }) {
			t.Fatalf("the edit gave %q, with %q, %v", edited.Bytes(), renamed, err)
		}
	})
}

// FuzzCRDShortcut checks that what is passed over as a CRD is a CRD, and nothing more.
func FuzzCRDShortcut(f *testing.F) {
	for _, c := range crdCases {
		f.Add([]byte(c.text), strings.HasPrefix(c.text, "- "))
	}
	f.Fuzz(func(t *testing.T, text []byte, isItem bool) {
		if !outlineOf(piece{text: text}, isItem).isCRD() {
			return
		}
		docs, _ := parseWhole(text)
		if len(docs) == 1 && isItem && docs[0].Kind == yaml.SequenceNode {
			docs = docs[0].Content
		}
		for _, doc := range docs {
			if len(docs) > 1 || valueOf(doc, "items") != nil || !isCRDKind(kindOf(doc)) {
				t.Fatalf("%q was passed over, and holds the kind %q", text, kindOf(doc))
			}
		}
	})
}

// isCRDKind also takes a kind that merely starts so, or is missing: no such object is a workload.
func isCRDKind(kind string) bool {
	return kind == "" || strings.HasPrefix(strings.TrimLeft(kind, `"' `), "CustomResourceDefinition")
}

// isPassedOver reports whether a name belongs to an object which the tests don't follow.
func isPassedOver(name string) bool {
	return name == ""
}

func readName(object *yaml.Node) (*yaml.Node, string, error) {
	if name := valueOf(object, "name"); name != nil && name.Tag == yaml.NodeTagString {
		return object, name.Value, nil
	}
	return object, "", nil
}

func rename(object *yaml.Node) (*yaml.Node, string, error) {
	_, name, err := readName(object)
	if isPassedOver(name) {
		return object, name, err
	}
	renamed := *object
	renamed.Content = slices.Clone(object.Content)
	renamed.Content[slices.Index(object.Content, valueOf(object, "name"))] = yaml.NewStringRNode("new-" + name).YNode()
	return &renamed, name, err
}

// valueOf reads the last of duplicate keys, as Kubernetes does.
func valueOf(n *yaml.Node, key string) (value *yaml.Node) {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if n.Content[i].Value == key {
			value = n.Content[i+1]
		}
	}
	return value
}

func kindOf(n *yaml.Node) string {
	return yaml.GetValue(yaml.NewRNode(valueOf(n, "kind")))
}

// parseWhole returns the documents that the library finds, up to any error.
func parseWhole(text []byte) (docs []*yaml.Node, ok bool) {
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); err != nil {
			return docs, errors.Is(err, io.EOF)
		}
		docs = append(docs, doc.Content[0])
	}
}

// namesInWhole reads text without cutting it. It leaves aliases to other tests, and UTF-16 to Read.
func namesInWhole(text []byte) (names []string, ok bool) {
	docs, ok := parseWhole(text)
	if !ok || bytes.ContainsAny(text, "*<\x00\ufeff\ufffd") {
		return nil, false
	}
	var walk func(n *yaml.Node)
	walk = func(n *yaml.Node) {
		items := valueOf(n, "items")
		switch _, name, _ := readName(n); {
		case n.Kind == yaml.SequenceNode:
			for _, item := range n.Content {
				walk(item)
			}
		case items != nil && strings.HasSuffix(kindOf(n), "List"):
			walk(items)
		case !isPassedOver(name):
			names = append(names, name)
		}
	}
	for _, doc := range docs {
		walk(doc)
	}
	return names, true
}
