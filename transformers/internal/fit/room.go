package fit

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// unknown stands for the allocatable amount of a node that doesn't give it.
const unknown = -1

// room is one resource that the pod requests, or its slot.
type room struct {
	*Scene
	others      *occupancy
	name        corev1.ResourceName
	need        int64
	total, used []int64 // by machine
	taken       []int64 // by this rule's own pods
}

func (s *Scene) roomRules(p *pod, others *occupancy) []rule {
	if !s.knowsRoom {
		return nil
	}
	var rules []rule
	for _, name := range slices.Sorted(maps.Keys(p.requests)) {
		if p.requests[name] > 0 {
			rules = append(rules, &room{s, others, name, p.requests[name], s.allocatable(name), others.used[name], make([]int64, len(s.machines))})
		}
	}
	return rules
}

// allocatable returns each machine's amount. One that gives its others has none of an extended resource that it doesn't name.
func (s *Scene) allocatable(name corev1.ResourceName) []int64 {
	return s.amounts.get(string(name), func() []int64 {
		isBasic := slices.Contains([]corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods, corev1.ResourceEphemeralStorage}, name)
		amounts := make([]int64, len(s.machines))
		for i, m := range s.machines {
			amount, given := m.Allocatable[name]
			if m.Allocatable == nil || isBasic && !given {
				amount = unknown
			}
			amounts[i] = amount
		}
		return amounts
	})
}

func (r *room) free(node int) int64 {
	free := r.total[node] - r.taken[node]
	if r.used != nil {
		free -= r.used[node]
	}
	return max(free, 0)
}

// vacancy is unlimited for a group that grows, if one of its nodes has room for one pod.
func (r *room) vacancy(node int) int {
	if r.total[node] == unknown {
		return unlimited
	}
	fits := min(r.free(node)/r.need, unlimited)
	if fits > 0 && r.machines[node].Grows {
		return unlimited
	}
	return int(fits)
}

func (r *room) take(node, count int) {
	if r.total[node] != unknown && !r.machines[node].Grows {
		r.taken[node] += int64(count) * r.need
	}
}

func (r *room) obstacle(nodes []int) Obstacle {
	var most int64
	for _, node := range nodes {
		most = max(most, r.free(node))
	}
	figures := fmt.Sprintf("needs %s of %s; the most any node has free is %s", cluster.FormatAmount(r.name, r.need), r.name, cluster.FormatAmount(r.name, most))
	o := say(ByRoom, "has", "have", fmt.Sprintf("too little room (it %s)", figures))
	o.Because = "the next pod " + figures
	if r.name == corev1.ResourcePods {
		o = say(ByRoom, "has", "have", "no free pod slot")
		o.Because = "no pod slot is left"
	}
	o.Key = string(r.name)
	o.Rivals = r.others.applicantsOn(nodes, func(t *tenant) bool { return t.requests[r.name] > 0 })
	return o
}
