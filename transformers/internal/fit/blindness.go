package fit

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// Blindness is what was not given, and so is not held against a workload.
type Blindness struct {
	Room       bool // a node that admits it gives no allocatable
	Growth     bool // a NodePool admits it, and what instances that can get is not known
	Requests   bool
	Volumes    bool
	Runtime    bool
	Neighbours bool // it must sit beside a pod that may be running
	Peak       bool // it will have more pods than are judged
	Namespaces bool // it picks its neighbours' by labels, or a running pod that may repel it does
	Labels     bool // a rule about its neighbours asks for a label that its operator may give its own pods
	Domains    bool // it counts the values of a label, or asks for a zone or region, which Karpenter chooses
	Namesake   bool // a later workload has its name, and stands for both when all are judged together
}

// noteBlindness finds what can be told from the applicant and the cluster, without the rest of the bundle.
func (s *Scene) noteBlindness(a *applicant) {
	blind, labels := &a.Blind, a.batches[0].labels
	_, knowsRuntime := s.runtimes[a.Runtime]
	blind.Requests, blind.Runtime, blind.Peak = a.Demand.Unknown, a.Runtime != "" && !knowsRuntime, a.Peak > a.Replicas
	for _, i := range a.access.open {
		if m := &s.machines[i]; m.Allocatable == nil {
			blind.Growth, blind.Room = blind.Growth || m.IsNodePool, blind.Room || !m.IsNodePool
		}
	}
	for _, b := range a.batches {
		blind.Volumes = blind.Volumes || slices.ContainsFunc(b.claims, func(name string) bool { return !s.isBound(a.Namespace, name) })
	}
	blind.Namespaces = slices.ContainsFunc(slices.Concat(a.Placement.PodAffinity(), a.Placement.AntiAffinity()), s.isBlindTo) ||
		slices.ContainsFunc(s.unsure, func(t term) bool { return !t.nothing && labelexpr.Matches(labels, t.labels...) })
	blind.Domains = s.hasOpenDomains(a) || s.asksForUnseenPlace(a)
	blind.Labels = a.Operated && asksForOtherLabels(a.Candidate, labels)
}

// hasOpenDomains reports whether the applicant minds a topology key whose values on new nodes are not known.
func (s *Scene) hasOpenDomains(a *applicant) bool {
	p := a.batches[0].pod
	terms := slices.Concat(p.affinity, p.antiAffinity)
	for _, c := range p.spread {
		terms = append(terms, c.term)
	}
	return slices.ContainsFunc(terms, func(t term) bool {
		if t.key == corev1.LabelHostname {
			return false
		}
		domains := s.domains(t.key)
		return slices.ContainsFunc(a.access.open, func(i int) bool { return domains.of[i] == newDomain })
	})
}

// asksForUnseenPlace reports whether only NodePools admit the applicant, and it asks for a zone or region that none lists
// and no node is in.
func (s *Scene) asksForUnseenPlace(a *applicant) bool {
	isUnseen := func(e placement.Expression) bool {
		e.Key = cluster.StableLabel(e.Key)
		return e.Operator == corev1.NodeSelectorOpIn && (e.Key == corev1.LabelTopologyZone || e.Key == corev1.LabelTopologyRegion) &&
			!slices.ContainsFunc(s.machines, func(m cluster.Machine) bool { return labelexpr.Matches(m.Labels, e) })
	}
	isPool := func(i int) bool { return s.machines[i].IsNodePool }
	return a.access.Nodes == 0 && slices.ContainsFunc(a.access.open, isPool) && slices.ContainsFunc(a.Placement.NodeRules().Alternatives(), func(t corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(t.MatchExpressions, isUnseen)
	})
}

func (s *Scene) isBound(namespace, claim string) bool {
	_, bound := s.volumes[types.NamespacedName{Namespace: namespace, Name: claim}]
	return bound
}
