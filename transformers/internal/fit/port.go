package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// hostPort is one that the pod holds, and so at most one pod to a node.
type hostPort struct {
	*Scene
	name    string // of the pod's workload
	port    cluster.Port
	holders map[int]*tenant // by machine; nil for one of the rule's own pods
}

func (s *Scene) portRules(p *pod, others *occupancy) []rule {
	var rules []rule
	for _, port := range p.ports {
		r := &hostPort{s, p.name, port, map[int]*tenant{}}
		for t := range others.holding(port.Number) {
			if !slices.ContainsFunc(t.ports, r.clashes) {
				continue
			}
			for _, seat := range t.seats {
				if t.daemon || !s.machines[seat.node].Grows {
					r.holders[seat.node] = t
				}
			}
		}
		rules = append(rules, r)
	}
	return rules
}

func (r *hostPort) clashes(other cluster.Port) bool {
	return other.Number == r.port.Number && other.Protocol == r.port.Protocol &&
		(other.Address == "" || r.port.Address == "" || other.Address == r.port.Address)
}

func (r *hostPort) vacancy(node int) int {
	switch _, held := r.holders[node]; {
	case held:
		return 0
	case r.machines[node].Grows:
		return unlimited
	}
	return 1
}

func (r *hostPort) take(node, _ int) {
	if !r.machines[node].Grows {
		r.holders[node] = nil
	}
}

func (r *hostPort) obstacle(nodes []int) Obstacle {
	name := r.port.Number
	if r.port.Protocol != string(corev1.ProtocolTCP) {
		name += "/" + r.port.Protocol
	}
	var holders []*tenant
	for _, node := range nodes {
		if t := r.holders[node]; t != nil && t.name != r.name {
			holders = append(holders, t)
		}
	}
	o := say(ByPort, "has", "have", "its host port "+name+" taken")
	o.Because = "its host port " + name + " allows one pod on a node"
	if len(holders) > 0 {
		o = say(ByPort, "has", "have", "its host port "+name+" held by "+roll(holders))
		o.Because = "its host port " + name + " is held by " + roll(holders)
	}
	o.Key, o.Rivals = name, applicantsAmong(holders)
	return o
}
