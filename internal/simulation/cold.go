package simulation

import (
	"slices"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/lists"
	"placement.fn/set-placement/internal/scheduler"
)

// FromCold applies the plugins of a bundle to a cluster that has just been made: its nodes are as they would join, and have only
// their static pods. It returns nil unless the bundle has a network or cloud plugin. The results are for the plugins alone.
func FromCold(c *cluster.Cluster, bundle *Apply) *Outcome {
	isPlugin := func(w *cluster.Workload) bool { return w.Spec.Plugin != nil && !w.RunsApart }
	plugins := lists.Keep(bundle.Workloads, isPlugin)
	if len(startUpNeeds(plugins)) == 0 {
		return nil
	}
	for _, w := range c.Workloads() {
		isReplaced := slices.ContainsFunc(bundle.Workloads, func(other *cluster.Workload) bool { return other.Key() == w.Key() })
		if isPlugin(w.Workload) && !w.Inferred && !isReplaced {
			plugins = append(plugins, w.Workload)
		}
	}
	cold := *c
	needs := startUpNeeds(plugins)
	cold.Pods = lists.Keep(c.Pods, func(pod *cluster.Pod) bool { return pod.Mirror })
	cold.Objects = lists.Keep(c.Objects, outlastsNodes)
	cold.Nodes = lists.Map(c.Nodes, func(node cluster.Node) cluster.Node {
		awaited := lists.Keep(needs, func(need cluster.Need) bool { return !hasOtherPlugin(c, &node, need, plugins) })
		node.Taints = slices.DeleteFunc(slices.Clone(node.Taints), cluster.IsPassing)
		if node.IsTemplate || node.HasHiddenPlugins() {
			return node
		}
		return *node.Joining(awaited...)
	})
	start := Start(&cold)
	return Compare(start, Play(start, &Apply{Workloads: plugins, Objects: bundle.Objects}), Brief)
}

// hasOtherPlugin reports whether a real node is up, although the agents in sight for a need are all meant for other nodes.
func hasOtherPlugin(c *cluster.Cluster, node *cluster.Node, need cluster.Need, plugins []*cluster.Workload) bool {
	isMeantForNode := func(w *cluster.Workload) bool {
		provision, isProvided := w.Spec.Plugin.ProvisionOf(need)
		return isProvided && (!provision.OwnNodeOnly || scheduler.MatchesAny(w.Spec.NodeTerms(), node))
	}
	isUp := !c.IsSample && node.Entry == "" && !node.IsDown() && !node.HasTaint(cluster.TaintUninitialized)
	return isUp && !slices.ContainsFunc(plugins, isMeantForNode)
}

// outlastsNodes reports whether an object is as it would be in a cluster that has just been made.
func outlastsNodes(object cluster.Object) bool {
	switch object.(type) {
	case *cluster.Workload, *cluster.Interceptor, *cluster.Quota:
		return false
	default:
		return true
	}
}

// startUpNeeds returns what a node that joins waits for, given some plugins.
func startUpNeeds(plugins []*cluster.Workload) []cluster.Need {
	return lists.Keep([]cluster.Need{{Kind: cluster.NeedNetwork}, {Kind: cluster.NeedCloud}}, func(need cluster.Need) bool {
		return slices.ContainsFunc(plugins, func(w *cluster.Workload) bool { return w.Spec.Plugin.Meets(need) })
	})
}
