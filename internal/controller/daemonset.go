package controller

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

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

// A Daemon is a DaemonSet, as far as it has a say on the nodes that are started.
type Daemon struct {
	Key    cluster.WorkloadKey
	pod    scheduler.PodInfo
	runsOn func(*cluster.NodeInfo) bool
}

// NewDaemon returns the one for a DaemonSet of the cluster. If that is known by its pods alone, its node affinity is not:
// it is then taken to run in the groups where it does now.
func NewDaemon(s *scheduler.Scheduler, w *cluster.RunningWorkload) Daemon {
	if !w.Inferred {
		return daemonOf(NewRevision(s, w.Workload, nil, nil))
	}
	groups := map[string]bool{}
	for _, pod := range w.Pods {
		if node := s.Node(pod.Node); node != nil {
			groups[node.GroupName()] = true
		}
	}
	pod := Successor(s, w.Pods[0])
	pod.MadeBy = w.Workload
	return Daemon{w.Key(), pod, func(node *cluster.NodeInfo) bool { return groups[node.Group.Name] }}
}

func daemonOf(r *Revision) Daemon {
	return Daemon{r.Key(), r.Pod, r.Nodes.Admits}
}

// replaceDaemon has the nodes that are started from now on run this revision.
func (m *Manager) replaceDaemon(r *Revision) {
	if len(m.Templates()) > 0 {
		m.daemons = slices.DeleteFunc(slices.Clone(m.daemons), func(d Daemon) bool { return d.Key == r.Key() && !r.Operated })
		m.daemons = append(m.daemons, daemonOf(r))
	}
}

// Successor returns the pod that a controller makes in the place of one of the cluster's, from the same template. That
// of a daemon is for no node yet.
func Successor(s *scheduler.Scheduler, old *cluster.Pod) scheduler.PodInfo {
	pod := *old
	pod.Node = ""
	pod.Nominated, pod.Terminating, pod.Unready, pod.Starting = false, false, false, false
	if pod.IsDaemon() {
		pod.PodSpec = new(asDaemonPod(*pod.PodSpec))
	}
	if pod.IsDaemon() && len(pod.RequiredTerms()) > 0 { // which name its node
		pod.Affinity = pod.Affinity.DeepCopy()
		pod.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
	}
	return scheduler.PodInfo{Pod: &pod, Match: s.Match(pod.PodSpec)}
}
