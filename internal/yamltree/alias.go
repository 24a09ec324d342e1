package yamltree

import (
	"fmt"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// The limits of a tree. Aliases share their nodes, but whoever walks the tree visits each use.
const (
	MaxDepth  = 1000
	maxGrowth = 100 // how many times its own size aliases may add to a document
)

// ErrTooDeep is wrapped by the error for a tree with more than MaxDepth levels.
var ErrTooDeep = fmt.Errorf("nesting exceeds the limit of %d levels", MaxDepth)

// ErrTooLarge is wrapped by the error for aliases that add too much.
var ErrTooLarge = fmt.Errorf("aliases expand the document past the limit of %d times its size", maxGrowth)

// Meanings holds the resolved form of each written node that has an anchor, or an alias or a merge key in it.
type Meanings map[*yaml.Node]*yaml.Node

// Resolve returns root with its aliases and merge keys replaced by what they stand for. The result shares nodes with root,
// which is not modified. size is the length of root's text, in bytes.
//
// kyaml's DeAnchor will not do: it never returns from a cycle, and loses what a merged map has merged itself.
func Resolve(root *yaml.Node, size int) (*yaml.Node, Meanings, error) {
	r := resolver{budget: maxGrowth * size}
	resolved, err := r.resolve(root, 0)
	return resolved, r.meanings, err
}

// Resolved is Resolve for a tree without its text. The result is a copy that shares no nodes, and has no anchors.
func Resolved(root *yaml.Node) (*yaml.Node, error) {
	resolved, _, err := Resolve(root, writtenSize(root, map[*yaml.Node]bool{}))
	if err != nil {
		return nil, err
	}
	return withoutAnchors(resolved), nil
}

// writtenSize estimates the bytes of n's text. It follows aliases, since kio takes the items of a List away from the
// anchors that they share, and counts each anchor once.
func writtenSize(n *yaml.Node, counted map[*yaml.Node]bool) int {
	if n == nil || counted[n] {
		return 0
	}
	if n.Anchor != "" {
		counted[n] = true
	}
	size := len(n.Value) + len(": ") + writtenSize(n.Alias, counted)
	for _, child := range n.Content {
		size += writtenSize(child, counted)
	}
	return size
}

func withoutAnchors(n *yaml.Node) *yaml.Node {
	copied := clone(n)
	copied.Anchor = ""
	copied.Tag = n.ShortTag() // a node that a program built may have no tag
	for i, child := range n.Content {
		copied.Content[i] = withoutAnchors(child)
	}
	return copied
}

type resolver struct {
	budget   int // how much more aliases may add, roughly in bytes
	size     int // of what has been resolved so far, likewise
	deepest  int // the greatest depth within the node that is being resolved
	meanings Meanings
	anchors  map[*yaml.Node]*extent // nil for an anchor that is still being resolved
}

// An extent is how much a use of an anchor adds to a tree.
type extent struct {
	size  int
	depth int
}

func (r *resolver) resolve(n *yaml.Node, depth int) (*yaml.Node, error) {
	if depth > MaxDepth {
		return nil, Errorf(n, "%w", ErrTooDeep)
	}
	if n.Kind == yaml.AliasNode {
		return r.alias(n, depth)
	}
	if n.Anchor != "" {
		r.setExtent(n, nil)
	}
	sizeBefore := r.size
	deepestOutside := r.deepest
	r.size += len(n.Value) + 1
	r.deepest = depth

	resolved, err := r.children(n, depth)
	if err != nil {
		return nil, err
	}
	if n.Anchor != "" {
		r.setExtent(n, &extent{size: r.size - sizeBefore, depth: r.deepest - depth})
	}
	if n.Anchor != "" || resolved != n {
		r.setMeaning(n, resolved)
	}
	r.deepest = max(r.deepest, deepestOutside)
	return resolved, nil
}

// children returns n itself if it has no alias or merge key in it.
func (r *resolver) children(n *yaml.Node, depth int) (*yaml.Node, error) {
	resolved := n
	for i, child := range n.Content {
		meaning, err := r.resolve(child, depth+1)
		if err != nil {
			return nil, err
		}
		if meaning == child {
			continue
		}
		if resolved == n {
			resolved = clone(n)
		}
		resolved.Content[i] = meaning
	}
	if HasMergeKey(n) {
		return applyMergeKeys(resolved)
	}
	return resolved, nil
}

func (r *resolver) alias(n *yaml.Node, depth int) (*yaml.Node, error) {
	if _, met := r.anchors[n.Alias]; !met && n.Alias != nil { // the anchor is outside the tree
		if _, err := r.resolve(n.Alias, depth); err != nil {
			return nil, err
		}
	}
	target := r.anchors[n.Alias]
	if target == nil {
		return nil, Errorf(n, "the alias *%s is inside its own anchor", n.Value)
	}
	r.size += target.size
	r.budget -= target.size
	r.deepest = max(r.deepest, depth+target.depth)
	switch {
	case r.budget < 0:
		return nil, Errorf(n, "%w", ErrTooLarge)
	case r.deepest > MaxDepth:
		return nil, Errorf(n, "%w", ErrTooDeep)
	}
	r.setMeaning(n, r.meanings[n.Alias])
	return r.meanings[n], nil
}

// setMeaning and setExtent make their maps late, as most documents have no anchors.
func (r *resolver) setMeaning(n, meaning *yaml.Node) {
	if r.meanings == nil {
		r.meanings = Meanings{}
	}
	r.meanings[n] = meaning
}

func (r *resolver) setExtent(anchor *yaml.Node, e *extent) {
	if r.anchors == nil {
		r.anchors = map[*yaml.Node]*extent{}
	}
	r.anchors[anchor] = e
}

// IsMergeKey reports whether key is <<.
func IsMergeKey(key *yaml.Node) bool {
	return key.Tag == yaml.MergeTag || key.Tag == "" && key.Value == "<<"
}

// HasMergeKey reports whether n is a mapping with the key <<.
func HasMergeKey(n *yaml.Node) bool {
	for i := 0; IsMap(n) && i < len(n.Content); i += 2 {
		if IsMergeKey(n.Content[i]) {
			return true
		}
	}
	return false
}

// MergeSources returns the nodes that the value of a merge key names: itself, or its items.
func MergeSources(value *yaml.Node) []*yaml.Node {
	if IsList(value) {
		return value.Content
	}
	return []*yaml.Node{value}
}

// applyMergeKeys returns the mapping n with its own entries, and then the entries that it inherits.
func applyMergeKeys(n *yaml.Node) (*yaml.Node, error) {
	var own, parents []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		if !IsMergeKey(pair[0]) {
			own = append(own, pair...)
			continue
		}
		for _, parent := range MergeSources(pair[1]) {
			if !IsMap(parent) {
				return nil, Errorf(pair[0], "a merge key needs a map, or a list of maps")
			}
			parents = append(parents, parent)
		}
	}
	merged := *n
	merged.Content = Inherit(own, parents)
	return &merged, nil
}

// Inherit adds to a mapping's content the entries of parents whose keys are new. An earlier parent wins.
func Inherit(content, parents []*yaml.Node) []*yaml.Node {
	taken := map[string]bool{}
	counted := 0
	for _, parent := range parents {
		for ; counted < len(content); counted += 2 {
			taken[content[counted].Value] = true
		}
		for pair := range slices.Chunk(parent.Content, 2) {
			if !taken[pair[0].Value] {
				content = append(content, pair...)
			}
		}
	}
	return content
}
