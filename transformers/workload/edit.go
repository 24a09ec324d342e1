package workload

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/yamltree"
)

// An Edit is a workload whose placement was changed since its record was written. The record has only a fingerprint of
// the placement that was written, so that placement has to be found again before the change can be told.
type Edit struct {
	Recorded Original // the author's placement, without the edit

	entry   *entry
	present Original // the edited placement
}

// EditOf returns the edit of w, for which Original has reported an edit.
func (r *Record) EditOf(w Workload, current Reading) Edit {
	e := r.entryOf(w)
	return Edit{Recorded: e.original(w, current), entry: e, present: w.asOriginal(current)}
}

// StartedFrom reports whether a placement is the placement that was written, and then edited.
func (e Edit) StartedFrom(written Reading) bool {
	return written.hasFingerprint(e.entry.Written)
}

// Gives reports whether a placement has the entries of the edited placement, in any order.
func (e Edit) Gives(placed Reading) bool {
	return sameEntries(placed.node, e.present.node)
}

// maxUndos bounds the placements that Undo tries. It is enough for any two changes to a usual placement, and most of three.
const maxUndos = 3000

// Undo finds the placement that was written with no knowledge of the settings: it takes entries out of the edited
// placement and puts the author's entries back, the fewest first, until the fingerprint is right.
func (e Edit) Undo() (written Reading, found bool) {
	seen := map[string]bool{}
	tries := 0
	for queue := []*yaml.Node{e.present.node}; len(queue) > 0; queue = queue[1:] {
		for _, earlier := range undos("", queue[0], e.Recorded.node) {
			if tries++; tries > maxUndos {
				return Reading{}, false
			}
			sum := fingerprint(earlier, yamltree.Canonical)
			if sum == e.entry.Written {
				written, err := decode(earlier)
				return written, err == nil
			}
			if !seen[sum] {
				seen[sum] = true
				queue = append(queue, earlier)
			}
		}
	}
	return Reading{}, false
}

// undos returns each value of a key from which one change leads to edited: an entry was added, or an entry of original
// was removed or replaced.
func undos(key string, edited, original *yaml.Node) []*yaml.Node {
	if yamltree.IsList(edited) || yamltree.IsList(original) {
		return undosOfList(key, edited, original)
	}
	var all []*yaml.Node
	for key, value := range yamltree.Entries(edited) {
		all = append(all, yamltree.With(edited, key, nil))
		for _, earlier := range undos(key, value, yamltree.Get(original, key)) {
			all = append(all, yamltree.With(edited, key, earlier))
		}
	}
	for key, value := range yamltree.Entries(original) {
		if !yamltree.Equal(value, yamltree.Get(edited, key)) {
			all = append(all, yamltree.With(edited, key, value))
		}
		if yamltree.Get(edited, key) == nil {
			for _, earlier := range undos(key, nil, value) {
				all = append(all, yamltree.With(edited, key, earlier))
			}
		}
	}
	return all
}

func undosOfList(key string, edited, original *yaml.Node) []*yaml.Node {
	var all []*yaml.Node
	items := yamltree.Items(edited)
	replace := func(from, to int, with ...*yaml.Node) {
		all = append(all, yamltree.WithItems(edited, slices.Concat(items[:from], with, items[to:])))
	}
	missing := entriesNotIn(yamltree.Items(original), items)
	for i, item := range items {
		replace(i, i+1)
		for _, entry := range missing {
			replace(i, i+1, entry)
			replace(i, i, entry)
		}
		if key == termsKey {
			for _, earlier := range undos("", item, mostAlike(yamltree.Items(original), item)) {
				replace(i, i+1, earlier)
			}
		}
	}
	for _, entry := range missing {
		replace(len(items), len(items), entry)
	}
	return all
}

// A Carried is the author's placement with an edit carried over to it.
type Carried struct {
	Original
	// IsGuess says that the edit touched what a run had written. The result holds only if that run makes the edited placement of it.
	IsGuess bool
}

// CarryOver makes in the author's placement the change from written to the edited placement. effective is what the pods
// got of the author's placement, with all that they inherit. It fails if the result is no valid placement.
func (e Edit) CarryOver(w Workload, written, effective Reading) (carried Carried, ok bool) {
	m := merger{guessed: !sameEntries(effective.node, e.Recorded.node)}
	base := e.Recorded.node
	for _, s := range w.Fields.writable() { // a field that was written in the place of an inherited field holds its entries
		path := s.path()
		if isEmpty(path.In(base)) && !isEmpty(path.In(written.node)) && !sameEntries(path.In(written.node), path.In(e.present.node)) {
			if inherited := path.In(effective.node); inherited != nil {
				base = path.Set(base, yamltree.Fresh(inherited))
			}
		}
	}
	merged := m.mapping(base, written.node, e.present.node)
	if merged == nil {
		merged = yamltree.Map()
	}
	reading, err := decode(merged)
	if err != nil || repeatsConstraint(reading.Spread) {
		return Carried{}, false
	}
	original := e.Recorded
	original.Reading = reading
	original.Present = original.Present || !yamltree.IsHollow(merged)
	original.formats = formattingOf(merged)
	original.before = map[string]string{}
	for _, s := range w.Fields.writable() {
		if next, known := e.present.before[s.at]; known && s.path().In(merged) != nil {
			original.before[s.at] = next
		}
	}
	maps.Copy(original.before, e.Recorded.before)
	return Carried{original, m.guessed}, true
}

// repeatsConstraint reports whether two constraints have the same topologyKey and whenUnsatisfiable, which the API server refuses.
func repeatsConstraint(spread []corev1.TopologySpreadConstraint) bool {
	for i, constraint := range spread {
		isAlike := func(other corev1.TopologySpreadConstraint) bool {
			return other.TopologyKey == constraint.TopologyKey && other.WhenUnsatisfiable == constraint.WhenUnsatisfiable
		}
		if slices.ContainsFunc(spread[:i], isAlike) {
			return true
		}
	}
	return false
}
