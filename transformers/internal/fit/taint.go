package fit

import (
	"maps"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"placement.fn/set-placement/internal/cluster"
)

// taintGate is the first taint that the pod doesn't tolerate. The kubelet minds only NoExecute.
func taintGate(c credentials) gate {
	counts := func(taint *corev1.Taint) bool {
		return taint.Effect == corev1.TaintEffectNoExecute || taint.Effect == corev1.TaintEffectNoSchedule && c.scheduled
	}
	return func(m *cluster.Machine) *Obstacle {
		taint, found := corev1helpers.FindMatchingUntoleratedTaint(logr.Discard(), m.Taints, c.tolerations, counts, true)
		if !found {
			return nil
		}
		o := say(ByTaint, "has", "have", "the taint "+taint.ToString())
		if taint.Key == corev1.TaintNodeUnschedulable {
			o = say(ByTaint, "is", "are", "cordoned")
		}
		o.Taint = &taint
		return &o
	}
}

// tolerations returns the workload's own, and those that the DaemonSet controller or the cluster adds. The controller
// picks the nodes before the cluster has added any.
func (s *Scene) tolerations(t *cluster.Template) []corev1.Toleration {
	list := t.Placement.ValidTolerations()
	add := func(effect corev1.TaintEffect, keys ...string) {
		for _, key := range keys {
			list = append(list, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect})
		}
	}
	if t.Daemon {
		add(corev1.TaintEffectNoExecute, corev1.TaintNodeNotReady, corev1.TaintNodeUnreachable)
		add(corev1.TaintEffectNoSchedule,
			corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure, corev1.TaintNodeUnschedulable)
	}
	if t.Daemon && t.HostNetwork {
		add(corev1.TaintEffectNoSchedule, corev1.TaintNodeNetworkUnavailable)
	}
	if !t.Daemon && s.toleratesExtended {
		for _, name := range slices.Sorted(maps.Keys(t.Demand.Requests(nil))) {
			if cluster.IsExtended(name) {
				add(corev1.TaintEffectNoSchedule, string(name))
			}
		}
	}
	return list
}
