package stream

import (
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

func TestFilter(t *testing.T) {
	for _, test := range []struct{ name, text, want string }{
		{"a text that loses nothing keeps every byte", "# a\n---\nkind:  A\n...\n---\nkind: A", "# a\n---\nkind:  A\n...\n---\nkind: A"},
		{"a document goes with its comments", "kind: A # a\n---\n# b\nkind: B\n---\nkind: A\n", "kind: A # a\n---\nkind: A\n"},
		{"comments alone are nothing", "# a\n", ""},
		{"a whole list stays a list", "{kind: List, items: [{kind: A}]}", "{kind: List, items: [{kind: A}]}"},
		{"a list loses its other items", "{kind: List, items: [{kind: A}, {kind: B}]}", "kind: A\n"},
		{"a list loses its plain text", "[{kind: A}, b]", "kind: A\n"},
		{"a list loses its other keys", "{kind: ResourceList, items: [{kind: A}], functionConfig: {kind: B}}", "kind: A\n"},
	} {
		t.Run(test.name, func(t *testing.T) {
			got, err := Cut([]byte(test.text), 1).Filter(func(n *yaml.Node) bool { return yamltree.Text(n, "kind") == "A" })
			if err != nil || string(got.Bytes()) != test.want {
				t.Errorf("got %q, %v; want %q", got.Bytes(), err, test.want)
			}
		})
	}
}
