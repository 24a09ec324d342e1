package diagnose

import (
	"fmt"
	"slices"
	"strings"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/placement"
)

// advice says what would let one more pod run, on the nodes where the least is in its way.
func (w judgedWorkload) advice(r result, rejections []scheduler.Rejection) string {
	if len(rejections) == 0 {
		return ""
	}
	nearest := slices.MinFunc(rejections, func(a, b scheduler.Rejection) int { return distance(a.Reason) - distance(b.Reason) })
	missing, _ := nearest.Reason.(scheduler.MissingLabels)
	if conflict := placement.Placement(r.Workload.Spec.Placement).NodeRules().Conflict(); len(conflict) > 0 {
		return fmt.Sprintf("No node can match %s: correct its nodeSelector or node affinity.", labelexpr.Format(conflict...))
	}
	if slices.ContainsFunc(missing.Labels, placement.IsRole) {
		return "It asks for a role that those nodes do not have in that spelling."
	}
	if pools := unseenNodePools(r.Cluster, nearest); len(pools) > 0 {
		return fmt.Sprintf("Its nodes belong to the %s %s, which can start more, and %s not given: use --live, or add `kubectl get nodepools -o yaml` to --nodes.",
			plural(len(pools), "NodePool", "NodePools"), enumerate(pools), plural(len(pools), "was", "were"))
	}
	advice := capital(clauseOf(nearest.Reason).advice) + "."
	if nearest.Reason.Cause() == scheduler.CauseAffinity && len(r.Leaders) > 0 {
		leaders := each(r.Leaders, func(leader *cluster.Workload) string { return leader.ID })
		advice = "It must sit beside " + strings.Join(firstFew(leaders, 3), " or ") + ". " + advice
	}
	return advice
}

// distance ranks reasons by how much it would take to let the pod onto the nodes. The control plane is the last resort.
func distance(reason scheduler.Reason) int {
	switch r := reason.(type) {
	case scheduler.OtherNodeName:
		return 1000
	case scheduler.MissingLabels:
		return 4 * max(len(r.Labels)+len(r.Fields), 1)
	case scheduler.UntoleratedTaints:
		if placement.IsControlPlaneTaint(r.Taints[0].Key) {
			return 3
		}
		return 2
	case scheduler.Cordoned:
		return 1
	}
	return 0
}

// unseenNodePools returns those that have full nodes, and are not in the cluster as it was given.
func unseenNodePools(c *cluster.Cluster, rejection scheduler.Rejection) []string {
	if rejection.IsMismatch() || rejection.Reason.Cause() == scheduler.CauseVolume {
		return nil
	}
	pools := unique(each(rejection.Nodes, func(node *cluster.NodeInfo) string { return node.Labels[cluster.NodePoolLabel] }))
	return slices.DeleteFunc(pools, func(name string) bool {
		return name == "" || slices.ContainsFunc(c.Nodes, func(node cluster.Node) bool { return node.IsTemplate && node.Group.Name == name })
	})
}
