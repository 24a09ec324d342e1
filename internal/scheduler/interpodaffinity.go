package scheduler

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
)

// topologyCounts has a number for each domain of each topology.
type topologyCounts map[*topology]map[domain]int

func (t topologyCounts) add(of *topology, weight int, counts iter.Seq2[*cluster.NodeInfo, int]) {
	for node, count := range counts {
		if d, present := of.domainOf(node); present {
			if t[of] == nil {
				t[of] = map[domain]int{}
			}
			t[of][d] += weight * count
		}
	}
}

// at returns the number for a node's domain, which is 0 if it lacks the key.
func (t topologyCounts) at(of *topology, node *cluster.NodeInfo) int {
	d, _ := of.domainOf(node)
	return t[of][d]
}

func (t topologyCounts) isEmpty() bool {
	for _, byDomain := range t {
		for _, count := range byDomain {
			if count != 0 {
				return false
			}
		}
	}
	return true
}

func (s *Scheduler) interPodAffinity(pod PodInfo) []filter {
	var filters []filter
	if selectors := pod.AffinitySelectors(); len(selectors) > 0 {
		filters = append(filters, s.podAffinity(pod, selectors))
	}
	for _, term := range pod.Terms {
		if term.IsRequiredAntiAffinity() {
			filters = append(filters, s.podAntiAffinity(pod, term))
		}
	}
	return append(filters, s.existingPodsAntiAffinity(pod)...)
}

// podAffinity wants, in the node's domain of each term, a pod that matches all the terms. The first of some pods that
// match their own terms may go anywhere.
func (s *Scheduler) podAffinity(pod PodInfo, selectors []cluster.PodSelector) filter {
	terms := slices.DeleteFunc(slices.Clone(pod.Terms), func(term cluster.Term) bool { return !term.IsRequiredAffinity() })
	counts := topologyCounts{}
	topologies := make([]*topology, len(terms))
	for i, term := range terms {
		topologies[i] = s.topology(term.TopologyKey)
		counts.add(topologies[i], 1, s.CountPods(true, selectors...))
	}
	isFirst := counts.isEmpty() && s.SelectAll(selectors, pod.Pod)
	return simpleFilter{
		test: func(node *cluster.NodeInfo) bool {
			return !slices.ContainsFunc(topologies, func(t *topology) bool {
				_, present := t.domainOf(node)
				return !present || !isFirst && counts.at(t, node) <= 0
			})
		},
		reason: func([]*cluster.NodeInfo) Reason { return NoPodToJoin{terms} },
	}
}

func (s *Scheduler) podAntiAffinity(pod PodInfo, term cluster.Term) filter {
	counts := topologyCounts{}
	counts.add(s.topology(term.TopologyKey), 1, s.CountPods(true, term.PodSelector))
	return s.antiAffinityFilter(pod, counts, AntiAffinity{Key: term.TopologyKey}, func(other *cluster.Pod) bool { return s.Selects(term.PodSelector, other) })
}

func (s *Scheduler) existingPodsAntiAffinity(pod PodInfo) []filter {
	counts := topologyCounts{}
	for term, pods := range s.TermsSelecting(pod.Pod) {
		if term.IsRequiredAntiAffinity() {
			counts.add(s.topology(term.TopologyKey), 1, pods)
		}
	}
	var filters []filter
	for _, t := range slices.SortedFunc(maps.Keys(counts), func(a, b *topology) int { return strings.Compare(a.key, b.key) }) {
		repels := func(other *cluster.Pod) bool {
			return slices.ContainsFunc(other.Terms, func(term cluster.Term) bool {
				return term.IsRequiredAntiAffinity() && term.TopologyKey == t.key && s.Selects(term.PodSelector, pod.Pod)
			})
		}
		filters = append(filters, s.antiAffinityFilter(pod, counts, AntiAffinity{Key: t.key, Theirs: true}, repels))
	}
	return filters
}

// antiAffinityFilter closes the domains that have a count. Its reason names the pods there that pass a test.
func (s *Scheduler) antiAffinityFilter(pod PodInfo, counts topologyCounts, reason AntiAffinity, isInTheWay func(*cluster.Pod) bool) filter {
	t := s.topology(reason.Key)
	return simpleFilter{
		test: func(node *cluster.NodeInfo) bool { return counts.at(t, node) <= 0 },
		reason: func(failing []*cluster.NodeInfo) Reason {
			closed := map[string]bool{}
			for _, node := range failing {
				closed[node.Labels[reason.Key]] = true
			}
			nodes := slices.DeleteFunc(slices.Collect(s.ExistingNodes()), func(node *cluster.NodeInfo) bool {
				domain, present := node.Labels[reason.Key]
				return !present || !closed[domain]
			})
			pods := podsOn(nodes, isInTheWay)
			isAnothers := func(other *cluster.Pod) bool { return !pod.IsSiblingOf(other) }
			return AntiAffinity{reason.Key, reason.Theirs, !slices.ContainsFunc(pods, isAnothers), pods}
		},
	}
}

// interPodAffinityScores counts the pod's preferences, those of the existing pods toward it, and their required affinity.
func (s *Scheduler) interPodAffinityScores(pod PodInfo, nodes []*cluster.NodeInfo) []float64 {
	weights := topologyCounts{}
	for _, term := range pod.Terms {
		if !term.Required {
			weights.add(s.topology(term.TopologyKey), weightOf(term), s.CountPods(true, term.PodSelector))
		}
	}
	for term, pods := range s.TermsSelecting(pod.Pod) {
		if !term.IsRequiredAntiAffinity() {
			weights.add(s.topology(term.TopologyKey), weightOf(term), pods)
		}
	}
	if len(weights) == 0 {
		return nil
	}
	scores := make([]float64, len(nodes))
	for t := range weights {
		for i, node := range nodes {
			scores[i] += float64(weights.at(t, node))
		}
	}
	lowest := slices.Min(scores)
	for i := range scores {
		scores[i] -= lowest
	}
	return scaleToMax(scores)
}

func weightOf(term cluster.Term) int {
	const hardPodAffinityWeight = 1
	switch {
	case term.Required:
		return hardPodAffinityWeight
	case term.Anti:
		return -term.Weight
	}
	return term.Weight
}
