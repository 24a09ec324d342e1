package explain

import (
	"cmp"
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

// advice says what would let one more pod run, on the node where the least is in its way.
func advice(r check.OnCluster, rejections []scheduler.Rejection) string {
	if len(rejections) == 0 {
		return ""
	}
	nearest := nearestOf(rejections)
	missing, _ := nearest.Reason.(scheduler.MissingLabels)
	if conflict := placement.Placement(r.Workload.Spec.PodPlacement).NodeRules().Conflict(); len(conflict) > 0 {
		return fmt.Sprintf("No node can match %s: correct its nodeSelector or node affinity.", labelexpr.Format(conflict...))
	}
	if slices.ContainsFunc(missing.Labels, placement.IsRole) {
		return "It asks for a role that those nodes lack, or spell in another way."
	}
	if taints, _ := nearest.Reason.(scheduler.UntoleratedTaints); nearest.Nodes[0].IsNodePool() && slices.ContainsFunc(taints.Taints, cluster.IsStartUp) {
		return "Karpenter starts no node for a pod that does not tolerate its taints: move the start-up taint to the NodePool's startupTaints."
	}
	if advice := daemonAdvice(nearest.Reason); r.Workload.Daemon && advice != "" {
		return advice
	}
	if pools := unseenNodePools(r.Cluster, nearest); len(pools) > 0 {
		return fmt.Sprintf("Its nodes belong to the %s %s, which can start more, and %s not given: use --live, or add `kubectl get "+
			"nodepools -o yaml` to --nodes.",
			english.Plural(len(pools), "NodePool", "NodePools"), english.Enumerate(pools), english.Plural(len(pools), "was", "were"))
	}
	steps := lists.Map(withoutPodSlots(reasonsOf(nearest)), func(reason scheduler.Reason) string { return step(r, reason, nearest.Nearest) })
	advice := english.Capital(strings.Join(lists.Unique(steps), ". Also ")) + "."
	if nearest.Reason.Cause() == scheduler.CauseAffinity && len(r.Leaders) > 0 {
		leaders := lists.Map(r.Leaders, func(leader *cluster.Workload) string { return leader.ID })
		advice = "It must sit beside " + strings.Join(english.FirstFew(leaders, 3), " or ") + ". " + advice
	}
	return advice
}

// step says how to remove one reason. The node may be nil.
func step(r check.OnCluster, reason scheduler.Reason, node *cluster.NodeInfo) string {
	advice := clauseOf(reason).advice
	switch reason := reason.(type) {
	case scheduler.Cordoned:
		if node != nil {
			return "keep " + node.Name + " in use (`kubectl uncordon`), or let the pod run on other nodes too"
		}
	case scheduler.UntoleratedTaints:
		if len(cluster.Lasting(reason.Taints)) > 0 && limitsTolerations(r.Cluster, r.Workload.Namespace) {
			return advice + ", and see that its namespace's tolerationsWhitelist allows that"
		}
	}
	return advice
}

func limitsTolerations(c *cluster.Cluster, namespace string) bool {
	return slices.ContainsFunc(cluster.ObjectsOf[*cluster.Namespace](c.Objects), func(n *cluster.Namespace) bool {
		return n.Name == namespace && len(n.AllowedTolerations) > 0
	})
}

// withAdvice returns the wording with the advice for some rejections after any that it has.
func (w Wording) withAdvice(on check.OnCluster, rejections []scheduler.Rejection) Wording {
	if len(rejections) == 0 {
		return w
	}
	w.Advice += advice(on, rejections)
	nearest := nearestOf(rejections)
	for _, reason := range reasonsOf(nearest) {
		switch reason := reason.(type) {
		case scheduler.UntoleratedTaints:
			w.AdviceNames = append(w.AdviceNames, cluster.FormatTaints(cluster.Lasting(reason.Taints))...)
		case scheduler.MissingLabels:
			if !slices.ContainsFunc(reason.Labels, placement.IsRole) {
				w.AdviceNames = append(w.AdviceNames, lists.Map(reason.Labels, func(e labelexpr.Expression) string { return e.Key })...)
			}
		case scheduler.Cordoned:
			if nearest.Nearest != nil {
				w.AdviceNames = append(w.AdviceNames, nearest.Nearest.Name)
			}
		}
	}
	return w
}

// reasonsOf returns all that keeps the pod off the nearest node of a rejection.
func reasonsOf(r scheduler.Rejection) []scheduler.Reason {
	return append([]scheduler.Reason{r.Reason}, r.Also...)
}

// nearestOf prefers a node that the pod is not tied away from, then a node with only one thing in the way, and then the least change.
func nearestOf(rejections []scheduler.Rejection) scheduler.Rejection {
	tier := func(r scheduler.Rejection) int {
		reasons := reasonsOf(r)
		switch {
		case slices.ContainsFunc(reasons, tiesToOtherNodes):
			return 2
		case len(lists.Unique(lists.Map(reasons, scheduler.Reason.Cause))) > 1 || isControlPlaneTaint(r.Reason):
			return 1
		}
		return 0
	}
	nearest := slices.MinFunc(rejections, func(a, b scheduler.Rejection) int {
		return cmp.Or(tier(a)-tier(b), distance(a.Reason)-distance(b.Reason))
	})
	// If the pod's labels and its volume disagree, more nodes with those labels are no help.
	for _, r := range rejections {
		if _, isOutOfReach := r.Reason.(scheduler.VolumeOutOfReach); isOutOfReach && nearest.Reason.Cause() == scheduler.CauseLabel {
			return r
		}
	}
	return nearest
}

func isControlPlaneTaint(reason scheduler.Reason) bool {
	untolerated, isTaint := reason.(scheduler.UntoleratedTaints)
	return isTaint && placement.IsControlPlaneTaint(untolerated.Taints[0].Key)
}

// tiesToOtherNodes reports whether the pod's nodeName, its data or a device that it needs is elsewhere.
func tiesToOtherNodes(reason scheduler.Reason) bool {
	switch r := reason.(type) {
	case scheduler.OtherNodeName, scheduler.VolumeOutOfReach:
		return true
	case scheduler.InsufficientResource:
		return isOnSomeNodesOnly(r.Resource)
	}
	return false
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
		if isControlPlaneTaint(r) {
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
	var pools []string
	for _, node := range rejection.Nodes {
		if name := node.Labels[cluster.NodePoolLabel]; !slices.Contains(pools, name) {
			pools = append(pools, name)
		}
	}
	return slices.DeleteFunc(pools, func(name string) bool {
		return name == "" || slices.ContainsFunc(c.Nodes, func(node cluster.Node) bool { return node.IsTemplate && node.Group.Name == name })
	})
}

// withoutPodSlots leaves out a lack of pod slots beside a lack of another resource, since more room mends both.
func withoutPodSlots(reasons []scheduler.Reason) []scheduler.Reason {
	others := lists.Keep(reasons, func(reason scheduler.Reason) bool {
		lack, isLack := reason.(scheduler.InsufficientResource)
		return !isLack || lack.Resource != corev1.ResourcePods
	})
	if slices.ContainsFunc(others, func(reason scheduler.Reason) bool { return reason.Cause() == scheduler.CauseRoom }) {
		return others
	}
	return reasons
}
