package scheduler

import (
	"encoding/binary"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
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

// countSpread counts a constraint's pods on the nodes that have the keys of some constraints, as its policies say. By default a
// tainted node counts, as an empty domain if no pod can go there. An empty selector counts no pod.
func (s *Scheduler) countSpread(pod PodInfo, c spreadConstraint, all []spreadConstraint) *domainCounts {
	choice := nodeChoice{
		match: pod.Match, onlyNode: pod.OnlyNode,
		honorsAffinity: c.NodeAffinityPolicy == nil || *c.NodeAffinityPolicy == corev1.NodeInclusionPolicyHonor,
		honorsTaints:   c.NodeTaintsPolicy != nil && *c.NodeTaintsPolicy == corev1.NodeInclusionPolicyHonor,
	}
	for i := range all {
		choice.topologyKeys += all[i].TopologyKey + ","
	}
	if !choice.honorsTaints && pod.Match.affinity.isEmpty { // so pods with other tolerations share the counts
		choice.match = nil
	}
	counts := func(node *cluster.NodeInfo) bool { return choice.includes(node) && hasKeys(node, all) }
	if len(c.selector.Labels) == 0 {
		return &domainCounts{topology: c.topology, counts: counts}
	}
	return s.count(cluster.SelectedLivePods(c.selector), c.topology, choice, counts)
}

func (c *nodeChoice) includes(node *cluster.NodeInfo) bool {
	var failed failures
	if c.match != nil {
		failed = c.match.failuresOf(node)
	}
	if c.honorsAffinity && (failed&failsLabels != 0 || c.onlyNode != "" && c.onlyNode != node.Name) {
		return false
	}
	return !c.honorsTaints || failed&failsTaints == 0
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
		counts := s.countSpread(pod, c, constraints)
		most := int(c.MaxSkew)
		if c.MinDomains == nil || len(counts.pods) >= int(*c.MinDomains) {
			most += s.fewest(counts)
		}
		if s.Selects(c.selector, pod.Pod) {
			most--
		}
		filters = append(filters, simpleFilter{
			test: func(node *cluster.NodeInfo) bool { return counts.at(node) <= most },
			reason: func([]*cluster.NodeInfo) Reason {
				skew := MaxSkew{Key: c.TopologyKey, HasMinDomains: c.MinDomains != nil}
				if skew.HasMinDomains {
					skew.LacksDomains = c.countDomainsWith(s.Nodes(), counts.counts) < int(*c.MinDomains)
				}
				return skew
			},
		})
	}
	return filters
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
		byDomain := s.countSpread(pod, c, nil).pods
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

// SpreadCounts returns a function that gives two nodes the same text, if their domains have equally many of the pods that the
// pod's DoNotSchedule constraints count. The text is empty if the pod has no such constraint.
func (s *Scheduler) SpreadCounts(pod PodInfo) func(*cluster.NodeInfo) string {
	constraints := s.spreadConstraints(pod, corev1.DoNotSchedule)
	all := lists.Map(constraints, func(c spreadConstraint) *domainCounts { return s.countSpread(pod, c, constraints) })
	return func(node *cluster.NodeInfo) string {
		var text []byte
		for _, counts := range all {
			text = binary.AppendVarint(text, int64(counts.at(node)))
		}
		return string(text)
	}
}
