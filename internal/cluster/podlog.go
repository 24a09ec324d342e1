package cluster

import (
	"iter"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/types"
)

// A podLog has an entry for each pod that a snapshot has gained or lost since its fork. A count over a snapshot is the
// sum of those over its log and its parents'. Each index is made when it is first asked for, and then only catches up,
// so that the cost of a pod does not grow with the number of pods before it.
type podLog struct {
	entries []logEntry

	mutex       sync.Mutex
	byLabel     index[Label, logEntry]
	byClaim     index[types.NamespacedName, logEntry]
	byNamespace index[string, logEntry]
	byTerm      index[Label, *termCount] // by the anchors of the term
	terms       map[termKey]*termCount
	counts      map[countKey]*selectorCount
}

type logEntry struct {
	pod        *Pod
	node, sign int32
}

type index[K comparable, V any] struct {
	lists map[K][]V
	done  int // how many entries of the log it has
}

func (x *index[K, V]) add(key K, value V) {
	put(&x.lists, key, append(x.lists[key], value))
}

// catchUp passes the entries that the index lacks to add.
func (x *index[K, V]) catchUp(entries []logEntry, add func(logEntry)) {
	for ; x.done < len(entries); x.done++ {
		add(entries[x.done])
	}
}

// A selectorCount counts the pods that some selectors all pick, by node.
type selectorCount struct {
	anchors []Label
	done    []int // for each anchor, how much of its list is counted
	byNode  map[int32]int
	total   int
}

type countKey struct {
	selectors string
	states    podStates
}

// podStates says which of the pods that a selector picks are counted.
type podStates int

const (
	unlessTerminating podStates = iota
	inAnyState
	onlyHealthy
)

func (states podStates) include(pod *Pod) bool {
	if states == onlyHealthy {
		return pod.IsHealthy()
	}
	return states == inAnyState || !pod.Terminating
}

// A termCount counts the pods that have one term, by node.
type termCount struct {
	term   Term
	byNode map[int32]int
}

type termKey struct {
	selector, topologyKey string
	anti, required        bool
	weight                int
}

// CountPods yields nodes with a number of pods that all the selectors pick. A node may come several times, and its
// numbers, some of which are negative, add up.
func (s *Snapshot) CountPods(withTerminating bool, selectors ...PodSelector) iter.Seq2[*NodeInfo, int] {
	states := unlessTerminating
	if withTerminating {
		states = inAnyState
	}
	return func(yield func(*NodeInfo, int) bool) {
		for layer := range s.layers() {
			if len(layer.log.entries) > 0 && !s.yieldCounts(layer.log.count(s.Catalog, selectors, states).byNode, yield) {
				return
			}
		}
	}
}

// TermsSelecting yields the terms of the snapshot's pods that pick a pod, each with counts of its pods as CountPods gives them.
func (s *Snapshot) TermsSelecting(pod *Pod) iter.Seq2[Term, iter.Seq2[*NodeInfo, int]] {
	return func(yield func(Term, iter.Seq2[*NodeInfo, int]) bool) {
		for layer := range s.layers() {
			for _, count := range layer.log.termsNear(pod) {
				counts := func(yield func(*NodeInfo, int) bool) { s.yieldCounts(count.byNode, yield) }
				if s.Selects(count.term.PodSelector, pod) && !yield(count.term, counts) {
					return
				}
			}
		}
	}
}

// HasUnresolvedTermFor reports whether a pod's required anti-affinity might pick this one, by labels of namespaces that
// were not given.
func (s *Snapshot) HasUnresolvedTermFor(pod *Pod) bool {
	for layer := range s.layers() {
		for _, count := range layer.log.termsNear(pod) {
			anywhere := count.term.PodSelector
			anywhere.NamespaceLabels = nil
			if count.term.IsRequiredAntiAffinity() && !s.CanResolve(count.term.PodSelector) && s.Selects(anywhere, pod) {
				return true
			}
		}
	}
	return false
}

// SumOverRead adds up a figure over the pods of a namespace that were read.
func (s *Snapshot) SumOverRead(namespace string, figure func(*Pod) int64) int64 {
	return s.asRead().log.sum(namespace, figure)
}

// SumOverChanges says how much that sum has grown since.
func (s *Snapshot) SumOverChanges(namespace string, figure func(*Pod) int64) (sum int64) {
	for ; s.parent != nil; s = s.parent {
		sum += s.log.sum(namespace, figure)
	}
	return sum
}

func (l *podLog) sum(namespace string, figure func(*Pod) int64) (sum int64) {
	for _, entry := range l.inNamespace(namespace) {
		sum += int64(entry.sign) * figure(entry.pod)
	}
	return sum
}

func (s *Snapshot) yieldCounts(byNode map[int32]int, yield func(*NodeInfo, int) bool) bool {
	for i, count := range byNode {
		if node := s.nodes[i]; node != nil && count != 0 && !yield(node, count) {
			return false
		}
	}
	return true
}

func (l *podLog) count(c *Catalog, selectors []PodSelector, states podStates) *selectorCount {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.byLabel.catchUp(l.entries, func(entry logEntry) {
		for key, value := range entry.pod.Labels {
			l.byLabel.add(Label{key, value}, entry)
		}
	})
	key := countKey{keyOfAll(selectors), states}
	count := l.counts[key]
	if count == nil {
		anchors := selectors[0].Anchors(func(label Label) int { return len(l.byLabel.lists[label]) })
		count = &selectorCount{anchors: anchors, done: make([]int, len(anchors)), byNode: map[int32]int{}}
		put(&l.counts, key, count)
	}
	for i, anchor := range count.anchors {
		entries := l.byLabel.lists[anchor]
		if anchor == (Label{}) {
			entries = l.entries
		}
		for ; count.done[i] < len(entries); count.done[i]++ {
			if entry := entries[count.done[i]]; states.include(entry.pod) && c.SelectAll(selectors, entry.pod) {
				count.byNode[entry.node] += int(entry.sign)
				count.total += int(entry.sign)
			}
		}
	}
	return count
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

// termsNear returns the terms that may pick the pod.
func (l *podLog) termsNear(pod *Pod) []*termCount {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.byTerm.catchUp(l.entries, func(entry logEntry) {
		for _, term := range entry.pod.Terms {
			l.countOf(term).byNode[entry.node] += int(entry.sign)
		}
	})
	if len(l.terms) == 0 {
		return nil
	}
	var near []*termCount
	for _, label := range pod.Anchors() {
		near = append(near, l.byTerm.lists[label]...)
	}
	return near
}

func (l *podLog) countOf(term Term) *termCount {
	key := termKey{term.key, term.TopologyKey, term.Anti, term.Required, term.Weight}
	if l.terms[key] == nil {
		put(&l.terms, key, &termCount{term, map[int32]int{}})
		for _, anchor := range term.Anchors(func(label Label) int { return len(l.byTerm.lists[label]) }) {
			l.byTerm.add(anchor, l.terms[key])
		}
	}
	return l.terms[key]
}

func (l *podLog) usersOf(claim types.NamespacedName) []logEntry {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.byClaim.catchUp(l.entries, func(entry logEntry) {
		for _, name := range entry.pod.Claims {
			l.byClaim.add(entry.pod.ClaimName(name), entry)
		}
	})
	return l.byClaim.lists[claim]
}

func (l *podLog) inNamespace(namespace string) []logEntry {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.byNamespace.catchUp(l.entries, func(entry logEntry) { l.byNamespace.add(entry.pod.Namespace, entry) })
	return l.byNamespace.lists[namespace]
}
