package plan

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/placement"
)

// A Site is the kind of cluster that the output is for: a profile, on its way to having the user's pools.
type Site struct {
	Selector     *placement.Expression  // nil if there is no pool
	Alternatives []placement.Expression // other spellings of Selector, each of which also picks nodes of the pool
	Taints       []placement.Taint
	Stances      map[placement.Class]placement.Stance
	Soften       bool
	Samples      []*cluster.Cluster
}

// Pool returns the site's own.
func (s *Site) Pool() placement.Pool {
	return s.pool(s.selectors(), s.Taints)
}

func (s *Site) selectors() []placement.Expression {
	if s.Selector == nil {
		return nil
	}
	return append([]placement.Expression{*s.Selector}, s.Alternatives...)
}

func (s *Site) pool(selectors []placement.Expression, taints []placement.Taint) placement.Pool {
	var labels []map[string]string
	for _, sample := range s.Samples {
		labels = append(labels, sample.Labels()...)
	}
	return placement.NewPool(selectors, taints, labels)
}

// MovePool gives the samples the user's pool, of which the selector may be nil. Their pool nodes take its label and
// taints, unless they are the control plane and the user's pool is not: that stays as it is, and nodes are added.
func (s *Site) MovePool(selector *placement.Expression, newTaints bool) {
	old := s.selectors()
	if selector != nil {
		s.Selector = selector
		s.Alternatives = nil
	}
	if s.Selector == nil || selector == nil && !newTaints {
		return
	}
	apart := old == nil || placement.SelectsControlPlane(old[0]) && !placement.SelectsControlPlane(*s.Selector)
	for _, sample := range s.Samples {
		if apart {
			addPool(sample, "pool", *s.Selector, s.Taints)
			continue
		}
		for i, node := range sample.Nodes {
			if !slices.ContainsFunc(old, func(e placement.Expression) bool { return labelexpr.Matches(node.Labels, e) }) {
				continue
			}
			if selector != nil && !labelexpr.Matches(node.Labels, *selector) {
				delete(node.Labels, old[0].Key)
				node.Labels[s.Selector.Key] = labelexpr.FirstValue(*s.Selector)
			}
			if newTaints {
				sample.Nodes[i].Taints = nodeTaints(s.Taints)
			}
		}
	}
}

// SidePool returns a rule's pool. It is taken to exist, so a sample that lacks it gains it.
func (s *Site) SidePool(selector placement.Expression, taints []placement.Taint) placement.Pool {
	for _, sample := range s.Samples {
		if sample.IsSample && !sample.Has(selector) {
			addPool(sample, labelexpr.Format(selector), selector, taints)
		}
	}
	return s.pool([]placement.Expression{selector}, taints)
}

// addPool adds three nodes, on the platform of the sample's others.
func addPool(sample *cluster.Cluster, name string, selector placement.Expression, taints []placement.Taint) {
	labels := maps.Clone(sample.Nodes[0].Labels)
	maps.DeleteFunc(labels, func(key, _ string) bool { return !cluster.IsPlatformLabel(key) })
	labels[selector.Key] = labelexpr.FirstValue(selector)
	sample.Nodes = append(sample.Nodes, cluster.Node{Name: name, Labels: labels, Taints: nodeTaints(taints)}.Times(3)...)
}

func nodeTaints(taints []placement.Taint) []corev1.Taint {
	list := make([]corev1.Taint, len(taints))
	for i, taint := range taints {
		list[i] = taint.Taint
		if taint.Effect == "" {
			list[i].Effect = corev1.TaintEffectNoSchedule
		}
	}
	return list
}

// DropMaster takes the master taint from the pool, and the samples that have it from the site. If all have it, they lose it
// instead. It comes before MovePool, which would put the user's taints on them all.
func (s *Site) DropMaster() {
	s.Taints = WithoutMaster(s.Taints)
	s.Alternatives = slices.DeleteFunc(s.Alternatives, func(e placement.Expression) bool { return e.Key == placement.MasterKey })
	isMaster := func(taint corev1.Taint) bool { return taint.Key == placement.MasterKey }
	migrated := slices.DeleteFunc(slices.Clone(s.Samples), func(c *cluster.Cluster) bool {
		return slices.ContainsFunc(c.Nodes, func(m cluster.Node) bool { return slices.ContainsFunc(m.Taints, isMaster) })
	})
	if len(migrated) > 0 {
		s.Samples = migrated
	}
	for _, sample := range s.Samples {
		for i, m := range sample.Nodes {
			sample.Nodes[i].Taints = slices.DeleteFunc(slices.Clone(m.Taints), isMaster)
		}
	}
}

// WithoutMaster returns the taints but for the master's.
func WithoutMaster(taints []placement.Taint) []placement.Taint {
	return slices.DeleteFunc(slices.Clone(taints), func(taint placement.Taint) bool { return taint.Key == placement.MasterKey })
}
