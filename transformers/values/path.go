package values

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// A path into values is a list of steps. A step is a map's key, or the index of a list's item, such as "[0]".

func isIndex(step string) bool {
	return strings.HasPrefix(step, "[")
}

// indexIn returns the item of n that a step names, if it names an item.
func indexIn(n *yaml.Node, step string) (int, bool) {
	index, err := strconv.Atoi(strings.Trim(step, "[]"))
	return index, err == nil && index >= 0 && index < len(yamltree.Items(n))
}

// get returns nil if the path leads nowhere.
func get(n *yaml.Node, path []string) *yaml.Node {
	for _, step := range path {
		if index, isItem := indexIn(n, step); isItem {
			n = n.Content[index]
		} else {
			n = yamltree.Get(n, step)
		}
	}
	return n
}

// with returns root with a value at a path. A nil value removes the key, and the maps that this leaves empty, but no item.
func with(root *yaml.Node, path []string, value *yaml.Node) *yaml.Node {
	if value == get(root, path) {
		return root
	}
	if len(path) > 1 {
		value = with(get(root, path[:1]), path[1:], value)
	}
	if index, isItem := indexIn(root, path[0]); isItem {
		items := slices.Clone(root.Content)
		items[index] = value
		return yamltree.WithItems(root, items)
	}
	if len(path) > 1 && len(value.Content) == 0 {
		value = nil
	}
	return yamltree.With(root, path[0], value)
}

// pathsIn returns the path of each value in a tree of maps, and of each map on the way.
func pathsIn(values *yaml.Node) [][]string {
	var paths [][]string
	for name, value := range yamltree.Entries(values) {
		paths = append(paths, below(name, pathsIn(value))...)
	}
	return paths
}

// pathsWithItems is pathsIn, but it also enters lists.
func pathsWithItems(values *yaml.Node) [][]string {
	var paths [][]string
	for name, value := range yamltree.Entries(values) {
		paths = append(paths, below(name, pathsWithItems(value))...)
	}
	for index, item := range yamltree.Items(values) {
		paths = append(paths, below("["+strconv.Itoa(index)+"]", pathsWithItems(item))...)
	}
	return paths
}

// below returns the path of a step, and the others after it.
func below(step string, others [][]string) [][]string {
	paths := [][]string{{step}}
	for _, path := range others {
		paths = append(paths, append([]string{step}, path...))
	}
	return paths
}
