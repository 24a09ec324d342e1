package workload

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
)

// The record finds a list item by its identity, so that the list can be reordered: by its name, as in [groupName=gpu],
// or else by a digest of all that it holds besides placement. Records of versions 1 and 2 may have its position instead.

const digestKey = "#digest"

var bracketed = pattern.Lazy(`\[[^]]*\]`)

// An itemSelector is what stands between the brackets of a recorded path. A position has no key.
type itemSelector struct {
	key, value string
}

func itemSelectors(recordedPath string) []itemSelector {
	var selectors []itemSelector
	for _, text := range bracketed().FindAllString(recordedPath, -1) {
		text = strings.Trim(text, "[]")
		if key, value, hasKey := strings.Cut(text, "="); hasKey {
			selectors = append(selectors, itemSelector{key: key, value: value})
		} else {
			selectors = append(selectors, itemSelector{value: text})
		}
	}
	return selectors
}

func (s itemSelector) isName() bool {
	return s.key != "" && s.key != digestKey
}

// recordedPath returns what the record knows the workload by.
func (w Workload) recordedPath() string {
	return w.At.Format(func(item yamltree.Path) string {
		if key := NameKey(item.In(w.object.Node), item.Parent().In(w.object.Node)); key != "" {
			return key + "=" + yamltree.Text(item.In(w.object.Node), key)
		}
		return digestKey + "=" + digest(item.In(w.object.Node), w.Fields)
	})
}

// NameKey returns the key, such as name or groupName, whose value tells an item from the others of its list, or "".
func NameKey(item, list *yaml.Node) string {
	for _, key := range append([]string{"name"}, yamltree.Keys(item)...) {
		name := yamltree.Text(item, key)
		if !strings.HasSuffix(strings.ToLower(key), "name") || name == "" || strings.ContainsAny(key+name, "[]") || strings.Contains(key, "=") {
			continue
		}
		hasSameName := func(other *yaml.Node) bool { return other != item && yamltree.Text(other, key) == name }
		if !slices.ContainsFunc(list.Content, hasSameName) {
			return key
		}
	}
	return ""
}

// digest identifies a list item by all that a rewrite leaves as it is.
func digest(item *yaml.Node, fields FieldPaths) string {
	placementKeys := slices.Clone(fieldNames)
	for _, s := range fields.writable() {
		placementKeys = append(placementKeys, yamltree.Path{}.Join(s.at).Last())
	}
	return fingerprint(withoutKeys(item, placementKeys), yamltree.Canonical)
}

func withoutKeys(n *yaml.Node, keys []string) *yaml.Node {
	for key, value := range yamltree.Entries(n) {
		if slices.Contains(keys, key) {
			n = yamltree.With(n, key, nil)
		} else {
			n = yamltree.With(n, key, withoutKeys(value, keys))
		}
	}
	for i, item := range yamltree.Items(n) {
		n = yamltree.Path{}.Item(i).Set(n, withoutKeys(item, keys))
	}
	return n
}

// Match finds the workload that each entry of the record is for.
func (r *Record) Match(workloads []Workload) {
	unmatched := slices.Clone(workloads)
	take := func(e *entry, w Workload) {
		e.at = w.At
		unmatched = slices.DeleteFunc(unmatched, func(other Workload) bool { return slices.Equal(other.At, w.At) })
	}
	// Each pass is less certain than the pass before it.
	for _, fits := range []func(*entry, Workload) bool{
		func(e *entry, w Workload) bool { return e.identifies(w) && e.wasWrittenTo(w) },
		func(e *entry, w Workload) bool { return e.identifies(w) },
		func(e *entry, w Workload) bool { return e.hasPositionOf(w) && e.wasWrittenTo(w) },
		func(e *entry, w Workload) bool { return e.hasNamesOf(w) && e.wasWrittenTo(w) },
		func(e *entry, w Workload) bool { return e.hasPositionOf(w) },
	} {
		for _, e := range r.PodSpecs {
			if i := slices.IndexFunc(unmatched, func(w Workload) bool { return e.at == nil && fits(e, w) }); i >= 0 {
				take(e, unmatched[i])
			}
		}
	}
	for _, w := range workloads {
		if e := r.entryOf(w); e != nil && !e.identifies(w) {
			e.ambiguous = r.isAmbiguous(e, workloads)
		}
	}
}

// isAmbiguous reports whether an entry, which was matched without its identity, may belong to another list item.
func (r *Record) isAmbiguous(e *entry, workloads []Workload) bool {
	if e.SharesWritten || r.hasLostPosition(e, workloads) {
		return true
	}
	for _, w := range workloads {
		other := r.entryOf(w)
		switch {
		case other == nil && e.hasNamesOf(w) && e.wasWrittenTo(w):
			return true
		case other != nil && !other.identifies(w) && e.hasNamesOf(w) && e.wasWrittenTo(w) && !e.hasPlacementOf(other):
			return true
		case other != nil && !other.identifies(w) && e.canBeMistakenFor(other):
			return true
		}
	}
	return slices.ContainsFunc(r.PodSpecs, func(other *entry) bool { return other.at == nil && e.canBeMistakenFor(other) })
}

