package scheduler

import (
	"iter"
	"slices"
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
}

func (s *Scheduler) topology(key string) *topology {
	if known, found := s.start.topologies.Load(key); found {
		return known.(*topology)
	}
	t := &topology{key, s.start.nodes, make([]domain, len(s.start.nodes)), map[domain][]int{}}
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
	} else if value, hasKey := node.Labels[t.key]; hasKey {
		d = unique.Make(value)
	}
	return d, d != domain{}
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
