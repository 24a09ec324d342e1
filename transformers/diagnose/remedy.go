package diagnose

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/transformers/internal/fit"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/plan"
)

// remedy says how to let the pod onto the machines that refuse it.
func (p patient) remedy(r refusal) string {
	o := r.obstacles[0]
	isByRule := func(e placement.Expression) bool {
		return slices.ContainsFunc(p.Decision.Select, func(given placement.Expression) bool { return given.Key == e.Key })
	}
	conflict := p.To.NodeRules().Conflict()
	roles := slices.DeleteFunc(slices.Clone(o.Missing), func(e placement.Expression) bool { return !placement.IsRole(e) })
	switch {
	case o.Cause == fit.ByTopology:
		return p.topologyRemedy(o.Key, r.first)
	case o.Cause == fit.ByAffinity && !p.hasLabel(o.Key):
		return absentKeyRemedy(o.Key)
	case r.admits:
		return capital(p.way(o)) + "."
	case len(conflict) > 0:
		return fmt.Sprintf("No node can match %s: correct its nodeSelector or node affinity.", labelexpr.Format(conflict...))
	case o.Cause == fit.ByName:
		return "Correct its nodeName, or remove it."
	case o.Cause == fit.ByRuntime:
		return capital(p.way(o)) + "."
	case o.Cause == fit.ByTaint:
		return p.taintRemedy(*o.Taint, r)
	case slices.ContainsFunc(roles, isByRule):
		return "Correct the role in the nodeSelector of its rule."
	case len(roles) > 0:
		return p.roleRemedy()
	case o.ByField:
		return "Correct the node's name in its matchFields, or add such a node."
	case len(o.Missing) == 0:
		return "Correct its node affinity."
	}
	return p.labelRemedy(o.Missing, r.first)
}

func (p patient) taintRemedy(taint corev1.Taint, r refusal) string {
	switch {
	case taint.Key == corev1.TaintNodeUnschedulable:
		return "Run `" + kubectl("uncordon", p.nodeName(r.first)) + "`."
	case p.Plan.Mode == plan.Respell && !p.IsLeft() && p.Decision.Pool.Contains(r.first.Labels) && p.Stance == placement.Keep:
		return fmt.Sprintf("Add %s to tolerate, or set %s to allow.", taint.ToString(), p.stanceSetting())
	case p.Decision.RulePool && p.Stance.WantsPool() && p.Decision.Pool.Contains(r.first.Labels):
		return fmt.Sprintf("Add %s to the poolTaints of its rule.", taint.ToString())
	}
	return fmt.Sprintf("Add %s to tolerate.", taint.ToString())
}

func (p patient) roleRemedy() string {
	switch {
	case p.Plan.Mode != plan.Respell:
		return "Choose this cluster's profile, or auto."
	case p.IsLeft():
		return "It was left as it is, so correct its rule by hand."
	case p.Stance != placement.Require && p.Stance != placement.Forbid && (p.Class == placement.Agents || p.Class == placement.Others):
		return "Only some of its terms ask for that role, so no stance removes it: correct its node affinity."
	case p.Template.Daemon && p.Class.IsPinned():
		return fmt.Sprintf("To run it on every node, set %s to allow; to run it on some, use the profile dedicated-controller-pool.", p.stanceSetting())
	}
	return fmt.Sprintf("Set %s to allow.", p.stanceSetting())
}

// way says, as a clause, how to get past an obstacle that depends on more than the pod and the node.
func (p patient) way(o fit.Obstacle) string {
	more := "add nodes, or open more of them to it with tolerate"
	if p.Stance == placement.Require && !p.IsLeft() {
		more = fmt.Sprintf("add nodes to %s, or set %s to prefer", p.poolName(), p.stanceSetting())
	}
	switch o.Cause {
	case fit.ByRuntime:
		return "give the nodes that have this runtime the label " + labelexpr.Format(o.Missing...) + ", or correct the RuntimeClass " + o.Key
	case fit.ByVolume:
		return "keep it where the volume of " + o.Key + " is, with a rule that has skip, or move the data to a new volume"
	case fit.ByClaim:
		return "give each pod a claim of its own"
	case fit.ByAffinity:
		if len(o.Rivals) > 0 {
			return "give it and " + enumerate(o.Rivals) + " the same place, with a rule for both"
		}
		return "start the pod that it must sit beside, on a node that admits both"
	case fit.ByRepulsion:
		return more
	case fit.ByPort:
		if p.Template.Daemon {
			return "change one of the ports, or keep the two on different nodes"
		}
		return more
	case fit.ByRoom:
		if o.Key == string(corev1.ResourcePods) {
			return more
		}
		if p.Template.Daemon {
			return "lower its request for " + o.Key + ", or make room on those nodes"
		}
		return "lower its request for " + o.Key + ", or " + more
	}
	if p.Plan.Soften { // and yet the rule is hard
		return "add nodes, or loosen that rule by hand"
	}
	return "add nodes, or set spread to soften"
}

func (p patient) poolName() string {
	if p.Decision.RulePool {
		return "the pool " + labelexpr.Format(p.Decision.Pool.Selector())
	}
	return "the pool"
}
