package mark

import (
	"cmp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/yamltree"
)

// A comparison collects how an edited document differs from its author's.
type comparison struct {
	added        []addition
	filled       []string
	replacements []replacement
}

// An addition is an entry or a list item that the author did not write.
type addition struct {
	at    address
	value *yaml.Node
}

func (a addition) looseFingerprint() string {
	return fingerprint(a.at.loose, canonical(a.value))
}

func (a addition) exactFingerprint() string {
	return fingerprint("exact", a.at.exact, canonical(a.value))
}

// compare takes the values of two documents. An empty document is nil.
func compare(author, edited *yaml.Node) *comparison {
	c := &comparison{}
	c.documents(author, edited, address{})
	return c
}

func (c *comparison) isSame() bool {
	return len(c.added)+len(c.replacements) == 0
}

// mark gives an addition its loose fingerprint, unless that would also match a value of the author's. A fingerprint that
// stands for several additions is there once for each.
func (c *comparison) mark(edited *yaml.Node) mark {
	ofAuthor := map[string]int{} // how many values that were not added have each loose fingerprint
	walk(edited, address{}, func(a addition) { ofAuthor[a.looseFingerprint()]++ })
	for _, a := range c.added {
		ofAuthor[a.looseFingerprint()]--
	}
	var added []string
	for _, a := range c.added {
		if ofAuthor[a.looseFingerprint()] > 0 {
			added = append(added, a.exactFingerprint())
		} else {
			added = append(added, a.looseFingerprint())
		}
	}
	return mark{header: header{Added: strings.Join(added, " "), Filled: strings.Join(c.filled, " ")}, replacements: c.replacements}
}

// walk visits every entry and list item below a node, also in the strings that hold YAML.
func walk(n *yaml.Node, at address, visit func(addition)) {
	for _, child := range childrenOf(n, at) {
		visit(child)
		walk(child.value, child.at, visit)
	}
}

func childrenOf(n *yaml.Node, at address) []addition {
	var children []addition
	for key, value := range yamltree.Entries(n) {
		children = append(children, addition{at.key(key), value})
	}
	for i, item := range at.items(n) {
		children = append(children, addition{item, n.Content[i]})
	}
	for i, d := range documentsIn(n) {
		children = append(children, childrenOf(d.Value, at.document(i))...)
	}
	return children
}

func (c *comparison) documents(author, edited *yaml.Node, at address) {
	if author != nil && isEmpty(author) && !yamltree.Equal(author, edited) {
		c.filled = append(c.filled, fingerprint(at.exact))
	}
	if yamltree.IsList(author) || yamltree.IsList(edited) {
		c.lists(author, edited, at)
	} else {
		c.maps(author, edited, at)
	}
}

func (c *comparison) maps(author, edited *yaml.Node, at address) {
	keys := yamltree.Keys(author)
	for i, key := range keys {
		if yamltree.Get(edited, key) != nil || slices.Contains(keys[i+1:], key) {
			continue
		}
		removed := replacementOf(at, yamltree.Get(author, key))
		removed.Key = key
		if i+1 < len(keys) {
			removed.Before = keys[i+1]
		}
		c.replacements = append(c.replacements, removed)
	}
	for key, value := range yamltree.Entries(edited) {
		switch was := yamltree.Get(author, key); {
		case value != yamltree.Get(edited, key): // of two entries with one key, the last counts
		case was == nil:
			c.add(value, at.key(key))
		case !c.collections(was, value, at.key(key)):
			replaced := replacementOf(at, was)
			replaced.Key = key
			if isEmptyOrNull(was) && len(childrenOf(value, at)) > 0 {
				c.add(value, at.key(key))
			} else {
				replaced.Now = fingerprint(canonical(value))
			}
			c.replacements = append(c.replacements, replaced)
		}
	}
}

func isEmptyOrNull(n *yaml.Node) bool {
	return yamltree.IsNull(n) || isEmpty(n)
}

// collections compares two maps, two lists or two texts of YAML. It reports false for two other values that differ.
func (c *comparison) collections(author, edited *yaml.Node, at address) bool {
	if yamltree.Equal(author, edited) {
		return true
	}
	was, is := documentsIn(author), documentsIn(edited)
	haveSameShape := func(a, b *document.Document) bool {
		return a.Value == nil || b.Value == nil || a.Value.Kind == b.Value.Kind
	}
	switch {
	case author.Kind != edited.Kind:
		return false
	case yamltree.IsMap(author):
		c.maps(author, edited, at)
	case yamltree.IsList(author):
		c.lists(author, edited, at)
	case was != nil && slices.EqualFunc(was, is, haveSameShape):
		for i := range was {
			c.documents(was[i].Value, is[i].Value, at.document(i))
		}
	default:
		return false
	}
	if isEmpty(author) {
		c.filled = append(c.filled, fingerprint(at.exact))
	}
	return true
}

