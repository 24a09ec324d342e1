package mark

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/fn/internal/document"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// An undoer applies a mark to a document that the user may have edited since.
type undoer struct {
	mark
	unfound    map[string]int // how many additions with each fingerprint are yet to be found
	isRestored []bool         // by replacement
	err        error
}

func newUndoer(m mark) *undoer {
	u := &undoer{mark: m, unfound: map[string]int{}, isRestored: make([]bool, len(m.replacements))}
	for _, added := range strings.Fields(m.Added) {
		u.unfound[added]++
	}
	return u
}

// undoValues returns a document's text with its author's values, and the number of additions that are no longer in it.
func (m mark) undoValues(d *document.Document) (text string, missing int, err error) {
	u := newUndoer(m)
	text = u.document(d, address{})
	if i := slices.Index(u.isRestored, false); i >= 0 {
		r := m.replacements[i]
		return "", 0, fmt.Errorf("%s was edited or moved since set-placement replaced it, so the author's value in the mark %s cannot be put back. "+
			"To keep the edit, delete the mark's line for it; to get the author's value, revert the edit", r.name(), Key)
	}
	for _, count := range u.unfound {
		if count < 0 {
			return "", 0, errors.New("a value that set-placement added was copied since, so there is no telling which is its own. " +
				"Take the copy out, or delete the lines of the mark " + Key + " to keep the values as they are now")
		}
		missing += count
	}
	return text, missing, u.err
}

var ownSteps = pattern.Lazy(`/~[id][0-9a-f.]*`)

// name returns the path of the value, for a message.
func (r replacement) name() string {
	path := strings.NewReplacer("/", ".", "~1", "/", "~0", "~").Replace(ownSteps().ReplaceAllString(r.In, ""))
	return "`" + strings.Trim(path+"."+r.Key, ".") + "`"
}

func (u *undoer) document(d *document.Document, at address) string {
	text := d.Text()
	switch value := u.node(d.Value, at); {
	case value == d.Value:
	case d.Value == nil || isEmpty(d.Value):
		text = document.Filled(text, value)
	case isEmpty(value) && u.wasEmpty(at):
		brackets, _ := yamltree.JSON(value) // it has no entry that could fail
		text = document.WithLines(document.Emptied(text), append(brackets, '\n'), text)
	case isEmpty(value):
		text = document.Emptied(text)
	default:
		var err error
		text, err = d.Rewrite(value)
		u.err = cmp.Or(u.err, err)
	}
	return string(text)
}

func (u *undoer) wasEmpty(at address) bool {
	return slices.Contains(strings.Fields(u.Filled), fingerprint(at.exact))
}

// node returns n itself if nothing below it changes.
func (u *undoer) node(n *yaml.Node, at address) *yaml.Node {
	switch documents := documentsIn(n); {
	case n == nil || yamltree.IsMap(n):
		return u.entries(n, at)
	case yamltree.IsList(n):
		return u.items(n, at)
	case documents != nil:
		text := ""
		for i, d := range documents {
			text += u.document(d, at.document(i))
		}
		if text != n.Value {
			return textNode(text)
		}
	}
	return n
}

func textNode(text string) *yaml.Node {
	n := yamltree.String(text)
	if strings.Contains(text, "\n") {
		n.Style = yaml.LiteralStyle
	}
	return n
}

// child returns nil for an addition, and for a collection that was made only to hold additions.
func (u *undoer) child(value *yaml.Node, at address) *yaml.Node {
	if u.take(addition{at, value}) {
		return nil
	}
	undone := u.node(value, at)
	if undone != value && (isEmpty(undone) && !u.wasEmpty(at) || u.take(addition{at, undone})) {
		return nil
	}
	return undone
}

// take reports whether the mark has an addition, and counts it as found.
func (u *undoer) take(a addition) bool {
	for _, added := range []string{a.exactFingerprint(), a.looseFingerprint()} {
		if _, isAdded := u.unfound[added]; isAdded {
			u.unfound[added]--
			return true
		}
	}
	return false
}

func (u *undoer) entries(n *yaml.Node, at address) *yaml.Node {
	undone := n
	for key, value := range yamltree.Entries(n) {
		if value != yamltree.Get(n, key) {
			continue
		}
		child := u.child(value, at.key(key))
		if i := slices.IndexFunc(u.replacements, func(r replacement) bool { return r.In == at.exact && r.Index == nil && r.Key == key }); i >= 0 {
			child, u.isRestored[i] = u.replacements[i].restoreOver(child)
		}
		undone = yamltree.With(undone, key, child)
	}
	for i, r := range slices.Backward(u.replacements) {
		if r.In == at.exact && r.Index == nil && yamltree.Get(n, r.Key) == nil {
			undone = yamltree.WithBefore(undone, yamltree.String(r.Key), r.value(), r.Before)
			u.isRestored[i] = true
		}
	}
	return undone
}

// restoreOver returns what a key is to hold, given what it holds without the additions. It reports false if the author's
// value would be lost.
func (r replacement) restoreOver(present *yaml.Node) (*yaml.Node, bool) {
	was := r.value()
	switch {
	case present == nil, r.Now == fingerprint(canonical(present)):
		return was, true
	case isEmptyOrNull(was), canonical(present) == canonical(was):
		return present, true
	case yamltree.IsMap(was) && yamltree.IsMap(present): // the user has made a map where the author's was removed
		for key, value := range yamltree.Entries(was) {
			if own := yamltree.Get(present, key); own == nil {
				present = yamltree.With(present, key, value)
			} else if canonical(own) != canonical(value) {
				return present, false
			}
		}
		return present, true
	}
	return present, false
}

func (r replacement) value() *yaml.Node {
	switch {
	case r.IsFlow:
		return restyled(&r.Was, yaml.FlowStyle)
	case r.Was.Tag == yaml.NodeTagString && strings.Contains(r.Was.Value, "\n"):
		return textNode(r.Was.Value)
	}
	return restyled(&r.Was, 0)
}

func (u *undoer) items(n *yaml.Node, at address) *yaml.Node {
	var items []*yaml.Node
	for i, item := range at.items(n) {
		if child := u.child(n.Content[i], item); child != nil {
			items = append(items, child)
		}
	}
	for i, r := range u.replacements {
		if r.In != at.exact || r.Index == nil {
			continue
		}
		isPutBack := slices.ContainsFunc(n.Content, func(item *yaml.Node) bool { return canonical(item) == canonical(r.value()) })
		if !isPutBack || r.IsRepeated {
			items = slices.Insert(items, min(max(*r.Index, 0), len(items)), r.value())
		}
		u.isRestored[i] = true
	}
	if slices.Equal(items, n.Content) {
		return n
	}
	return yamltree.WithItems(n, items)
}
