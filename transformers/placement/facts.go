package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
)

// This file gives the model's data to an engine that cannot call its functions, such as an admission policy.

// A Role is one distribution's label for the control plane, or for the workers.
type Role struct {
	Key          string
	Values       []string // none: any value but "false"
	ControlPlane bool
	Taint        bool // the key is also used as a taint
}

// Roles lists them all.
func Roles() []Role {
	roles := make([]Role, len(spellings))
	for i, s := range spellings {
		roles[i] = Role{s.key, slices.Clone(s.values), s.side == controlPlane, s.taint}
	}
	return roles
}

// Expression returns an expression that asks for the role.
func (r Role) Expression() Expression {
	if r.Values == nil {
		return labelexpr.Exists(r.Key)
	}
	return labelexpr.In(r.Key, r.Values...)
}

// Effects lists the effects that a taint can have.
func Effects() []corev1.TaintEffect {
	return slices.Clone(effects)
}

// Inside returns the expressions of which any selects the pool. There are none if there is no pool.
func (pool Pool) Inside() []Expression {
	return slices.Clone(pool.inside)
}

// Elsewhere returns the opposite of Inside.
func (pool Pool) Elsewhere() []Expression {
	var negated []Expression
	for _, e := range pool.inside {
		negated = append(negated, labelexpr.Negate(e))
	}
	return negated
}

// Outside returns what selects the nodes that are neither in the pool nor in the control plane.
func (pool Pool) Outside() []Expression {
	return slices.Clone(pool.outside)
}

// Samples returns the labels of the nodes on which a rule must be right. They must not be modified.
func (pool Pool) Samples() []map[string]string {
	return pool.samples
}