// lists pairs the items in order: first the items that are equal, and between them the maps that have the same identity.
func (c *comparison) lists(author, edited *yaml.Node, at address) {
	was, is := yamltree.Items(author), yamltree.Items(edited)
	partners := slices.Repeat([]int{-1}, len(was))
	pair(partners, len(is), func(i, j int) bool { return yamltree.Equal(was[i], is[j]) })
	pair(partners, len(is), func(i, j int) bool {
		return yamltree.IsMap(was[i]) && yamltree.IsMap(is[j]) && identityOf(was[i]) == identityOf(is[j])
	})
	for i, partner := range partners {
		if partner < 0 {
			removed := replacementOf(at, was[i])
			removed.Index = &i
			removed.IsRepeated = slices.ContainsFunc(is, func(item *yaml.Node) bool { return canonical(item) == canonical(was[i]) })
			c.replacements = append(c.replacements, removed)
		}
	}
	for j, item := range at.items(edited) {
		switch i := slices.Index(partners, j); {
		case i >= 0:
			c.collections(was[i], is[j], item)
		case holdsOnlyCollections(is[j]):
			c.add(is[j], item)
		case !c.addPatch(is[j], item):
			c.added = append(c.added, addition{item, is[j]})
		}
	}
}

// addPatch notes a new entry of a kustomization's patches as what the patch sets, and as the frame that is left without
// that. So the user may add to the patch. It reports false for any other item.
func (c *comparison) addPatch(item *yaml.Node, at address) bool {
	documents := documentsIn(yamltree.Get(item, "patch"))
	if len(documents) != 1 || strings.HasPrefix(yamltree.Text(item, "patch"), "#") {
		return false
	}
	var content comparison
	patch, atPatch := documents[0].Value, at.key("patch").document(0)
	if spec := yamltree.Get(patch, "spec"); spec != nil {
		content.add(spec, atPatch.key("spec"))
	} else if yamltree.IsList(patch) {
		content.lists(nil, patch, atPatch)
	}
	var fingerprints []string
	for _, a := range content.added {
		fingerprints = append(fingerprints, a.exactFingerprint())
	}
	frame := newUndoer(mark{header: header{Added: strings.Join(fingerprints, " ")}}).node(item, at)
	c.added = append(append(c.added, content.added...), addition{at, frame})
	return true
}

// pair gives each item that has no partner the first match between the partners of its neighbours.
func pair(partners []int, count int, matches func(i, j int) bool) {
	first := 0
	for i := range partners {
		end := count
		if next := slices.IndexFunc(partners[i:], func(j int) bool { return j >= 0 }); next >= 0 {
			end = partners[i+next]
		}
		for j := first; j < end && partners[i] < 0; j++ {
			if matches(i, j) {
				partners[i] = j
			}
		}
		first = max(first, partners[i]+1)
	}
}

// holdsOnlyCollections reports whether a list item only groups others, as a node selector term does. The user may add to it.
func holdsOnlyCollections(item *yaml.Node) bool {
	for _, value := range yamltree.Entries(item) {
		if value.Kind == yaml.ScalarNode {
			return false
		}
	}
	return yamltree.IsMap(item)
}

// add notes a new value by its smallest parts, so that what the user later adds beside them stays.
func (c *comparison) add(value *yaml.Node, at address) {
	switch {
	case len(childrenOf(value, at)) == 0:
		c.added = append(c.added, addition{at, value})
	case yamltree.IsMap(value):
		c.maps(nil, value, at)
	case yamltree.IsList(value):
		c.lists(nil, value, at)
	default:
		for i, d := range documentsIn(value) {
			c.documents(nil, d.Value, at.document(i))
		}
	}
}

func replacementOf(in address, was *yaml.Node) replacement {
	isFlow := was.Style&yaml.FlowStyle != 0 && len(was.Content) > 0
	return replacement{In: in.exact, Was: *restyled(was, 0), IsFlow: isFlow}
}

// restyled returns a copy of a tree without its positions, comments and anchors, and with a style for its collections.
// Scalars keep their quotes.
func restyled(n *yaml.Node, style yaml.Style) *yaml.Node {
	if yamltree.IsNull(n) {
		return yamltree.Null(cmp.Or(n.Value, "null"))
	}
	if n.Kind == yaml.ScalarNode {
		return &yaml.Node{Kind: n.Kind, Tag: n.Tag, Value: n.Value, Style: n.Style, Line: n.Line}
	}
	copied := &yaml.Node{Kind: n.Kind, Style: style}
	for _, child := range n.Content {
		copied.Content = append(copied.Content, restyled(child, style))
	}
	return copied
}
