package explain

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/english"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/placement"
)

// advice says what would let one more pod run, on the nodes where the least is in its way.
func advice(r check.OnCluster, rejections []scheduler.Rejection) string {
	if len(rejections) == 0 {
		return ""
	}
	nearest := slices.MinFunc(rejections, func(a, b scheduler.Rejection) int { return distance(a.Reason) - distance(b.Reason) })
	missing, _ := nearest.Reason.(scheduler.MissingLabels)
	if conflict := placement.Placement(r.Workload.Spec.PodPlacement).NodeRules().Conflict(); len(conflict) > 0 {
		return fmt.Sprintf("No node can match %s: correct its nodeSelector or node affinity.", labelexpr.Format(conflict...))
	}
	if slices.ContainsFunc(missing.Labels, placement.IsRole) {
		return "It asks for a role that those nodes lack, or spell in another way."
	}
	if advice := daemonAdvice(nearest.Reason); r.Workload.Daemon && advice != "" {
		return advice
	}
	if pools := unseenNodePools(r.Cluster, nearest); len(pools) > 0 {
		return fmt.Sprintf("Its nodes belong to the %s %s, which can start more, and %s not given: use --live, or add `kubectl get "+
			"nodepools -o yaml` to --nodes.",
			english.Plural(len(pools), "NodePool", "NodePools"), english.Enumerate(pools), english.Plural(len(pools), "was", "were"))
	}
	advice := english.Capital(clauseOf(nearest.Reason).advice) + "."
	if nearest.Reason.Cause() == scheduler.CauseAffinity && len(r.Leaders) > 0 {
		leaders := lists.Map(r.Leaders, func(leader *cluster.Workload) string { return leader.ID })
		advice = "It must sit beside " + strings.Join(english.FirstFew(leaders, 3), " or ") + ". " + advice
	}
	return advice
}

// daemonAdvice is for the reasons that more nodes would cure for another workload. A DaemonSet needs each node that there is.
func daemonAdvice(reason scheduler.Reason) string {
	const orLeave = ", or keep it off those nodes."
	switch r := reason.(type) {
	case scheduler.InsufficientResource:
		if isOnSomeNodesOnly(r.Resource) {
			return "Keep it to the nodes that have " + string(r.Resource) + " free."
		}
		if r.Resource == corev1.ResourcePods {
			return "Give it a priority above that of the other pods, or move one of them."
		}
		return "Lower its request for " + string(r.Resource) + ", or give it a priority above that of the other pods."
	case scheduler.PortInUse:
		return "Change one of the ports" + orLeave
	case scheduler.AntiAffinity:
		return "Remove that anti-affinity" + orLeave
	case scheduler.MaxSkew, scheduler.MissingTopologyKey:
		return "Remove that spread constraint" + orLeave
	case scheduler.AttachLimit:
		return "Move other pods that have volumes" + orLeave
	}
	return ""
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

// unseenNodePools returns the NodePools that have full nodes, and are not in the cluster as it was given.
func unseenNodePools(c *cluster.Cluster, rejection scheduler.Rejection) []string {
	if rejection.IsMismatch() || rejection.Reason.Cause() == scheduler.CauseVolume {
		return nil
	}
	pools := lists.Unique(lists.Map(rejection.Nodes, func(node *cluster.NodeInfo) string { return node.Labels[cluster.NodePoolLabel] }))
	return slices.DeleteFunc(pools, func(name string) bool {
		return name == "" || slices.ContainsFunc(c.Nodes, func(node cluster.Node) bool { return node.IsTemplate && node.Group.Name == name })
	})
}
