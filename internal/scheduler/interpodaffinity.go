package scheduler

import (
	"maps"
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
)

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
	all := lists.Map(terms, func(term cluster.Term) *domainCounts {
		return s.countAll(cluster.SelectedPods(selectors...), term.TopologyKey)
	})
	isFirst := !slices.ContainsFunc(all, func(c *domainCounts) bool { return len(c.pods) > 0 }) && s.SelectAll(selectors, pod.Pod)
	return simpleFilter{
		test: func(node *cluster.NodeInfo) bool {
			return !slices.ContainsFunc(all, func(c *domainCounts) bool {
				_, present := c.domainOf(node)
				return !present || !isFirst && c.at(node) <= 0
			})
		},
		reason: func([]*cluster.NodeInfo) Reason { return NoPodToJoin{terms} },
	}
}

func (s *Scheduler) podAntiAffinity(pod PodInfo, term cluster.Term) filter {
	counts := []*domainCounts{s.countAll(cluster.SelectedPods(term.PodSelector), term.TopologyKey)}
	return s.antiAffinityFilter(pod, counts, AntiAffinity{Key: term.TopologyKey}, func(other *cluster.Pod) bool { return s.Selects(term.PodSelector, other) })
}

func (s *Scheduler) existingPodsAntiAffinity(pod PodInfo) []filter {
	byKey := map[string][]*domainCounts{}
	for _, term := range s.TermsSelecting(pod.Pod) {
		if term.IsRequiredAntiAffinity() {
			byKey[term.TopologyKey] = append(byKey[term.TopologyKey], s.countAll(term.Holders(), term.TopologyKey))
		}
	}
	if len(byKey) == 0 {
		return nil
	}
	var filters []filter
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		repels := func(other *cluster.Pod) bool {
			return slices.ContainsFunc(other.Terms, func(term cluster.Term) bool {
				return term.IsRequiredAntiAffinity() && term.TopologyKey == key && s.Selects(term.PodSelector, pod.Pod)
			})
		}
		filters = append(filters, s.antiAffinityFilter(pod, byKey[key], AntiAffinity{Key: key, Theirs: true}, repels))
	}
	return filters
}

// antiAffinityFilter closes the domains that have a count. Its reason names the pods there that pass a test.
func (s *Scheduler) antiAffinityFilter(pod PodInfo, counts []*domainCounts, reason AntiAffinity, isInTheWay func(*cluster.Pod) bool) filter {
	return simpleFilter{
		test: func(node *cluster.NodeInfo) bool {
			return !slices.ContainsFunc(counts, func(c *domainCounts) bool { return c.at(node) > 0 })
		},
		reason: func(failing []*cluster.NodeInfo) Reason {
			pods := podsOn(s.inDomainsOf(failing, reason.Key), isInTheWay)
			isAnothers := func(other *cluster.Pod) bool { return !pod.IsSiblingOf(other) }
			return AntiAffinity{reason.Key, reason.Theirs, !slices.ContainsFunc(pods, isAnothers), pods}
		},
	}
}

// interPodAffinityScores counts the pod's preferences, those of the existing pods toward it, and their required affinity.
func (s *Scheduler) interPodAffinityScores(pod PodInfo, nodes []*cluster.NodeInfo) []float64 {
	var scores []float64
	add := func(term cluster.Term, set cluster.PodSet) {
		counts := s.countAll(set, term.TopologyKey)
		if len(counts.pods) == 0 {
			return
		}
		if scores == nil {
			scores = make([]float64, len(nodes))
		}
		for i, node := range nodes {
			scores[i] += float64(weightOf(term) * counts.at(node))
		}
	}
	for _, term := range pod.Terms {
		if !term.Required {
			add(term, cluster.SelectedPods(term.PodSelector))
		}
	}
	for _, term := range s.TermsSelecting(pod.Pod) {
		if !term.IsRequiredAntiAffinity() {
			add(term, term.Holders())
		}
	}
	if scores == nil {
		return nil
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
