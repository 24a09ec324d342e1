package workload

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// An Original is the placement that a workload's author wrote.
type Original struct {
	Reading
	Present bool // the workload's path was there
	before  map[string]string
	parents map[string]string
	formats map[string]formatting
}

// Original returns the author's placement of w. That is current if there is no record of w, or if w was edited since: see EditOf.
// To put the recorded placement back by hand is no edit.
func (r *Record) Original(w Workload, current Reading) (original Original, edited bool) {
	e := r.entryOf(w)
	if e != nil && current.hasFingerprint(e.Written) {
		return e.original(w, current), false
	}
	return w.asOriginal(current), e != nil && !current.Equal(e.reading.Placement)
}

// original returns the placement that the entry has recorded for w.
func (e *entry) original(w Workload, current Reading) Original {
	original := Original{Reading: e.reading, before: e.Before, parents: withItemsOf(e.Parents, e.Path, w.At.String()), formats: e.Formatting}
	if e.Parents == nil && len(e.reading.node.Content) == 0 && w.hasOnlyPlacement(current) {
		original.parents = w.usualParents()
	}
	original.Present = !w.wasMissing(original.parents) || !yamltree.IsHollow(e.reading.node)
	return original
}

// asOriginal takes the workload's present placement for its author's.
func (w Workload) asOriginal(current Reading) Original {
	original := Original{Reading: current, Present: !w.IsMissing(), before: map[string]string{}, parents: w.parents()}
	for _, s := range w.Fields.writable() {
		if path := w.At.Join(s.at); path.In(w.object.Node) != nil {
			original.before[s.at] = following(yamltree.Keys(path.Parent().In(w.object.Node)), path.Last())
		}
	}
	return original
}

// usualParents returns the parents that an entry need not list: the path of a standard row that creates its path.
func (w Workload) usualParents() map[string]string {
	if !w.Standard || !w.Create {
		return nil
	}
	return map[string]string{w.At.String(): absent}
}

func (w Workload) hasOnlyPlacement(current Reading) bool {
	return len(yamltree.Keys(w.spec())) == len(yamltree.Keys(current.node))
}

func (w Workload) wasMissing(parents map[string]string) bool {
	for length := range len(w.At) {
		if was, recorded := parents[w.At[:length+1].String()]; recorded && was != emptyMap {
			return true
		}
	}
	return false
}

// next returns the first key of spec that followed name in the original, "" for the end, or nil if it isn't known.
func (o Original) next(name string, spec *yaml.Node) *string {
	for range fieldNames {
		next, known := o.before[name]
		if !known {
			break
		}
		if next == "" || yamltree.Get(spec, next) != nil {
			return &next
		}
		name = next
	}
	return nil
}

// Remember records that the original placement of w, which is current in the input, is replaced by what root has.
func (r *Record) Remember(w Workload, original Original, current Reading, root *yaml.Node) error {
	written, err := gather(w.At.In(root), w.Fields.writable())
	if err != nil {
		return err
	}
	text, err := yamltree.JSON(original.node)
	if err != nil {
		return err
	}
	e := &entry{
		at: w.At, Path: w.recordedPath(), Placement: text, Before: original.before, Written: fingerprint(written, yamltree.Canonical),
		Fields: w.Fields, Formatting: lostFormatting(original.formats, original.node, current.node, written),
	}
	if len(original.parents) > 0 && !maps.Equal(original.parents, w.usualParents()) {
		e.Parents = withItemsOf(original.parents, w.At.String(), e.Path)
	}
	e.SharesWritten = r.sharesWritten(w, e.Written)
	if strings.Contains(w.Path, "*") {
		e.Row = w.Path
	}
	switch old := r.entryOf(w); {
	case old == nil:
		r.PodSpecs = append(r.PodSpecs, e)
		r.changed = true
	case original.node != old.reading.node || !yamltree.Equal(written, current.node) || !maps.Equal(e.Formatting, old.Formatting):
		*old = *e
		r.changed = true
	}
	return nil
}

// hasFingerprint also accepts the fingerprints of older releases, which hashed a number as it was written, such as 0x1.
func (r Reading) hasFingerprint(recorded string) bool {
	return recorded == fingerprint(r.node, yamltree.Canonical) || recorded == fingerprint(r.node, func(n *yaml.Node) string { return yamltree.Text(n) })
}

// fingerprint identifies a placement's value. It ignores what hosts change: layout, the order of keys, and
// empty or null fields.
func fingerprint(placement *yaml.Node, text func(*yaml.Node) string) string {
	hash := sha256.New()
	var add func(path string, n *yaml.Node)
	add = func(path string, n *yaml.Node) {
		for _, key := range slices.Compact(slices.Sorted(slices.Values(yamltree.Keys(n)))) {
			if value := yamltree.Get(n, key); !yamltree.IsNull(value) || path == ".nodeSelector" {
				add(path+"."+key, value)
			}
		}
		for i, item := range yamltree.Items(n) {
			add(fmt.Sprintf("%s[%d]", path, i), item)
		}
		if n.Kind == yaml.ScalarNode {
			fmt.Fprintf(hash, "%s=%s\n", path, text(n))
		}
	}
	add("", placement)
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
