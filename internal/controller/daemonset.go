package controller

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
)

// asDaemonPod adds the tolerations that the DaemonSet controller does. Its pods go by way of the scheduler, even with a
// nodeName in their template.
func asDaemonPod(spec cluster.PodSpec) cluster.PodSpec {
	spec.Tolerations = slices.Clip(spec.Tolerations)
	add := func(effect corev1.TaintEffect, keys ...string) {
		for _, key := range keys {
			spec.Tolerations = append(spec.Tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect})
		}
	}
	add(corev1.TaintEffectNoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
	add(corev1.TaintEffectNoSchedule, corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable)
	if spec.HostNetwork {
		add(corev1.TaintEffectNoSchedule, corev1.TaintNodeNetworkUnavailable)
	}
	return spec
}

// wants reports whether a slot is to have a pod. A daemon's slots are the nodes.
func (r *Rollout) wants(slot int) bool {
	if !r.Daemon {
		return true
	}
	node := r.manager.Nodes()[slot]
	return node != nil && !node.IsTemplate && r.Nodes.Admits(node)
}

// mayStay reports whether a daemon's pod is on a node that it is wanted on. One that a NoSchedule taint has closed since
// is left running, and neither counted nor replaced.
func (r *Rollout) mayStay(pod *cluster.Pod) bool {
	return r.wants(r.manager.Node(pod.Node).Index)
}

// A daemon is a DaemonSet, as far as it has a say on the nodes that join the cluster.
type daemon struct {
	key       cluster.WorkloadKey
	pod       scheduler.PodInfo
	runsOn    func(*cluster.NodeInfo) bool
	isRefused bool // the API server would not create its pods
}

func newDaemons(s *scheduler.Scheduler, workloads []*cluster.RunningWorkload) []daemon {
	var daemons []daemon
	for _, w := range workloads {
		switch {
		case w.Daemon && w.Inferred:
			daemons = append(daemons, inferDaemon(s, w))
		case w.Daemon:
			daemons = append(daemons, daemonOf(NewRevision(s, w.Workload, nil, nil)).withRevisionOf(w))
		}
	}
	return slices.Clip(daemons)
}

// inferDaemon is for a DaemonSet that is known by its pods alone. Its node affinity is not known, so it is taken to run in
// the node groups where it runs now.
func inferDaemon(s *scheduler.Scheduler, w *cluster.RunningWorkload) daemon {
	groups := map[string]bool{}
	for _, pod := range w.Pods {
		if node := s.Node(pod.Node); node != nil {
			groups[node.GroupName()] = true
		}
	}
	pod := copyForScheduling(s, w.Pods[0])
	pod.MadeBy = w.Workload
	return daemon{key: w.Key(), pod: pod, runsOn: func(node *cluster.NodeInfo) bool {
		if node.Group != nil {
			return groups[node.Group.Name]
		}
		return groups[cmp.Or(s.Node(node.Like), node).GroupName()]
	}}
}

func daemonOf(r *Revision) daemon {
	return daemon{key: r.Key(), pod: r.Pod, runsOn: r.Nodes.Admits, isRefused: r.Refusal != nil}
}

// withRevisionOf labels the daemon's new pods as its running pods are, so that they do not look like an unfinished rollout.
func (d daemon) withRevisionOf(w *cluster.RunningWorkload) daemon {
	if len(w.Pods) > 0 {
		pod, key := *d.pod.Pod, w.RevisionLabel()
		pod.Labels = maps.Clone(pod.Labels)
		pod.Labels[key] = w.Pods[0].Labels[key]
		d.pod.Pod = &pod
	}
	return d
}

// replaceDaemon has the nodes that an autoscaler starts from now on run this revision.
func (m *Manager) replaceDaemon(r *Revision) {
	if len(m.Templates()) > 0 {
		daemons := slices.DeleteFunc(slices.Clone(m.daemons()), func(d daemon) bool { return d.key == r.Key() && !r.Operated })
		daemons = append(daemons, daemonOf(r))
		m.daemons = func() []daemon { return daemons }
	}
}

// Join adds a node. It gets the DaemonSets' pods first, and their plugins remove its start-up taints.
func (m *Manager) Join(node *cluster.Node) *cluster.NodeInfo {
	return m.runDaemonsOn(m.AddNode(m.asJoining(node)))
}

