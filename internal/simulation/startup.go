package simulation

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	"placement.fn/set-placement/internal/lists"
)

// bringUp returns a manager whose nodes are as the plugins among some revisions leave them, or m itself if they change no node.
// The cluster's own plugins are tried again only once a node has changed.
func bringUp(m *controller.Manager, revisions []*controller.Revision) *controller.Manager {
	plugins := lists.Keep(revisions, func(r *controller.Revision) bool { return r.Spec.Plugin != nil })
	if len(plugins) == 0 || !mayChangeNodes(m, plugins) {
		return m
	}
	return initializeNodes(m, func(current *controller.Manager) []controller.Task {
		tasks := lists.Map(plugins, func(r *controller.Revision) controller.Task { return r })
		if current == m {
			return tasks
		}
		return append(tasks, waitingAgents(current)...)
	})
}

// retryPlugins is bringUp for the cluster's own plugins, with nothing applied.
func retryPlugins(m *controller.Manager) *controller.Manager {
	if !mayChangeNodes(m, nil) {
		return m
	}
	return initializeNodes(m, waitingAgents)
}

// initializeNodes runs tasks on a fork, and keeps only what their plugins do to the nodes. It repeats that until no node
// changes, since a node that has lost a taint may let more plugins start.
func initializeNodes(m *controller.Manager, tasksFor func(*controller.Manager) []controller.Task) *controller.Manager {
	current := m
	for {
		initialized := initializedNodes(run(current.Fork(), tasksFor(current)))
		if len(initialized) == 0 {
			return current
		}
		if current == m {
			current = m.Branch()
		}
		for _, node := range initialized {
			current.UpdateNode(node)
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
	return slices.ContainsFunc(plugins, func(r *controller.Revision) bool { return r.Spec.Plugin.Meets(cluster.Need{Kind: cluster.NeedDevices}) })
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
