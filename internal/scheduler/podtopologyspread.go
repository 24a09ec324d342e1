package scheduler

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
)

// A spreadConstraint is a topology spread constraint, with the pods that it counts.
type spreadConstraint struct {
	corev1.TopologySpreadConstraint
	selector cluster.PodSelector
	*topology
}

func (s *Scheduler) spreadConstraints(pod PodInfo, action corev1.UnsatisfiableConstraintAction) []spreadConstraint {
	var found []spreadConstraint
	for _, c := range pod.Spread {
		if c.WhenUnsatisfiable == action {
			term := corev1.PodAffinityTerm{LabelSelector: c.LabelSelector, MatchLabelKeys: c.MatchLabelKeys}
			found = append(found, spreadConstraint{c, cluster.NewPodSelector(term, pod.Namespace, pod.Labels), s.topology(c.TopologyKey)})
		}
	}
	return found
}

func hasKeys(node *cluster.NodeInfo, constraints []spreadConstraint) bool {
	for i := range constraints {
		if _, present := constraints[i].domainOf(node); !present {
			return false
		}
	}
	return true
}

// includes follows the constraint's policies. By default a tainted node counts, as an empty domain if no pod can go there.
func (c *spreadConstraint) includes(pod PodInfo, node *cluster.NodeInfo) bool {
	honoursAffinity := c.NodeAffinityPolicy == nil || *c.NodeAffinityPolicy == corev1.NodeInclusionPolicyHonor
	honoursTaints := c.NodeTaintsPolicy != nil && *c.NodeTaintsPolicy == corev1.NodeInclusionPolicyHonor
	failed := pod.Match.failuresOf(node)
	if honoursAffinity && (failed&failsLabels != 0 || pod.OnlyNode != "" && pod.OnlyNode != node.Name) {
		return false
	}
	return !honoursTaints || failed&failsTaints == 0
}

// countByDomain counts the constraint's pods on the nodes that pass a test. An empty selector counts no pod.
func (s *Scheduler) countByDomain(c spreadConstraint, counts func(*cluster.NodeInfo) bool) map[domain]int {
	byDomain := map[domain]int{}
	if len(c.selector.Labels) == 0 {
		return byDomain
	}
	for node, count := range s.CountPods(false, c.selector) {
		if d, present := c.domainOf(node); present && counts(node) {
			byDomain[d] += count
		}
	}
	return byDomain
}

// podTopologySpread overlooks a node that lacks any of the keys of the DoNotSchedule constraints.
func (s *Scheduler) podTopologySpread(pod PodInfo) []filter {
	var filters []filter
	constraints := s.spreadConstraints(pod, corev1.DoNotSchedule)
	for i, c := range constraints {
		filters = append(filters, simpleFilter{
			test:   func(node *cluster.NodeInfo) bool { return hasKeys(node, constraints[i:i+1]) },
			reason: func([]*cluster.NodeInfo) Reason { return MissingTopologyKey{c.TopologyKey} },
		})
	}
	for _, c := range constraints {
		counts := func(node *cluster.NodeInfo) bool { return c.includes(pod, node) && hasKeys(node, constraints) }
		byDomain := s.countByDomain(c, counts)
		most := s.fewestInADomain(c, byDomain, counts) + int(c.MaxSkew)
		if s.Selects(c.selector, pod.Pod) {
			most--
		}
		filters = append(filters, simpleFilter{
			test: func(node *cluster.NodeInfo) bool {
				d, _ := c.domainOf(node)
				return byDomain[d] <= most
			},
			reason: func([]*cluster.NodeInfo) Reason {
				skew := MaxSkew{Key: c.TopologyKey, HasMinDomains: c.MinDomains != nil}
				if skew.HasMinDomains {
					skew.LacksDomains = sets.New(slices.Collect(c.domainsWith(s.Nodes(), counts))...).Len() < int(*c.MinDomains)
				}
				return skew
			},
		})
	}
	return filters
}

// fewestInADomain is 0 while there are fewer domains than minDomains.
func (s *Scheduler) fewestInADomain(c spreadConstraint, byDomain map[domain]int, counts func(*cluster.NodeInfo) bool) int {
	fewest := math.MaxInt32
	for d := range c.domainsWith(s.Nodes(), counts) {
		fewest = min(fewest, byDomain[d])
		if fewest == 0 {
			return 0
		}
	}
	if c.MinDomains != nil && len(byDomain) < int(*c.MinDomains) {
		return 0
	}
	return fewest
}

// defaultSpread is what the scheduler gives the pods of a ReplicaSet or a StatefulSet that have no constraints.
func (s *Scheduler) defaultSpread(pod PodInfo) []spreadConstraint {
	if !slices.Contains([]string{"ReplicaSet", "ReplicationController", "StatefulSet"}, pod.Owner.Kind) {
		return nil
	}
	term := corev1.PodAffinityTerm{LabelSelector: &metav1.LabelSelector{MatchLabels: pod.SharedLabels()}}
	siblings := cluster.NewPodSelector(term, pod.Namespace, pod.Labels)
	return []spreadConstraint{
		{corev1.TopologySpreadConstraint{TopologyKey: corev1.LabelHostname, MaxSkew: 3}, siblings, s.topology(corev1.LabelHostname)},
		{corev1.TopologySpreadConstraint{TopologyKey: corev1.LabelTopologyZone, MaxSkew: 5}, siblings, s.topology(corev1.LabelTopologyZone)},
	}
}

// spreadScores are for the ScheduleAnyway constraints. A node that lacks a key of the pod's own scores nothing.
func (s *Scheduler) spreadScores(pod PodInfo, nodes []*cluster.NodeInfo) []float64 {
	own := s.spreadConstraints(pod, corev1.ScheduleAnyway)
	constraints := own
	if len(pod.Spread) == 0 && !s.IsSample { // where it would take time, and only choose among nodes that are made up
		constraints = s.defaultSpread(pod)
	}
	var crowding []float64
	for _, c := range constraints {
		byDomain := s.countByDomain(c, func(node *cluster.NodeInfo) bool { return c.includes(pod, node) })
		if len(byDomain) == 0 && len(own) == 0 {
			continue
		}
		if crowding == nil {
			crowding = make([]float64, len(nodes))
		}
		domains := len(nodes)
		if c.TopologyKey != corev1.LabelHostname {
			domains = c.countDomains(nodes)
		}
		weight := math.Log(float64(domains + 2))
		for i, node := range nodes {
			if d, present := c.domainOf(node); present {
				crowding[i] += float64(byDomain[d])*weight + float64(c.MaxSkew-1)
			}
		}
	}
	if crowding == nil {
		return nil
	}
	least, most := math.Round(slices.Min(crowding)), math.Round(slices.Max(crowding))
	for i, node := range nodes {
		switch {
		case !hasKeys(node, own):
			crowding[i] = 0
		case most == 0:
			crowding[i] = maxScore
		default:
			crowding[i] = maxScore * (most + least - math.Round(crowding[i])) / most
		}
	}
	return crowding
}
