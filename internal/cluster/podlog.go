package cluster

import (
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
	nodeCount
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
	term Term
	nodeCount
}

type termKey struct {
	selector, topologyKey string
	anti, required        bool
	weight                int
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

// A nodeCount counts some pods by node. No count is zero.
type nodeCount struct {
	byNode map[int32]int
	total  int
}

func (c *nodeCount) add(entry logEntry) {
	c.total += int(entry.sign)
	if put(&c.byNode, entry.node, c.byNode[entry.node]+int(entry.sign)); c.byNode[entry.node] == 0 {
		delete(c.byNode, entry.node)
	}
}

func (l *podLog) countOf(c *Catalog, set PodSet) nodeCount {
	if len(l.entries) == 0 {
		return nodeCount{}
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if set.selectors != nil {
		return l.countSelected(c, set)
	}
	l.indexTerms()
	if count := l.terms[set.key.term]; count != nil {
		return count.nodeCount
	}
	return nodeCount{}
}

func (l *podLog) countSelected(c *Catalog, set PodSet) nodeCount {
	l.byLabel.catchUp(l.entries, func(entry logEntry) {
		for key, value := range entry.pod.Labels {
			l.byLabel.add(Label{key, value}, entry)
		}
	})
	key := set.key.selected
	count := l.counts[key]
	if count == nil {
		anchors := set.selectors[0].Anchors(func(label Label) int { return len(l.byLabel.lists[label]) })
		count = &selectorCount{anchors: anchors, done: make([]int, len(anchors))}
		put(&l.counts, key, count)
	}
	for i, anchor := range count.anchors {
		entries := l.byLabel.lists[anchor]
		if anchor == (Label{}) {
			entries = l.entries
		}
		for ; count.done[i] < len(entries); count.done[i]++ {
			if entry := entries[count.done[i]]; c.timesIn(set, entry.pod) > 0 {
				count.add(entry)
			}
		}
	}
	return count.nodeCount
}

func (l *podLog) indexTerms() {
	l.byTerm.catchUp(l.entries, func(entry logEntry) {
		for _, term := range entry.pod.Terms {
			l.countOfTerm(term).add(entry)
		}
	})
}

// termsNear returns the terms that may pick the pod.
func (l *podLog) termsNear(pod *Pod) []*termCount {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.indexTerms()
	if len(l.terms) == 0 {
		return nil
	}
	var near []*termCount
	for _, label := range pod.Anchors() {
		near = append(near, l.byTerm.lists[label]...)
	}
	return near
}

func (l *podLog) countOfTerm(term Term) *termCount {
	key := term.termKey()
	if l.terms[key] == nil {
		put(&l.terms, key, &termCount{term: term})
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
