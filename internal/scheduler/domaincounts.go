package scheduler

import (
	"iter"
	"maps"
	"slices"
	"sync"

	"placement.fn/set-placement/internal/cluster"
)

// domainCounts are the pods of a set in each domain of a topology, on the nodes that count.
type domainCounts struct {
	*topology
	pods map[domain]int // none is zero

	counts func(*cluster.NodeInfo) bool // nil if every node counts
	mark   cluster.Mark                 // of the snapshot, as far as it is counted
	spread *domainSpread                // nil unless the counts are kept
}

// A domainSpread tells the least count of a domain without a look at each domain.
type domainSpread struct {
	domainsByCount map[int]int
	domains        func() int // that have a node which counts
}

// A countsCache keeps the counts of large sets up to date, so that a pod of a wide workload costs no more than any other pod.
type countsCache struct {
	mutex sync.Mutex
	kept  map[countsKey]*domainCounts
}

type countsKey struct {
	set      cluster.PodSetKey
	topology *topology
	nodes    nodeChoice
}

// A nodeChoice identifies the test for the nodes that count. It is zero if every node counts.
type nodeChoice struct {
	match                        *NodeMatch
	onlyNode, topologyKeys       string
	honorsAffinity, honorsTaints bool
}

// fewestNodesKept is on how many nodes a set must have pods, for its counts to be worth keeping.
const fewestNodesKept = 16

// countAll counts a set of pods on every node.
func (s *Scheduler) countAll(set cluster.PodSet, topologyKey string) *domainCounts {
	return s.count(set, s.topology(topologyKey), nodeChoice{}, nil)
}

// count returns counts that hold until the snapshot is changed. They must not be modified.
func (s *Scheduler) count(set cluster.PodSet, t *topology, nodes nodeChoice, counts func(*cluster.NodeInfo) bool) *domainCounts {
	key := countsKey{set.Key(), t, nodes}
	if c := s.keptCounts(key, set); c != nil {
		return c
	}
	c, seen := &domainCounts{topology: t, counts: counts}, 0
	if s.parent != nil && s.HasSameNodesAs(cluster.Mark{}) {
		c = s.parent.count(set, t, nodes, counts).modifiable()
		seen = c.add(s.CountPodsSinceFork(set))
	} else {
		seen = c.add(s.CountPods(set))
	}
	if c.spread == nil && seen >= fewestNodesKept && nodes.onlyNode == "" {
		c.spread = c.newSpread(s.Nodes())
	}
	if c.spread != nil {
		c.mark = s.Mark()
		s.cache.keep(key, c)
	}
	return c
}

// keptCounts returns nil unless the counts were kept, and no node has changed since.
func (s *Scheduler) keptCounts(key countsKey, set cluster.PodSet) *domainCounts {
	s.cache.mutex.Lock()
	defer s.cache.mutex.Unlock()
	c := s.cache.kept[key]
	if c == nil || !s.HasSameNodesAs(c.mark) {
		return nil
	}
	if mark := s.Mark(); mark != c.mark {
		c.add(s.CountPodsSince(c.mark, set))
		c.mark = mark
	}
	return c
}

// modifiable returns a copy of counts that are kept.
func (c *domainCounts) modifiable() *domainCounts {
	if c.spread == nil {
		return c
	}
	spread := &domainSpread{domainsByCount: maps.Clone(c.spread.domainsByCount), domains: c.spread.domains}
	return &domainCounts{topology: c.topology, pods: maps.Clone(c.pods), counts: c.counts, spread: spread}
}

func (c *domainCounts) newSpread(nodes []*cluster.NodeInfo) *domainSpread {
	spread := &domainSpread{domainsByCount: map[int]int{}, domains: sync.OnceValue(func() int { return c.countDomainsWith(nodes, c.counts) })}
	for _, count := range c.pods {
		spread.domainsByCount[count]++
	}
	return spread
}

func (cache *countsCache) keep(key countsKey, c *domainCounts) {
	cache.mutex.Lock()
	defer cache.mutex.Unlock()
	if cache.kept == nil {
		cache.kept = map[countsKey]*domainCounts{}
	}
	cache.kept[key] = c
}

// add returns how many numbers it was given.
func (c *domainCounts) add(changes iter.Seq2[*cluster.NodeInfo, int]) (seen int) {
	for node, change := range changes {
		seen++
		d, present := c.domainOf(node)
		if !present || c.counts != nil && !c.counts(node) {
			continue
		}
		if c.pods == nil {
			c.pods = map[domain]int{}
		}
		count := addTo(c.pods, d, change)
		if c.spread != nil {
			c.spread.move(count-change, count)
		}
	}
	return seen
}

// move notes that a domain has another count.
func (s *domainSpread) move(from, to int) {
	if from != 0 {
		addTo(s.domainsByCount, from, -1)
	}
	if to != 0 {
		addTo(s.domainsByCount, to, +1)
	}
}

// addTo returns the new number, and leaves no zero in the map.
func addTo[K comparable](numbers map[K]int, key K, change int) int {
	number := numbers[key] + change
	if number == 0 {
		delete(numbers, key)
	} else {
		numbers[key] = number
	}
	return number
}

// at returns the count of a node's domain, which is 0 if the node lacks the key.
func (c *domainCounts) at(node *cluster.NodeInfo) int {
	if len(c.pods) == 0 {
		return 0
	}
	d, _ := c.domainOf(node)
	return c.pods[d]
}

// fewest returns the least count of the domains that have a node which counts, or 0 if there is no such domain.
func (s *Scheduler) fewest(c *domainCounts) int {
	if len(c.pods) == 0 {
		return 0
	}
	if c.spread == nil {
		for d := range c.domainsWith(s.Nodes(), c.counts) {
			if c.pods[d] == 0 {
				return 0
			}
		}
		return slices.Min(slices.Collect(maps.Values(c.pods)))
	}
	if c.spread.domains() > len(c.pods) {
		return 0
	}
	return slices.Min(slices.Collect(maps.Keys(c.spread.domainsByCount)))
}
