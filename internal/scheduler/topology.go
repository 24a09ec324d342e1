package scheduler

import (
	"iter"
	"slices"
	"sync/atomic"
	"unique"

	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
)

// A domain is a node's value of a topology key, in a form that is quick to compare.
type domain = unique.Handle[string]

// A topology knows the domains of one key. Every pod asks for those of hundreds of nodes, so the labels of the starting
// nodes are read once, for all forks.
type topology struct {
	key     string
	nodes   []*cluster.Node  // as they were before any fork
	domains []domain         // for each of those; zero if it lacks the key
	members map[domain][]int // their indexes

	// recent has the domains of nodes that were changed or added since, by their index modulo its length.
	recent []atomic.Pointer[nodeDomain]
}

type nodeDomain struct {
	node   *cluster.Node
	domain domain
}

func (s *Scheduler) topology(key string) *topology {
	if known, found := s.start.topologies.Load(key); found {
		return known.(*topology)
	}
	t := &topology{
		key: key, nodes: s.start.nodes, domains: make([]domain, len(s.start.nodes)), members: map[domain][]int{},
		recent: make([]atomic.Pointer[nodeDomain], 2*len(s.start.nodes)+1),
	}
	for i, node := range t.nodes {
		if value, present := node.Labels[key]; present {
			t.domains[i] = unique.Make(value)
			t.members[t.domains[i]] = append(t.members[t.domains[i]], i)
		}
	}
	known, _ := s.start.topologies.LoadOrStore(key, t)
	return known.(*topology)
}

// isUnchanged reports whether the node has the labels and taints that it started with.
func (t *topology) isUnchanged(node *cluster.NodeInfo) bool {
	return node.Index < len(t.nodes) && t.nodes[node.Index] == node.Node
}

func (t *topology) domainOf(node *cluster.NodeInfo) (d domain, present bool) {
	if t.isUnchanged(node) {
		d = t.domains[node.Index]
	} else {
		d = t.domainOfChanged(node)
	}
	return d, d != domain{}
}

func (t *topology) domainOfChanged(node *cluster.NodeInfo) domain {
	slot := &t.recent[node.Index%len(t.recent)]
	if known := slot.Load(); known != nil && known.node == node.Node {
		return known.domain
	}
	found := &nodeDomain{node: node.Node}
	if value, hasKey := node.Labels[t.key]; hasKey {
		found.domain = unique.Make(value)
	}
	slot.Store(found)
	return found.domain
}

// domainsWith yields each domain in which one of a snapshot's nodes passes a test, and may do so more than once.
func (t *topology) domainsWith(nodes []*cluster.NodeInfo, test func(*cluster.NodeInfo) bool) iter.Seq[domain] {
	return func(yield func(domain) bool) {
		passes := func(node *cluster.NodeInfo) bool { return !node.IsTemplate && test(node) }
		for d, members := range t.members {
			for _, i := range members {
				if node := nodes[i]; node == nil || !t.isUnchanged(node) || !passes(node) {
					continue
				}
				if !yield(d) {
					return
				}
				break
			}
		}
		for _, node := range nodes {
			if node == nil || t.isUnchanged(node) {
				continue
			}
			if d, present := t.domainOf(node); present && passes(node) && !yield(d) {
				return
			}
		}
	}
}

// countDomainsWith counts the domains that domainsWith yields.
func (t *topology) countDomainsWith(nodes []*cluster.NodeInfo, test func(*cluster.NodeInfo) bool) int {
	return sets.New(slices.Collect(t.domainsWith(nodes, test))...).Len()
}

// countDomains counts the domains of some nodes. The nodes that lack the key are one more.
func (t *topology) countDomains(nodes []*cluster.NodeInfo) int {
	seen := make([]domain, 0, 8) // mostly there are a few zones
	for _, node := range nodes {
		if d, _ := t.domainOf(node); !slices.Contains(seen, d) {
			seen = append(seen, d)
		}
	}
	return len(seen)
}

// inDomainsOf returns the nodes that share a domain with one of some nodes.
func (s *Scheduler) inDomainsOf(some []*cluster.NodeInfo, key string) (nodes []*cluster.NodeInfo) {
	t, domains := s.topology(key), sets.New[domain]()
	for _, node := range some {
		if d, present := t.domainOf(node); present {
			domains.Insert(d)
		}
	}
	for node := range s.ExistingNodes() {
		if d, _ := t.domainOf(node); domains.Has(d) {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
