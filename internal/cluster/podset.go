package cluster

import (
	"iter"
	"slices"
	"strings"
)

// A PodSet is the pods that some selectors all pick, or the pods that have one term.
type PodSet struct {
	key       PodSetKey
	selectors []PodSelector
}

// A PodSetKey is the same for equal sets.
type PodSetKey struct {
	selected countKey
	term     termKey
}

// Key returns the set's key.
func (set PodSet) Key() PodSetKey {
	return set.key
}

// SelectedPods returns the pods that all the selectors pick, terminating or not.
func SelectedPods(selectors ...PodSelector) PodSet {
	return podSetOf(inAnyState, selectors)
}

// SelectedLivePods returns the pods that a selector picks, and that are not terminating.
func SelectedLivePods(selector PodSelector) PodSet {
	return podSetOf(unlessTerminating, []PodSelector{selector})
}

func podSetOf(states podStates, selectors []PodSelector) PodSet {
	return PodSet{key: PodSetKey{selected: countKey{keyOfAll(selectors), states}}, selectors: selectors}
}

func keyOfAll(selectors []PodSelector) string {
	if len(selectors) == 1 {
		return selectors[0].key
	}
	var key strings.Builder
	for _, s := range selectors {
		key.WriteByte(3)
		key.WriteString(s.key)
	}
	return key.String()
}

// Holders returns the pods that have the term.
func (t Term) Holders() PodSet {
	return PodSet{key: PodSetKey{term: t.termKey()}}
}

func (t Term) termKey() termKey {
	return termKey{t.key, t.TopologyKey, t.Anti, t.Required, t.Weight}
}

// CountPods yields nodes with a number of a set's pods. A node may come several times, and its numbers, some of which are
// negative, add up.
func (s *Snapshot) CountPods(set PodSet) iter.Seq2[*NodeInfo, int] {
	return func(yield func(*NodeInfo, int) bool) {
		for layer := range s.layers() {
			if !s.yieldCounts(layer.log.countOf(s.Catalog, set), yield) {
				return
			}
		}
	}
}

// CountPodsSinceFork is CountPods for the pods that have come and gone since the snapshot was forked.
func (s *Snapshot) CountPodsSinceFork(set PodSet) iter.Seq2[*NodeInfo, int] {
	return func(yield func(*NodeInfo, int) bool) { s.yieldCounts(s.log.countOf(s.Catalog, set), yield) }
}

func (s *Snapshot) yieldCounts(counts nodeCount, yield func(*NodeInfo, int) bool) bool {
	for i, count := range counts.byNode {
		if node := s.nodes[i]; node != nil && !yield(node, count) {
			return false
		}
	}
	return true
}

// A Mark is a moment in the changes of one snapshot. The zero Mark is the moment of its fork.
type Mark struct {
	pods, nodes int
}

// Mark returns the present moment.
func (s *Snapshot) Mark() Mark {
	return Mark{len(s.log.entries), s.nodeChanges}
}

// HasSameNodesAs reports whether no node was added, updated or removed since a moment.
func (s *Snapshot) HasSameNodesAs(mark Mark) bool {
	return mark.nodes == s.nodeChanges
}

// CountPodsSince is CountPods for the pods that have come and gone since a moment with the same nodes.
func (s *Snapshot) CountPodsSince(mark Mark, set PodSet) iter.Seq2[*NodeInfo, int] {
	return func(yield func(*NodeInfo, int) bool) {
		for _, entry := range s.log.entries[mark.pods:] {
			if count := s.timesIn(set, entry.pod); count > 0 && !yield(s.nodes[entry.node], count*int(entry.sign)) {
				return
			}
		}
	}
}

// timesIn returns how often a pod counts in a set. A pod may have one term twice.
func (c *Catalog) timesIn(set PodSet, pod *Pod) (times int) {
	if set.selectors != nil {
		if set.key.selected.states.include(pod) && c.SelectAll(set.selectors, pod) {
			return 1
		}
		return 0
	}
	for i := range pod.Terms {
		if pod.Terms[i].termKey() == set.key.term {
			times++
		}
	}
	return times
}

// TermsSelecting returns the terms that pick a pod, among the terms of the pods that the snapshot has or had.
func (s *Snapshot) TermsSelecting(pod *Pod) []Term {
	var terms []Term
	for layer := range s.layers() {
		earlier := terms
		for _, count := range layer.log.termsNear(pod) {
			isSame := func(other Term) bool { return other.termKey() == count.term.termKey() }
			if !slices.ContainsFunc(earlier, isSame) && s.Selects(count.term.PodSelector, pod) {
				terms = append(terms, count.term)
			}
		}
	}
	return terms
}
