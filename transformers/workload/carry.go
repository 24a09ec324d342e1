package workload

import (
	"slices"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// This file merges three placements: the author's original, what a run wrote in its place, and the edited placement that
// someone has made of that since. The result is the original with the same edit.

// A merger makes one such merge.
type merger struct {
	// guessed says that the edit touched what the run had written or respelled, so the result may not mean the same.
	guessed bool
}

const termsKey = "nodeSelectorTerms"

// value merges the values of a key. Any of them may be nil, and so may the result.
func (m *merger) value(key string, original, written, edited *yaml.Node) *yaml.Node {
	switch {
	case sameEntries(written, edited):
		return original
	case sameEntries(original, written) && edited == nil:
		return nil
	case sameEntries(original, written):
		return yamltree.Fresh(edited)
	case yamltree.IsMap(written) || yamltree.IsMap(edited):
		return m.mapping(original, written, edited)
	case key == termsKey:
		return listOrNil(original, m.terms(yamltree.Items(original), yamltree.Items(written), yamltree.Items(edited)))
	case yamltree.IsList(written) || yamltree.IsList(edited):
		return listOrNil(original, m.list(yamltree.Items(original), yamltree.Items(written), yamltree.Items(edited)))
	}
	m.guessed = true
	if edited == nil {
		return nil
	}
	return yamltree.Fresh(edited)
}

func (m *merger) mapping(original, written, edited *yaml.Node) *yaml.Node {
	merged := original
	for _, key := range slices.Concat(yamltree.Keys(edited), yamltree.Keys(written)) {
		merged = yamltree.With(merged, key, m.value(key, yamltree.Get(original, key), yamltree.Get(written, key), yamltree.Get(edited, key)))
	}
	if len(yamltree.Keys(merged)) == 0 {
		return nil
	}
	return merged
}

// list merges lists of entries, such as tolerations. An added entry that resembles a removed entry is taken to replace it.
func (m *merger) list(original, written, edited []*yaml.Node) []*yaml.Node {
	merged := slices.Clone(original)
	added := entriesNotIn(edited, written)
	respelled := entriesNotIn(original, written)
	for _, removed := range entriesNotIn(written, edited) {
		at := indexOfEntry(merged, removed)
		if at < 0 {
			m.guessed = true
			at = slices.Index(merged, mostAlike(respelled, removed))
		}
		switch replacement := mostAlike(added, removed); {
		case at < 0:
		case replacement == nil:
			merged = slices.Delete(merged, at, at+1)
		default:
			merged[at] = m.value("", merged[at], removed, replacement)
			added = entriesNotIn(added, []*yaml.Node{replacement})
		}
	}
	merged = slices.DeleteFunc(merged, isEmpty)
	for _, entry := range added {
		if indexOfEntry(respelled, entry) < 0 {
			merged = slices.Insert(merged, placeFor(entry, edited, merged), yamltree.Fresh(entry))
		}
	}
	return merged
}

// placeFor returns the index in merged that keeps an entry of edited before the entries that follow it there.
func placeFor(entry *yaml.Node, edited, merged []*yaml.Node) int {
	for _, next := range edited[slices.Index(edited, entry)+1:] {
		if at := indexOfEntry(merged, next); at >= 0 {
			return at
		}
	}
	return len(merged)
}

// terms merges required terms. They are alternatives, and a run may have added, split or removed terms.
func (m *merger) terms(original, written, edited []*yaml.Node) []*yaml.Node {
	var merged []*yaml.Node
	if len(original) == 0 {
		original = []*yaml.Node{nil} // any node
	}
	switch {
	case len(written) == 0: // the new requirement holds on top of the author's
		for _, term := range original {
			for _, added := range edited {
				merged = append(merged, m.value("", term, nil, added))
			}
		}
	case len(written) == 1 && len(edited) == 0:
		for _, term := range original {
			merged = append(merged, m.value("", term, written[0], nil))
		}
	case len(written) != len(edited):
		m.guessed = true
		merged = m.list(original, written, edited)
	case len(written) == len(original):
		m.guessed = m.guessed || len(written) > 1
		for i, term := range original {
			merged = append(merged, m.value("", term, written[i], edited[i]))
		}
	default: // each term that the run has made of the author's must have the same edit
		m.guessed = true
		for _, term := range original {
			i := max(slices.Index(written, mostAlike(written, term)), 0)
			merged = append(merged, m.value("", term, written[i], edited[i]))
		}
	}
	if slices.ContainsFunc(merged, isEmpty) { // a term that asks for nothing removes the whole requirement
		m.guessed = m.guessed || len(merged) > 1
		return nil
	}
	return merged
}

func listOrNil(list *yaml.Node, items []*yaml.Node) *yaml.Node {
	if len(items) == 0 {
		return nil
	}
	return yamltree.WithItems(list, items)
}

// isEmpty is false of a null, which a nodeSelector reads as a label with no value.
func isEmpty(n *yaml.Node) bool {
	return n == nil || n.Kind != yaml.ScalarNode && yamltree.IsHollow(n)
}

// sameEntries reports whether two values are equal but for the order of their lists, and for empty maps and lists.
func sameEntries(a, b *yaml.Node) bool {
	switch {
	case isEmpty(a) || isEmpty(b):
		return isEmpty(a) && isEmpty(b)
	case yamltree.IsList(a) && yamltree.IsList(b):
		return len(a.Content) == len(b.Content) && len(entriesNotIn(a.Content, b.Content)) == 0
	case yamltree.IsMap(a) && yamltree.IsMap(b):
		differs := func(key string) bool { return !sameEntries(yamltree.Get(a, key), yamltree.Get(b, key)) }
		isOnlyInB := func(key string) bool { return yamltree.Get(a, key) == nil && differs(key) }
		return !slices.ContainsFunc(yamltree.Keys(a), differs) && !slices.ContainsFunc(yamltree.Keys(b), isOnlyInB)
	}
	return yamltree.Equal(a, b)
}

func indexOfEntry(list []*yaml.Node, entry *yaml.Node) int {
	return slices.IndexFunc(list, func(other *yaml.Node) bool { return sameEntries(other, entry) })
}

// entriesNotIn returns list without one entry for each entry of other.
func entriesNotIn(list, other []*yaml.Node) []*yaml.Node {
	rest := slices.Clone(list)
	for _, entry := range other {
		if i := indexOfEntry(rest, entry); i >= 0 {
			rest = slices.Delete(rest, i, i+1)
		}
	}
	return rest
}

// mostAlike returns the candidate that shares the most values with entry, or nil if no candidate shares any.
func mostAlike(candidates []*yaml.Node, entry *yaml.Node) *yaml.Node {
	var best *yaml.Node
	most := 0
	for _, candidate := range candidates {
		if shared := sharedValues(candidate, entry); shared > most {
			best = candidate
			most = shared
		}
	}
	return best
}

func sharedValues(a, b *yaml.Node) int {
	if a != nil && a.Kind == yaml.ScalarNode && yamltree.Equal(a, b) {
		return 1
	}
	shared := 0
	for key, value := range yamltree.Entries(a) {
		shared += sharedValues(value, yamltree.Get(b, key))
	}
	for _, item := range yamltree.Items(a) {
		for _, other := range yamltree.Items(b) {
			shared += sharedValues(item, other)
		}
	}
	return shared
}
