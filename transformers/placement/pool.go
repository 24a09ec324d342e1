package placement

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// A Pool is the set of nodes where a cluster runs its controllers.
type Pool struct {
	inside  []Expression // a node that satisfies any of them is in the pool; empty if there is none
	outside []Expression // selects the nodes that are neither in the pool nor in the control plane
	taints  []Taint
	samples []map[string]string // the labels of the nodes on which a rule must be right
}

// NewPool returns the pool of the nodes that any of the selectors, Exists or In expressions, picks. With none there is no
// pool. A role rule is kept as it is if it has the right effect on all of nodes.
func NewPool(selectors []Expression, taints []Taint, nodes []map[string]string) Pool {
	pool := Pool{inside: selectors, taints: taints}
	pool.outside = pool.Elsewhere()
	for _, node := range nodes {
		relevant := maps.Clone(node)
		maps.DeleteFunc(relevant, func(key, _ string) bool {
			return !slices.ContainsFunc(selectors, func(e Expression) bool { return e.Key == key }) &&
				!slices.ContainsFunc(spellings, func(s spelling) bool { return s.key == key })
		})
		if !slices.ContainsFunc(pool.samples, func(sample map[string]string) bool { return maps.Equal(sample, relevant) }) {
			pool.samples = append(pool.samples, relevant)
		}
	}
	for _, s := range spellings {
		isStillSelected := func(node map[string]string) bool { return s.marks(node) && labelexpr.Matches(node, pool.outside...) }
		if s.side == controlPlane && slices.ContainsFunc(pool.samples, isStillSelected) {
			pool.outside = append(pool.outside, labelexpr.Negate(s.selector(pool.samples)))
		}
	}
	if !workers.isAskedBy(corev1.NodeSelectorTerm{MatchExpressions: pool.outside}) {
		pool.outside = append(pool.outside, labelexpr.Negate(labelexpr.Exists(ControlPlaneKey)))
	}
	return pool
}

// Exists reports whether there is a pool at all.
func (pool Pool) Exists() bool {
	return len(pool.inside) > 0
}

// Selector returns the first expression that selects the pool, which must exist.
func (pool Pool) Selector() Expression {
	return pool.inside[0]
}

// Taints returns the taints of the pool's nodes.
func (pool Pool) Taints() []Taint {
	return pool.taints
}

// IsControlPlane reports whether the pool is the cluster's control plane.
func (pool Pool) IsControlPlane() bool {
	return slices.ContainsFunc(pool.inside, SelectsControlPlane)
}

// Contains reports whether the node with these labels is in the pool.
func (pool Pool) Contains(node map[string]string) bool {
	return anyOf(pool.inside).has(node)
}

// IsSelectedBy reports whether e is the pool's own selector.
func (pool Pool) IsSelectedBy(e Expression) bool {
	return contains(pool.inside, e)
}

// Confines reports whether p requires the pool.
func (pool Pool) Confines(p Placement) bool {
	return pool.Exists() && all(p.NodeRules().Alternatives(), func(term corev1.NodeSelectorTerm) bool {
		isImplied := func(e Expression) bool { return labelexpr.Implies(term.MatchExpressions, e) }
		return slices.ContainsFunc(pool.inside, isImplied) || pool.IsControlPlane() && controlPlane.isAskedBy(term)
	})
}
