package document

import (
	"slices"
	"sync"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A nodeBlock is the memory for some nodes.
type nodeBlock [32]yaml.Node

// freeBlocks holds the blocks of trees that were released, since the kernel is slow to give out new memory.
var freeBlocks = sync.Pool{New: func() any { return new(nodeBlock) }}

// nodeBlocks are the memory of one tree.
type nodeBlocks []*nodeBlock

// release hands the memory on to later trees. No node in it may be used afterwards.
func (blocks nodeBlocks) release() {
	for _, block := range blocks {
		clear(block[:])
		freeBlocks.Put(block)
	}
}

// A builder makes the nodes of one tree with few allocations, which are most of the cost of parsing.
type builder struct {
	blocks   nodeBlocks
	spare    []yaml.Node  // of the last block
	children []*yaml.Node // of all the collections that are still open, the innermost last
}

func (b *builder) node(kind yaml.Kind, line int) *yaml.Node {
	if len(b.spare) == 0 {
		block := freeBlocks.Get().(*nodeBlock)
		b.blocks = append(b.blocks, block)
		b.spare = block[:]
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
