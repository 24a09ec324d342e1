package yamltree

import (
	"hash/maphash"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Equal reports whether two trees hold the same data.
func Equal(a, b *yaml.Node) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind:
		return false
	case a.Kind == yaml.ScalarNode:
		return a.Value == b.Value && a.Tag == b.Tag || scalarJSON(a) == scalarJSON(b)
	case a.Kind == yaml.SequenceNode:
		return slices.EqualFunc(a.Content, b.Content, Equal)
	}
	for key, value := range Entries(a) {
		if !Equal(value, Get(b, key)) {
			return false
		}
	}
	for key := range Entries(b) {
		if Get(a, key) == nil {
			return false
		}
	}
	return true
}

var seed = maphash.MakeSeed()

// hash is the same for equal trees. It counts only strings, which have one spelling, and a repeated key once.
func hash(n *yaml.Node) (sum uint64) {
	if n.Kind == yaml.ScalarNode && n.Tag == yaml.NodeTagString {
		return maphash.String(seed, n.Value)
	}
	for _, item := range Items(n) {
		sum += hash(item)
	}
	for key, value := range Entries(n) {
		if Get(n, key) == value {
			sum += hash(value)
		}
	}
	return sum
}
