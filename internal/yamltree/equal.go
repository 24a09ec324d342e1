package yamltree

import (
	"bytes"
	"hash/maphash"
	"maps"
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Equal reports whether two trees hold the same data. The order of keys and the spelling of numbers don't count.
func Equal(a, b *yaml.Node) bool {
	return comparison{}.equal(a, b)
}

// EqualButForNulls is Equal, except that either tree may say `key: null` where the other lacks the key. That is the
// only way to cancel a key that a merge key brings in.
func EqualButForNulls(a, b *yaml.Node) bool {
	return comparison{nullCancels: true}.equal(a, b)
}

// IsExplicitNull reports whether n is a null that is written as that word.
func IsExplicitNull(n *yaml.Node) bool {
	return n != nil && IsNull(n) && n.Value == "null"
}

type comparison struct {
	nullCancels bool
}

func (c comparison) equal(a, b *yaml.Node) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind:
		return false
	case a.Kind == yaml.ScalarNode:
		return equalScalars(a, b)
	case a.Kind == yaml.SequenceNode:
		return slices.EqualFunc(a.Content, b.Content, c.equal)
	case !sameKeysInOrder(a, b):
		// Of duplicate keys the last counts, as in Kubernetes.
		inA := maps.Collect(Entries(a))
		inB := maps.Collect(Entries(b))
		return c.contains(inA, inB) && c.hasKeys(inB, inA)
	}
	for i := 1; i < len(a.Content); i += 2 {
		if !c.equal(a.Content[i], b.Content[i]) {
			return false
		}
		// A key may be a collection, as in an unquoted {{ .Value }}.
		if key := a.Content[i-1]; key.Kind != yaml.ScalarNode && !c.equal(key, b.Content[i-1]) {
			return false
		}
	}
	return true
}

func equalScalars(a, b *yaml.Node) bool {
	if a.Tag == b.Tag && (a.Value == b.Value || a.Tag == yaml.NodeTagString) {
		return a.Value == b.Value
	}
	return bytes.Equal(appendScalar(nil, a), appendScalar(nil, b))
}

func sameKeysInOrder(a, b *yaml.Node) bool {
	if len(a.Content) != len(b.Content) {
		return false
	}
	for i := 0; i < len(a.Content); i += 2 {
		if a.Content[i].Value != b.Content[i].Value {
			return false
		}
	}
	return true
}

// contains reports whether whole has each entry of part.
func (c comparison) contains(whole, part map[string]*yaml.Node) bool {
	for key, value := range part {
		if other := whole[key]; other != nil && !c.equal(other, value) {
			return false
		}
	}
	return c.hasKeys(whole, part)
}

// hasKeys reports whether whole has each key of part.
func (c comparison) hasKeys(whole, part map[string]*yaml.Node) bool {
	for key, value := range part {
		isCancelled := c.nullCancels && IsExplicitNull(value)
		if whole[key] == nil && !isCancelled {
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
