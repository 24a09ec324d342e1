package fit

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// settle seats the running pods, but for those that a candidate replaces, which it returns by candidate.
func (s *Scene) settle(candidates []Candidate) [][]*cluster.Pod {
	s.running, s.nodes = (&occupancy{machines: s.machines}).above(), map[string]int{}
	replaced := make([][]*cluster.Pod, len(candidates))
	if len(s.Cluster.Pods) == 0 {
		return replaced
	}
	inNamespace, pools := map[string][]int{}, map[string][]seat{}
	for i, m := range s.machines {
		if !m.Grows {
			s.nodes[m.Name] = i
		} else if m.IsNodePool {
			pools[m.Name] = append(pools[m.Name], seat{i, 1})
		}
	}
	for i, c := range candidates {
		inNamespace[c.Namespace] = append(inNamespace[c.Namespace], i)
	}
	daemons := map[[3]string]bool{}
	for _, p := range s.Cluster.Pods {
		node, exists := s.nodes[p.NodeName]
		if setAside(p, candidates, inNamespace[p.Namespace], replaced) || !exists {
			continue
		}
		running := s.admit("Pod/"+p.Namespace+"/"+p.Name, p, withSlot(p.Requests))
		s.running.add(&tenant{running, []seat{{node, 1}}})
		for i, t := range p.Placement.AntiAffinity() {
			if s.isBlindTo(t) {
				s.unsure = append(s.unsure, running.antiAffinity[i])
			}
		}

		// Each node that the pool starts will have this daemon too. Their size is not known, so only its ports count.
		pool := s.machines[node].Labels[cluster.NodePoolLabel]
		if daemon := [3]string{pool, p.Namespace, p.OwnerName}; p.OwnerKind == "DaemonSet" && len(p.Ports) > 0 && !daemons[daemon] {
			daemons[daemon] = true
			s.running.add(&tenant{&pod{name: "DaemonSet/" + p.Namespace + "/" + p.OwnerName, ports: p.Ports, daemon: true}, pools[pool]})
		}
	}
	return replaced
}

// setAside files a pod with those of some candidates that replace it, and reports whether there is one. A pod that only
// resembles a candidate's is taken for one of them until it has all its replicas.
func setAside(p *cluster.Pod, candidates []Candidate, some []int, replaced [][]*cluster.Pod) (found bool) {
	for _, i := range some {
		if candidates[i].Replaces(p) {
			replaced[i], found = append(replaced[i], p), true
		}
	}
	for _, i := range some {
		if c := &candidates[i]; !found && (c.Daemon || len(replaced[i]) < c.Replicas) && c.Resembles(p) {
			replaced[i], found = append(replaced[i], p), true
		}
	}
	return found
}

func withSlot(requests cluster.Amounts) cluster.Amounts {
	all := cluster.Amounts{corev1.ResourcePods: 1}
	maps.Copy(all, requests)
	return all
}

// homes returns the nodes of some pods.
func (s *Scene) homes(pods ...*cluster.Pod) []int {
	var nodes []int
	for _, p := range pods {
		if node, exists := s.nodes[p.NodeName]; exists && !p.Terminating {
			nodes = append(nodes, node)
		}
	}
	return nodes
}
