package document

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// FuzzRewrite changes a document at random. The splicer may refuse, but what it returns must mean the changed tree.
func FuzzRewrite(f *testing.F) {
	for _, c := range spliceCases {
		f.Add([]byte(c.text), uint64(len(c.name)))
	}
	f.Fuzz(func(t *testing.T, text []byte, seed uint64) {
		doc, err := Parse(text, 1)
		if err != nil || doc.Value == nil || !hasDistinctKeys(doc.Value) {
			return
		}
		if same, err := doc.Rewrite(doc.Value); err != nil || string(same) != string(text) {
			t.Fatalf("no change gave %q, %v", same, err)
		}
		random := rand.New(rand.NewPCG(seed, 0))
		want := mutate(mutate(doc.Value, random), random)
		edited, err := doc.Rewrite(want)
		if err != nil {
			return
		}
		got, err := Parse(edited, 1)
		if err != nil || !means(got.Value, want) {
			t.Fatalf("%q became %q (%v), which is not what was meant", text, edited, err)
		}
	})
}

func hasDistinctKeys(n *yaml.Node) bool {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if key := n.Content[i]; key.Kind != yaml.ScalarNode || field(n, key.Value) != n.Content[i+1] {
			return false
		}
	}
	return !slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return !hasDistinctKeys(child) })
}

// means is the tests' own comparison, so that a fault in equal cannot hide a fault in the splicer.
func means(got, want *yaml.Node) bool {
	if got == nil || want == nil {
		return (got == nil || yamltree.IsNull(got)) && (want == nil || yamltree.IsNull(want))
	}
	switch {
	case got.Kind != want.Kind:
		return false
	case got.Kind == yaml.ScalarNode:
		return tagOf(got) == tagOf(want) && (got.Value == want.Value || yamltree.IsNull(got))
	case got.Kind == yaml.SequenceNode:
		return slices.EqualFunc(got.Content, want.Content, means)
	}
	for pair := range slices.Chunk(slices.Concat(got.Content, want.Content), 2) {
		if !means(field(got, pair[0].Value), field(want, pair[0].Value)) {
			return false
		}
	}
	return true
}

// tagOf takes a scalar with a tag of the author's own for text, as Kubernetes does.
func tagOf(n *yaml.Node) string {
	if !strings.HasPrefix(n.Tag, "!!") {
		return yaml.NodeTagString
	}
	return n.Tag
}

// mutate adds, removes or replaces one entry somewhere in n.
func mutate(n *yaml.Node, random *rand.Rand) *yaml.Node {
	if n.Kind == yaml.ScalarNode {
		return newValue(random)
	}
	content, w := slices.Clone(n.Content), width(n)
	at := random.IntN(entries(n)+1) * w
	switch choice := random.IntN(6); {
	case at == len(content) || choice == 0:
		entry := []*yaml.Node{word("new"), newValue(random)}[2-w:]
		if field(n, "new") == nil {
			content = slices.Insert(content, at, entry...)
		}
	case choice == 1:
		content = slices.Delete(content, at, at+w)
	default:
		content[at+w-1] = mutate(content[at+w-1], random)
	}
	return withContent(n, content)
}

func newValue(random *rand.Rand) *yaml.Node {
	texts := []string{"word", "", "yes", "1", "a: b", "two\nlines\n", "# no comment", "${X:=y}", "é\u2028"}
	switch random.IntN(4) {
	case 0:
		return &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{word("key"), newValue(random)}}
	case 1:
		return &yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{newValue(random)}}
	}
	return word(texts[random.IntN(len(texts))])
}

func valueIndex(n *yaml.Node, key string) int {
	for i := len(n.Content) - 2; n.Kind == yaml.MappingNode && i >= 0; i -= 2 {
		if n.Content[i].Value == key {
			return i + 1
		}
	}
	return -1
}

func field(n *yaml.Node, key string) *yaml.Node {
	if i := valueIndex(n, key); i >= 0 {
		return n.Content[i]
	}
	return nil
}

func word(text string) *yaml.Node {
	return yaml.NewStringRNode(text).YNode()
}

func withContent(n *yaml.Node, content []*yaml.Node) *yaml.Node {
	copied := *n
	copied.Content = content
	return &copied
}
