package yamltree

import (
	"reflect"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func parse(text string) *yaml.Node {
	return yaml.MustParse(text).YNode()
}

func TestEqual(t *testing.T) {
	for _, test := range []struct {
		a, b               string
		equal, butForNulls bool
	}{
		{"{a: 1, b: 2}", "{b: 2, a: 1}", true, true},
		{"[1, 2]", "[2, 1]", false, false},
		{"{a: 0x10}", "{a: 16}", true, true},
		{"{a: 1}", `{a: "1"}`, false, false},
		{"{a: 1, a: 2}", "{a: 2}", true, true},
		{"{a: 1, b: null}", "{a: 1}", false, true},
		{"{a: 1, b: ~}", "{a: 1}", false, false},
		{"{{a: 1}: x}", "{{a: 2}: x}", false, false},
	} {
		for _, pair := range [][2]string{{test.a, test.b}, {test.b, test.a}} {
			if got := Equal(parse(pair[0]), parse(pair[1])); got != test.equal {
				t.Errorf("Equal(%s, %s) = %t", pair[0], pair[1], got)
			}
			if got := EqualButForNulls(parse(pair[0]), parse(pair[1])); got != test.butForNulls {
				t.Errorf("EqualButForNulls(%s, %s) = %t", pair[0], pair[1], got)
			}
		}
	}
}

func TestResolvedFollowsAnAliasOutOfTheTree(t *testing.T) {
	list := parse("[&a {x: 1, y: 1}, {<<: *a, y: 2, z: *a}]")
	got, err := Resolved(list.Content[1])
	if err != nil || !Equal(got, parse("{x: 1, y: 2, z: {x: 1, y: 1}}")) || Get(got, "z").Anchor != "" {
		t.Errorf("got %s, %v", yaml.NewRNode(got).MustString(), err)
	}
}

func TestWalkerVisitsTheObjects(t *testing.T) {
	for text, want := range map[string]string{
		"{kind: Pod}": "Pod",
		"{kind: List, items: [{kind: A}, {kind: List, items: [{kind: B}]}]}": "A B",
		"{kind: PodList, items: [{}, {kind: Node}]}":                         "Pod Node",
		"{kind: Menu, items: [{kind: A}]}":                                   "Menu",
		"{kind: List, sops: {}, items: [{kind: A}]}":                         "List",
		"[text, {kind: A}]":                                                  "A",
	} {
		var kinds []string
		root := parse(text)
		got, err := Walker{Object: func(object *yaml.Node) (*yaml.Node, error) {
			kinds = append(kinds, Text(object, "kind"))
			return object, nil
		}}.Walk(root, nil)
		if err != nil || got != root || strings.Join(kinds, " ") != want {
			t.Errorf("%s: got %q, %v; want %s and the same tree", text, kinds, err, want)
		}
	}
}

func TestPathIn(t *testing.T) {
	root := parse("{a: [{b: found}], c: text}")
	for want, paths := range map[string][]Path{
		"found": {Path{}.Key("a").Item(0).Key("b")},
		"":      {Path{}.Key("a").Item(1), Path{}.Key("c").Item(0), Path{}.Key("missing").Item(0)},
	} {
		for _, path := range paths {
			if got := Text(path.In(root)); got != want {
				t.Errorf("%s: got %q, want %q", path, got, want)
			}
		}
	}
}

func TestMergeKeepsWhatTheTypeDidNotSee(t *testing.T) {
	for _, test := range []struct{ source, before, after, want string }{
		{"{a: 1, new: x}", "{a: 1}", "{a: 2}", "{a: 2, new: x}"},
		{"{m: {a: 1, new: x}}", "{m: {a: 1}}", "{}", "{m: {new: x}}"},
		{"[{a: p}, {a: q, new: x}]", "[{a: p}, {a: q}]", "[{a: q}, {a: r}]", "[{a: q, new: x}, {a: r}]"},
	} {
		if got := Merge(parse(test.source), parse(test.before), parse(test.after)); !Equal(got, parse(test.want)) {
			t.Errorf("got %s, want %s", yaml.NewRNode(got).MustString(), test.want)
		}
	}
}

func TestEncodeKeepsTextThatTheYAMLParserWouldNot(t *testing.T) {
	want := map[string][]string{strings.Repeat("k", 2000): {"a\u0085b", "\x7f", "1", "null"}}
	n, err := Encode(want)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Decode[map[string][]string](n); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}
