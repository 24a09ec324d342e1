package simulation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
)

// bringUp returns a manager whose nodes are as the plugins leave them, or m itself if they change no node. The plugins start
// on a fork. What they do to the nodes is kept, and then they start again, since more of them may now get a node.
//
// The cluster's own plugins are tried again once a node has changed, or from the start if isAudit says so.
func bringUp(m *controller.Manager, revisions []*controller.Revision, isAudit bool) *controller.Manager {
	plugins := lists.Keep(revisions, func(r *controller.Revision) bool { return r.Spec.Plugin != nil })
	if len(plugins) == 0 && !isAudit || !mayChangeNodes(m, plugins) {
		return m
	}
	base := m
	for {
		tasks := lists.Map(plugins, func(r *controller.Revision) controller.Task { return r })
		if isAudit || base != m {
			tasks = append(tasks, waitingAgents(base)...)
		}
		initialized := initializedNodes(run(base.Fork(), tasks))
		if len(initialized) == 0 {
			return base
		}
		if base == m {
			base = m.Branch()
		}
		for _, node := range initialized {
			base.UpdateNode(node)
		}
	}
}

func mayChangeNodes(m *controller.Manager, plugins []*controller.Revision) bool {
	isStartUp := func(taint corev1.Taint) bool {
		return cluster.IsStartUp(taint) || taint.Key == corev1.TaintNodeNotReady
	}
	for node := range m.ExistingNodes() {
		if slices.ContainsFunc(node.Taints, isStartUp) {
			return len(m.Providers()) > 0
		}
	}
	return slices.ContainsFunc(plugins, func(r *controller.Revision) bool {
		_, offersDevices := r.Spec.Plugin.ProvisionOf(cluster.Need{Kind: cluster.NeedDevices})
		return offersDevices
	})
}

func initializedNodes(m *controller.Manager) (nodes []*cluster.Node) {
	plugins := m.Plugins()
	for node := range m.ExistingNodes() {
		if initialized := plugins.Initialized(node); initialized != nil {
			nodes = append(nodes, initialized)
		}
	}
	return nodes
}

// waitingAgents returns a task for each of the cluster's own plugins and DaemonSets that has pods to make or to schedule.
func waitingAgents(m *controller.Manager) (tasks []controller.Task) {
	for _, w := range m.Workloads() {
		if w.Spec.Plugin == nil && !w.Daemon || m.IsExpected(w.Key()) {
			continue
		}
		if pods := slices.Concat(w.Queued(), missingDaemonPods(m, w)); len(pods) > 0 {
			tasks = append(tasks, &controller.Disruption{Workload: w, Schedule: pods})
		}
	}
	return tasks
}

func missingDaemonPods(m *controller.Manager, w *controller.Workload) (pods []*cluster.Pod) {
	if !w.Daemon {
		return nil
	}
	hasPending := map[string]bool{}
	for _, pod := range w.Pending {
		hasPending[controller.NodeOfDaemonPod(pod)] = true
	}
	for node := range m.ExistingNodes() {
		if pod := m.MissingDaemonPod(w, node); pod != nil && !hasPending[node.Name] {
			pods = append(pods, pod)
		}
	}
	return pods
}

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
	cold, needs := *c, startUpNeeds(plugins)
	cold.Pods = lists.Keep(c.Pods, func(pod *cluster.Pod) bool { return pod.Mirror })
	cold.Objects = lists.Keep(c.Objects, outlastsNodes)
	cold.Nodes = lists.Map(c.Nodes, func(node cluster.Node) cluster.Node {
		node.Taints = slices.DeleteFunc(slices.Clone(node.Taints), cluster.IsPassing)
		if node.IsTemplate || node.HasHiddenPlugins() {
			return node
		}
		return *node.Joining(needs...)
	})
	start := Start(&cold)
	return Compare(start, Play(start, &Apply{Workloads: plugins, Objects: bundle.Objects}), Brief)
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
		return slices.ContainsFunc(plugins, func(w *cluster.Workload) bool {
			_, isProvided := w.Spec.Plugin.ProvisionOf(need)
			return isProvided
		})
	})
}
