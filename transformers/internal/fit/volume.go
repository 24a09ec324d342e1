package fit

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// volumeRules keep a pod within reach of its bound claims' volumes.
func (s *Scene) volumeRules(_ *applicant, p *pod, others *occupancy) []rule {
	var rules []rule
	for _, name := range p.claims {
		claim := types.NamespacedName{Namespace: p.namespace, Name: name}
		if volume, bound := s.volumes[claim]; bound && len(volume.Terms)+len(volume.Zones) > 0 {
			rules = append(rules, s.reach(name, volume))
		}
		if s.exclusive[claim] {
			rules = append(rules, &soleUser{claim: name, taken: others.uses(claim)})
		}
	}
	return rules
}

// reach matches the volume's node affinity on labels alone, as the scheduler does.
func (s *Scene) reach(claim string, volume cluster.Volume) rule {
	affinity := nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: volume.Terms})
	var places []string
	for _, term := range volume.Terms {
		places = append(places, labelexpr.Format(term.MatchExpressions...))
	}
	if len(places) == 0 {
		for _, key := range slices.Sorted(maps.Keys(volume.Zones)) {
			places = append(places, key+"="+strings.Join(volume.Zones[key], ","))
		}
	}
	where := "the volume of its claim " + claim + ", which is at " + strings.Join(places, " or ")
	o := say(ByVolume, "is", "are", "out of reach of "+where)
	o.Key, o.Because = claim, "a pod must be within reach of "+where
	if len(volume.Terms) > 0 {
		o.Missing = volume.Terms[0].MatchExpressions
	}
	return &wall{Obstacle: o, blocks: func(node int) bool {
		m := &s.machines[node]
		matches, _ := affinity.Match(apiNode(&cluster.Machine{Labels: m.Labels})) // an invalid term matches no node
		if m.Grows {
			matches = canOffer(m, inStandardZones(volume.Terms))
		}
		return len(volume.Terms) > 0 && !matches || isInOtherZone(m, volume)
	}}
}

// inStandardZones renames a storage driver's zone label, which it gives a node only once that has started.
func inStandardZones(terms []corev1.NodeSelectorTerm) []corev1.NodeSelectorTerm {
	terms = (&corev1.NodeSelector{NodeSelectorTerms: terms}).DeepCopy().NodeSelectorTerms
	for _, term := range terms {
		for i, e := range term.MatchExpressions {
			if cluster.IsZoneLabel(e.Key) {
				term.MatchExpressions[i].Key = corev1.LabelTopologyZone
			}
		}
	}
	return terms
}

// isInOtherZone goes by the volume's own labels. A node that names no zone is in none other.
func isInOtherZone(m *cluster.Machine, volume cluster.Volume) bool {
	for key, values := range volume.Zones {
		in := placement.Expression{Key: key, Operator: corev1.NodeSelectorOpIn, Values: values}
		if _, present := m.Labels[key]; (present || m.Chooses(key)) && !m.Satisfies([]placement.Expression{in}, in) {
			return true
		}
	}
	return false
}

// soleUser is a claim with the mode ReadWriteOncePod.
type soleUser struct {
	claim string
	taken bool
}

func (r *soleUser) vacancy(int) int {
	if r.taken {
		return 0
	}
	return 1
}

func (r *soleUser) take(int, int) {
	r.taken = true
}

func (r *soleUser) obstacle([]int) Obstacle {
	o := say(ByClaim, "is", "are", "no use while another pod has its claim "+r.claim+", which is ReadWriteOncePod")
	o.Key, o.Because = r.claim, "its claim "+r.claim+" is ReadWriteOncePod"
	return o
}
