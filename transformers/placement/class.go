package placement

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// A Class is what a workload's author meant. Its value is the name of its setting.
type Class string

// A workload is in the first class that fits.
const (
	PinnedDaemons Class = "pinnedDaemons" // a DaemonSet that requires the control plane
	Pinned        Class = "pinned"        // requires the control plane
	WorkerOnly    Class = "workerOnly"    // requires the workers
	Agents        Class = "agents"        // any other DaemonSet
	Others        Class = "others"
)

// Classes lists every class.
func Classes() []Class {
	return []Class{Pinned, PinnedDaemons, WorkerOnly, Agents, Others}
}

// IsPinned reports whether the class requires the control plane.
func (c Class) IsPinned() bool {
	return c == Pinned || c == PinnedDaemons
}

// Class returns the class of a workload with this placement.
func (p Placement) Class(daemon bool) Class {
	switch required := p.NodeRules().requiredSide(); {
	case required == controlPlane && daemon:
		return PinnedDaemons
	case required == controlPlane:
		return Pinned
	case required == workers:
		return WorkerOnly
	case daemon:
		return Agents
	}
	return Others
}

// requiredSide returns the side that every alternative asks for.
func (r NodeRules) requiredSide() side {
	alternatives := r.Alternatives()
	for _, s := range []side{controlPlane, workers} {
		if len(alternatives) > 0 && all(alternatives, s.isAskedBy) {
			return s
		}
	}
	return neither
}

func (s side) isAskedBy(term corev1.NodeSelectorTerm) bool {
	return slices.ContainsFunc(term.MatchExpressions, func(e Expression) bool { return sideOf(e) == s })
}

// Welcomes reports whether p prefers the control plane, or was written to tolerate it. A toleration's value doesn't count:
// authors often give the wrong value.
func (p Placement) Welcomes() bool {
	prefers := func(t corev1.PreferredSchedulingTerm) bool { return controlPlane.isAskedBy(t.Preference) }
	tolerates := func(t corev1.Toleration) bool {
		return (t.Effect == "" || t.Effect == corev1.TaintEffectNoSchedule) && (t.Key == "" || IsControlPlaneTaint(t.Key))
	}
	return slices.ContainsFunc(p.NodeRules().Preferences, prefers) || slices.ContainsFunc(p.ValidTolerations(), tolerates)
}

// HasRole reports whether p names a role anywhere.
func (p Placement) HasRole() bool {
	rules := p.NodeRules()
	terms := rules.Alternatives()
	for _, preference := range rules.Preferences {
		terms = append(terms, preference.Preference)
	}
	return slices.ContainsFunc(terms, controlPlane.isAskedBy) || slices.ContainsFunc(terms, workers.isAskedBy) ||
		slices.ContainsFunc(p.Tolerations, func(t corev1.Toleration) bool { return IsControlPlaneTaint(t.Key) })
}

// IsEmpty reports whether p says nothing of nodes.
func (p Placement) IsEmpty() bool {
	rules := p.NodeRules()
	return len(rules.Selector)+len(rules.Terms)+len(rules.Preferences)+len(p.ValidTolerations()) == 0
}
