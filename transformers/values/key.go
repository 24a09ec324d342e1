package values

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// A field is a placement field of a pod spec.
type field string

const (
	noField      field = ""
	nodeSelector field = "nodeSelector"
	affinity     field = "affinity"
	tolerations  field = "tolerations"
	spread       field = "topologySpreadConstraints"
)

var fields = []field{nodeSelector, affinity, tolerations, spread}

// otherAffinity matches the keys that are named like an affinity, and hold something else.
var otherAffinity = pattern.Lazy(`(session|pod|anti|cpu|client)affinity$`)

// plain returns a name in lower case, without what joins its words.
func plain(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", ""), "-", "")
}

// fieldOf returns the field that a key's name suggests, as nodeSelector, jobNodeSelectors and node_selector all do.
func fieldOf(name string) field {
	switch name = strings.TrimSuffix(plain(name), "s"); {
	case strings.HasSuffix(name, "nodeselector"):
		return nodeSelector
	case strings.HasSuffix(name, "affinity") && !otherAffinity().MatchString(name):
		return affinity
	case strings.HasSuffix(name, "toleration"):
		return tolerations
	case strings.HasSuffix(name, "topologyspreadconstraint"):
		return spread
	}
	return noField
}

func isNamedLikeField(name string) bool {
	return fieldOf(name) != noField
}

// A key is a value that may set a field of some workloads.
type key struct {
	path  []string
	field field

	isInLibrary bool // so it is at best a default for a key of the chart's own

	isText     bool      // it is tried as YAML in a string, though no value says that it is text
	wasRefused bool      // alone, in one of the two types
	wasProbed  bool      // the chart has taken a marker in it
	reaches    []*target // as the marker has shown
}

func (k *key) String() string {
	return strings.ReplaceAll(strings.Join(k.path, "."), ".[", "[")
}

// list returns the path of the outermost list that the key is in, or nil.
func (k *key) list() []string {
	if i := slices.IndexFunc(k.path, isIndex); i > 0 {
		return k.path[:i]
	}
	return nil
}

// isNodeAffinity reports whether the key holds only that part of an affinity.
func (k *key) isNodeAffinity() bool {
	return strings.HasSuffix(plain(k.path[len(k.path)-1]), "nodeaffinity")
}

// compareKeys puts the most specific first.
func compareKeys(a, b *key) int {
	rank := func(k *key) int {
		switch {
		case k.isInLibrary:
			return 2
		case k.path[0] == "global":
			return 1
		}
		return 0
	}
	return cmp.Or(len(a.reaches)-len(b.reaches), rank(a)-rank(b), len(b.path)-len(a.path), len(a.String())-len(b.String()), slices.Compare(a.path, b.path))
}

// splitByMention returns the keys of whose paths an error names the most steps, and the others. Helm's error for a schema
// names the value that it refuses.
func splitByMention(keys []*key, err error) (suspects, others []*key) {
	words := strings.FieldsFunc(err.Error(), func(r rune) bool { return strings.ContainsRune(` /.:,'"<>`, r) })
	mentions := map[*key]int{}
	most := 0
	for _, k := range keys {
		for _, step := range k.path {
			if slices.Contains(words, step) {
				mentions[k]++
			}
		}
		most = max(most, mentions[k])
	}
	for _, k := range keys {
		if mentions[k] == most {
			suspects = append(suspects, k)
		} else {
			others = append(others, k)
		}
	}
	return suspects, others
}

// keysOf returns a key for each path that leads to or through a name like a field's.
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
