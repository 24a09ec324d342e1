package yamltree

import (
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// A Path leads from an object to a node inside it.
type Path []step

type step struct {
	key  string
	item int // -1 if the step is a key
}

// Key returns p and then key.
func (p Path) Key(key string) Path {
	return append(slices.Clip(p), step{key, -1})
}

// Item returns p and then an index.
func (p Path) Item(i int) Path {
	return append(slices.Clip(p), step{item: i})
}

// Join returns p and then the keys of a dotted path.
func (p Path) Join(dotted string) Path {
	for key := range strings.FieldsFuncSeq(dotted, func(r rune) bool { return r == '.' }) {
		p = p.Key(key)
	}
	return p
}

// Parent returns p without its last step.
func (p Path) Parent() Path {
	return slices.Clip(p[:max(len(p)-1, 0)])
}

// Last returns the key that p ends with, or "".
func (p Path) Last() string {
	if len(p) == 0 {
		return ""
	}
	return p[len(p)-1].key
}

// HasPrefix reports whether p leads through other.
func (p Path) HasPrefix(other Path) bool {
	return len(p) >= len(other) && slices.Equal(p[:len(other)], other)
}

// Along returns the path that a dotted path stands for near p. As far as the two have the same keys, it takes the same
// list items, and for a * the same key.
func (p Path) Along(dotted string) Path {
	keys := strings.Split(dotted, ".")
	shared := 0
	for ; shared < len(p); shared++ {
		if p[shared].item >= 0 {
			continue
		}
		if len(keys) == 0 || keys[0] != p[shared].key && keys[0] != "*" {
			break
		}
		keys = keys[1:]
	}
	return p[:shared].Join(strings.Join(keys, "."))
}

// Pointer writes the path as a JSON pointer.
func (p Path) Pointer() string {
	var text strings.Builder
	for _, s := range p {
		if s.item < 0 {
			text.WriteString("/" + strings.ReplaceAll(strings.ReplaceAll(s.key, "~", "~0"), "/", "~1"))
		} else {
			text.WriteString("/" + strconv.Itoa(s.item))
		}
	}
	return text.String()
}

// FromPointer reads a JSON pointer into root.
func FromPointer(pointer string, root *yaml.Node) Path {
	var p Path
	for token := range strings.SplitSeq(strings.TrimPrefix(pointer, "/"), "/") {
		if i, err := strconv.ParseUint(token, 10, 31); err == nil && int(i) < len(Items(p.In(root))) {
			p = p.Item(int(i))
		} else {
			p = p.Key(strings.ReplaceAll(strings.ReplaceAll(token, "~1", "/"), "~0", "~"))
		}
	}
	return p
}

// Keys returns the path's keys, without its indexes.
func (p Path) Keys() []string {
	var keys []string
	for _, s := range p {
		if s.item < 0 {
			keys = append(keys, s.key)
		}
	}
	return keys
}

// Items returns the starts of p that end in a list item.
func (p Path) Items() []Path {
	var items []Path
	for i, s := range p {
		if s.item >= 0 {
			items = append(items, slices.Clip(p[:i+1]))
		}
	}
	return items
}

// Index returns the position of the list item that p ends with.
func (p Path) Index() int {
	return p[len(p)-1].item
}

// Format writes the path with what selector returns for each list item between brackets.
func (p Path) Format(selector func(item Path) string) string {
	var text strings.Builder
	for i, s := range p {
		if s.item < 0 {
			text.WriteString("." + s.key)
		} else {
			text.WriteString("[" + selector(p[:i+1]) + "]")
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// String writes the path as in spec.shards[0].pod.
func (p Path) String() string {
	return p.Format(func(item Path) string { return strconv.Itoa(item.Index()) })
}

// Named is like String, but gives a list item of root by its name, as in spec.shards[name=a].pod, if that tells it from
// the others.
func (p Path) Named(root *yaml.Node) string {
	return p.Format(func(item Path) string {
		name := Text(item.In(root), "name")
		isNamesake := func(other *yaml.Node) bool { return other != item.In(root) && Text(other, "name") == name }
		if name == "" || slices.ContainsFunc(item.Parent().In(root).Content, isNamesake) {
			return strconv.Itoa(item.Index())
		}
		return "name=" + name
	})
}

// In returns the node at p in root, or nil.
func (p Path) In(root *yaml.Node) *yaml.Node {
	for _, s := range p {
		switch {
		case s.item < 0:
			root = Get(root, s.key)
		case s.item < len(Items(root)):
			root = root.Content[s.item]
		default:
			return nil
		}
	}
	return root
}

// Existing returns as much of p as leads through mappings and sequences that root has.
func (p Path) Existing(root *yaml.Node) Path {
	for len(p) > 0 && IsNull(p.In(root)) {
		p = p.Parent()
	}
	return p
}

// Set returns root with value at p. It creates missing mappings on the way, and a nil value removes the last key.
func (p Path) Set(root, value *yaml.Node) *yaml.Node {
	if len(p) == 0 {
		return value
	}
	old := p[:1].In(root)
	value = p[1:].Set(old, value)
	switch {
	case value == old:
		return root
	case p[0].item < 0:
		return With(root, p[0].key, value)
	}
	changed := clone(root)
	changed.Content[p[0].item] = value
	return changed
}
