package values

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A field is one of a pod spec's placement.
type field string

const (
	noField      field = ""
	nodeSelector field = "nodeSelector"
	affinity     field = "affinity"
	tolerations  field = "tolerations"
	spread       field = "topologySpreadConstraints"
)

var fields = []field{nodeSelector, affinity, tolerations, spread}

// otherAffinity matches the keys that are named like one, and hold something else.
var otherAffinity = regexp.MustCompile(`(session|pod|anti|cpu|client)affinity$`)

// fieldOf returns the one that a key's name suggests.
func fieldOf(name string) field {
	name = strings.ToLower(name)
	for _, f := range fields {
		if strings.HasSuffix(name, strings.ToLower(string(f))) && !otherAffinity.MatchString(name) {
			return f
		}
	}
	return noField
}

func isNamedLikeField(name string) bool {
	return fieldOf(name) != noField
}

// A key is a value that may set a field of some workloads.
type key struct {
	path    []string
	field   field
	reaches []*target // as a probe has shown
}

func (k *key) String() string {
	return strings.ReplaceAll(strings.Join(k.path, "."), ".[", "[")
}

// isNodeAffinity reports whether the key holds only that part of an affinity.
func (k *key) isNodeAffinity() bool {
	return strings.HasSuffix(strings.ToLower(k.String()), "nodeaffinity")
}

// compareKeys puts the most specific first.
func compareKeys(a, b *key) int {
	rank := func(k *key) int {
		if k.path[0] == "global" {
			return 1
		}
		return 0
	}
	return cmp.Or(len(a.reaches)-len(b.reaches), rank(a)-rank(b), len(b.path)-len(a.path), len(a.String())-len(b.String()), slices.Compare(a.path, b.path))
}

// keysOf returns one for each of the paths that leads to or through a name like a field's.
func keysOf(paths [][]string) []*key {
	var keys []*key
	seen := map[string]bool{}
	for _, path := range paths {
		i := slices.IndexFunc(path, isNamedLikeField)
		if i < 0 {
			continue
		}
		if k := (&key{path: path[:i+1], field: fieldOf(path[i])}); !seen[k.String()] {
			seen[k.String()] = true
			keys = append(keys, k)
		}
	}
	return keys
}

// canHold reports whether a key could be set among these values, and be what its name suggests.
func canHold(values *yaml.Node, k *key) bool {
	for i, step := range k.path {
		n := get(values, k.path[:i])
		if _, isItem := indexIn(n, step); !isItem && !yamltree.IsNull(n) && !yamltree.IsMap(n) {
			return false
		}
	}
	n := get(values, k.path)
	return yamltree.IsNull(n) || n.Kind != yaml.ScalarNode || n.ShortTag() == yaml.NodeTagString
}
