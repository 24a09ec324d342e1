package fit

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// beside is a pod's required affinity. A companion is a pod that all its terms select, and it must share each term's
// domain with one. The first of some pods that are each other's companions may go anywhere.
type beside struct {
	*Scene
	applicant *applicant
	terms     []term
	domains   []domains
	peopled   []map[int32]bool // by term, the domains that have a companion
	groups    map[int]bool     // the machines that grow, and have a companion
	itself    bool
	lonely    bool // it has no companion yet
}

func (s *Scene) affinityRules(a *applicant, p *pod, others *occupancy) []rule {
	if len(p.affinity) == 0 || a.Blind.Neighbours || slices.ContainsFunc(a.Placement.PodAffinity(), s.isBlindTo) {
		return nil
	}
	r := &beside{Scene: s, applicant: a, terms: p.affinity, groups: map[int]bool{}, itself: p.follows(p), lonely: true}
	for _, term := range r.terms {
		r.domains, r.peopled = append(r.domains, s.domains(term.key)), append(r.peopled, map[int32]bool{})
	}
	for t := range others.selectedBy(r.terms[0]) {
		if p.follows(t.pod) {
			for _, seat := range t.seats {
				r.add(seat.node)
			}
		}
	}
	return []rule{r}
}

// follows reports whether other is a companion to p.
func (p *pod) follows(other *pod) bool {
	return !slices.ContainsFunc(p.affinity, func(t term) bool { return !t.selects(other) })
}

func (r *beside) add(node int) {
	r.groups[node] = r.machines[node].Grows
	for i := range r.terms {
		if domain := r.domains[i].of[node]; domain != noDomain {
			r.peopled[i][domain], r.lonely = true, false
		}
	}
}

func (r *beside) vacancy(node int) int {
	for i := range r.terms {
		switch domain := r.domains[i].of[node]; {
		case domain == noDomain:
			return 0
		case r.lonely && r.itself:
		case domain == newDomain && r.mayJoin(i):
		case domain == newDomain && !r.groups[node], !r.peopled[i][domain]:
			return 0
		}
	}
	return unlimited
}

// mayJoin reports whether Karpenter can give a new node a companion's value for a term. Each zone that has a node has a
// machine of its own.
func (r *beside) mayJoin(term int) bool {
	key := r.terms[term].key
	return key != corev1.LabelHostname && len(r.peopled[term]) > 0 && (key != corev1.LabelTopologyZone || r.peopled[term][newDomain])
}

func (r *beside) take(node, _ int) {
	if r.itself {
		r.add(node)
	}
}

func (r *beside) obstacle([]int) Obstacle {
	var keys, labels, leaders []string
	for _, term := range r.terms {
		keys, labels = append(keys, term.key), append(labels, labelexpr.Format(term.labels...))
	}
	for _, leader := range r.applicant.leaders {
		leaders = append(leaders, leader.Label)
	}
	whom := "a pod with " + strings.Join(slices.Compact(labels), ",")
	if len(leaders) > 0 {
		whom += " (" + few(leaders) + ")"
	}
	where := strings.Join(slices.Compact(keys), " and ") + " with " + whom
	o := say(ByAffinity, "does", "do", "not share a "+where+", as its pod affinity asks")
	o.Key, o.Because, o.Rivals = keys[0], "its pod affinity has it share a "+where, leaders
	return o
}
