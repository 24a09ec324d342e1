package yamltree

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// Merge makes in source the change that turns before into after, where before is what a Go type saw of source.
// What the change doesn't touch stays source's own, and so does what the type didn't see.
func Merge(source, before, after *yaml.Node) *yaml.Node {
	switch {
	case Equal(before, after):
		return source
	case IsMap(source) && IsMap(after):
		return mergeMaps(source, before, after)
	case IsMap(source) && after == nil:
		if rest := mergeMaps(source, before, nil); len(rest.Content) > 0 {
			return rest
		}
	case IsList(source) && IsList(after) && len(source.Content) == len(Items(before)):
		return mergeLists(source, Items(before), after.Content)
	}
	return after
}

func mergeMaps(source, before, after *yaml.Node) *yaml.Node {
	merged := source
	for key, old := range Entries(before) {
		if Get(after, key) == nil {
			merged = With(merged, key, Merge(Get(source, key), old, nil))
		}
	}
	// Backwards, so that each new key finds the key that is to follow it.
	next := ""
	for _, key := range slices.Backward(Keys(after)) {
		merged = WithBefore(merged, KeyNode(after, key), Merge(Get(source, key), Get(before, key), Get(after, key)), next)
		if Get(merged, key) != nil {
			next = key
		}
	}
	return merged
}

// mergeLists keeps the items that are in both lists. Between two of them, it takes the first changed item of after
// to be an edit of the first of before, and so on.
func mergeLists(source *yaml.Node, before, after []*yaml.Node) *yaml.Node {
	merged := clone(source)
	merged.Content = nil
	next := 0 // the first item of before that is not accounted for
	var changed []*yaml.Node
	flush := func(until int) {
		for _, item := range changed {
			if next < until {
				item = Merge(source.Content[next], before[next], item)
				next++
			}
			merged.Content = append(merged.Content, item)
		}
		changed = nil
	}
	places := map[uint64][]int{}
	for i, item := range before {
		places[hash(item)] = append(places[hash(item)], i)
	}
	for _, item := range after {
		alike := places[hash(item)]
		found := slices.IndexFunc(alike, func(i int) bool { return i >= next && Equal(before[i], item) })
		if found < 0 {
			changed = append(changed, item)
			continue
		}
		kept := alike[found]
		flush(kept)
		merged.Content = append(merged.Content, source.Content[kept])
		next = kept + 1
	}
	flush(len(before))
	return merged
}