// runDaemonsOn binds the DaemonSets' pods to an empty node, and returns the node with them. Every node that a run adds
// passes here. An autoscaler also keeps room for the pods that the API server would refuse.
func (m *Manager) runDaemonsOn(node *cluster.NodeInfo) *cluster.NodeInfo {
	m.runStaticPodsOn(node)
	waiting := m.daemons()
	for {
		var closed []daemon
		for _, d := range waiting {
			if !d.runsOn(node) || !d.pod.Match.Admits(node) {
				closed = append(closed, d)
			} else if isStarted(node) || !d.isRefused && m.Refusal(d.pod.Pod) == nil {
				d.pod.OnlyNode = node.Name
				m.Schedule(d.pod)
			}
		}
		initialized := m.Plugins().Initialized(m.Node(node.Name))
		if initialized == nil {
			return m.Node(node.Name)
		}
		m.UpdateNode(initialized)
		node = m.Node(node.Name)
		waiting = closed
	}
}

// runStaticPodsOn gives a new node the static pods of the node that it is like.
func (m *Manager) runStaticPodsOn(node *cluster.NodeInfo) {
	model := m.read.Node(node.Like)
	if model == nil {
		return
	}
	for _, pod := range model.Pods {
		if pod.Mirror {
			own := *pod
			own.Name = strings.TrimSuffix(pod.Name, model.Name) + node.Name
			own.Node = node.Name
			m.AddPod(&own)
		}
	}
}

// withPodsOfPlannedNodes returns the cluster with the DaemonSets' pods on each planned node that has no pod yet.
func withPodsOfPlannedNodes(c *cluster.Cluster) *cluster.Cluster {
	if !slices.ContainsFunc(c.Nodes, func(node cluster.Node) bool { return node.IsPlanned }) {
		return c
	}
	hasPods := map[string]bool{}
	for _, pod := range c.Pods {
		hasPods[pod.Node] = true
		if pod.IsDaemon() {
			hasPods[NodeOfDaemonPod(pod)] = true
		}
	}
	joined, m := *c, newManager(c).Fork()
	joined.Pods = slices.Clip(c.Pods)
	joined.Nodes = slices.Clone(c.Nodes)
	for i, node := range c.Nodes {
		if node.IsPlanned && !hasPods[node.Name] {
			m.UpdateNode(m.asJoining(&node))
			started := m.runDaemonsOn(m.Node(node.Name))
			joined.Nodes[i] = *started.Node
			joined.Pods = append(joined.Pods, started.Pods...)
		}
	}
	return &joined
}

// MissingDaemonPod returns the pod that a DaemonSet has yet to make for a node, or nil. It is nil too if the template is not known.
func (m *Manager) MissingDaemonPod(w *Workload, node *cluster.NodeInfo) *cluster.Pod {
	isOwn := func(pod *cluster.Pod) bool { return m.WorkloadOf(pod) == w } // a terminating pod is not replaced yet
	isForNode := func(pod *cluster.Pod) bool { return NodeOfDaemonPod(pod) == node.Name }
	if w.Template == nil || !w.Match.Admits(node) || isStarted(node) || slices.ContainsFunc(node.Pods, isOwn) || slices.ContainsFunc(w.Waiting, isForNode) {
		return nil
	}
	pod := *w.Template.Pod.Pod
	pod.Node = node.Name
	return &pod
}

// wantsPodOn reports whether a DaemonSet makes a pod for the node of this name.
func (m *Manager) wantsPodOn(w *Workload, name string) bool {
	node := m.Node(name)
	return node != nil && w.Match.Admits(node)
}

// NodeOfDaemonPod returns the name of the node that a DaemonSet's pod is on, or is made for.
func NodeOfDaemonPod(pod *cluster.Pod) string {
	for _, term := range pod.RequiredTerms() {
		for _, e := range term.MatchFields {
			if e.Key == metav1.ObjectNameField && e.Operator == corev1.NodeSelectorOpIn && len(e.Values) == 1 {
				return e.Values[0]
			}
		}
	}
	return pod.Node
}

// asPending returns the pod as the API server holds it while it has no node. A DaemonSet's pod names its node by an affinity.
func asPending(info scheduler.PodInfo) *cluster.Pod {
	pod := *info.Pod
	if info.OnlyNode == "" {
		return &pod
	}
	name := corev1.NodeSelectorRequirement{Key: metav1.ObjectNameField, Operator: corev1.NodeSelectorOpIn, Values: []string{info.OnlyNode}}
	nodeAffinity, affinity := pod.NodeAffinity(), corev1.Affinity{}
	nodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{
		NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchFields: []corev1.NodeSelectorRequirement{name}}},
	}
	if pod.Affinity != nil {
		affinity = *pod.Affinity
	}
	affinity.NodeAffinity = &nodeAffinity
	pod.PodSpec = new(*pod.PodSpec)
	pod.Affinity = &affinity
	return &pod
}
