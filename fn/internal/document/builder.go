package document

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A builder makes the nodes of one tree with few allocations, which are most of the cost of parsing.
type builder struct {
	spare    []yaml.Node
	children []*yaml.Node // of all the collections that are still open, the innermost last
}

func (b *builder) node(kind yaml.Kind, line int) *yaml.Node {
	if len(b.spare) == 0 {
		b.spare = make([]yaml.Node, 32)
	}
	n := &b.spare[0]
	b.spare = b.spare[1:]
	n.Kind = kind
	n.Line = line
	return n
}

// takeChildren returns the children from index first on, which belong to a collection that has ended.
func (b *builder) takeChildren(first int) []*yaml.Node {
	if first == len(b.children) {
		return nil
	}
	content := slices.Clone(b.children[first:])
	b.children = b.children[:first]
	return content
}