// hasLostPosition reports whether some index that is recorded for the entry's list no longer holds a recorded item. An
// item was then edited or deleted, and an item that always had the same placement may be taken for it.
func (r *Record) hasLostPosition(e *entry, workloads []Workload) bool {
	return slices.ContainsFunc(r.PodSpecs, func(other *entry) bool {
		isHeld := slices.ContainsFunc(workloads, func(w Workload) bool { return other.hasPositionOf(w) && r.Has(w) })
		return other.keys() == e.keys() && other.hasIndex() && !isHeld
	})
}

func (e *entry) hasIndex() bool {
	return slices.ContainsFunc(itemSelectors(e.Path), func(s itemSelector) bool { return s.key == "" })
}

// canBeMistakenFor reports whether two entries of one list have different originals, which were replaced by the same placement.
func (e *entry) canBeMistakenFor(other *entry) bool {
	return e.keys() == other.keys() && e.Written == other.Written && !e.hasPlacementOf(other)
}

func (e *entry) hasPlacementOf(other *entry) bool {
	return yamltree.Equal(e.reading.node, other.reading.node)
}

// sharesWritten reports whether another item of a list with no names already had the placement that is written to w.
// That item needs no entry, so nothing else in the record would tell of it.
func (r *Record) sharesWritten(w Workload, written string) bool {
	root := w.object.Node
	for _, item := range w.At.Items() {
		list := item.Parent()
		if NameKey(item.In(root), list.In(root)) != "" {
			continue
		}
		for i := range yamltree.Items(list.In(root)) {
			sibling := w
			sibling.At = slices.Concat(list.Item(i), w.At[len(item):])
			if i == item.Index() || r.Has(sibling) || !hasListItems(root, sibling.At) {
				continue
			}
			if current, err := readAt(root, sibling.At, w.Fields.writable()); err == nil && current.hasFingerprint(written) {
				return true
			}
		}
	}
	return false
}

// hasListItems reports whether root has each list item that the path goes through.
func hasListItems(root *yaml.Node, path yamltree.Path) bool {
	for _, item := range path.Items() {
		if item.Index() >= len(yamltree.Items(item.Parent().In(root))) {
			return false
		}
	}
	return true
}

// keys returns the entry's path without its list items.
func (e *entry) keys() string {
	return bracketed().ReplaceAllString(e.Path, "")
}

// selects reports whether the entry's path has the workload's keys, and each of its list items passes a test.
func (e *entry) selects(w Workload, passes func(s itemSelector, item yamltree.Path) bool) bool {
	return e.keys() == bracketed().ReplaceAllString(w.At.String(), "") && slices.EqualFunc(itemSelectors(e.Path), w.At.Items(), passes)
}

// hasNamesOf reports whether the names in the entry's path are the workload's. It ignores digests and positions.
func (e *entry) hasNamesOf(w Workload) bool {
	return e.Path == w.At.String() || e.selects(w, func(s itemSelector, item yamltree.Path) bool {
		return !s.isName() || yamltree.Text(item.In(w.object.Node), s.key) == s.value
	})
}

// identifies reports whether each list item in the entry's path has the workload's name or digest.
func (e *entry) identifies(w Workload) bool {
	if len(w.At.Items()) == 0 {
		return e.Path == w.At.String()
	}
	return e.hasNamesOf(w) && e.selects(w, func(s itemSelector, item yamltree.Path) bool {
		return s.isName() || s.key == digestKey && s.value == digest(item.In(w.object.Node), e.Fields)
	})
}

// hasPositionOf reports whether each list item in the entry's path has the workload's name or index.
func (e *entry) hasPositionOf(w Workload) bool {
	return e.hasNamesOf(w) && e.selects(w, func(s itemSelector, item yamltree.Path) bool {
		return s.isName() || s.key == "" && s.value == strconv.Itoa(item.Index())
	})
}

// wasWrittenTo reports whether the workload has the placement that replaced the entry's.
func (e *entry) wasWrittenTo(w Workload) bool {
	current, err := readAt(w.object.Node, w.At, e.Fields.writable())
	return err == nil && current.hasFingerprint(e.Written)
}

// needsIdentities reports whether the entry's path has a list item in a form that versions 1 and 2 lack.
func (e *entry) needsIdentities() bool {
	return slices.ContainsFunc(itemSelectors(e.Path), func(s itemSelector) bool { return cmp.Or(s.key, "name") != "name" })
}

// withItemsOf rewrites the paths of parents, replacing the list items of the path from with the list items of the path to.
// The record writes an item as [name=a], and a workload writes it as [0].
func withItemsOf(parents map[string]string, from, to string) map[string]string {
	if parents == nil {
		return nil
	}
	throughItems := func(path string) string { return path[:strings.LastIndexByte(path, ']')+1] }
	moved := map[string]string{}
	for path, was := range parents {
		moved[throughItems(to)+strings.TrimPrefix(path, throughItems(from))] = was
	}
	return moved
}
