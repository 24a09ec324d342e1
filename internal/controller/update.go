package controller

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"

	"placement.fn/set-placement/internal/admission"
	"placement.fn/set-placement/internal/cluster"
)

// ValidatePodUpdate refuses the revision of a Pod if it changes a field of the cluster's pod that cannot be updated.
func (r *Revision) ValidatePodUpdate(pod *cluster.Pod) admission.Refusal {
	if r.IsRecreated || pod.Terminating {
		return nil
	}
	if changed := r.changedPodField(pod); changed != "" {
		return admission.ImmutableField{Kind: r.Kind, Namespace: r.Namespace, Name: r.Name, Field: changed}
	}
	return nil
}

// changedPodField allows for what admission has added to the pod. A pod with a scheduling gate may still be kept to fewer nodes.
func (r *Revision) changedPodField(pod *cluster.Pod) string {
	want := r.Pod.PodSpec
	rules, wantedRules := r.rulesOf(pod.PodPlacement), r.rulesOf(want.PodPlacement)
	hasSelector := maps.Equal(pod.NodeSelector, want.NodeSelector) || maps.Equal(pod.NodeSelector, r.Spec.NodeSelector)
	hasRequests := maps.Equal(nonZero(pod.Requests), nonZero(r.Spec.Resources.WithDefaults(nil, nil).Totals().Requests)) || r.hasRequestsOf(pod)
	switch {
	case want.NodeName != "" && want.NodeName != pod.Node:
		return "spec.nodeName"
	case !pod.IsGated() && !hasSelector:
		return "spec.nodeSelector"
	case !pod.IsGated() && !equality.Semantic.DeepEqual(rules.Affinity, wantedRules.Affinity):
		return "spec.affinity"
	case !equality.Semantic.DeepEqual(rules.Spread, wantedRules.Spread):
		return "spec.topologySpreadConstraints"
	case !toleratesAll(want.Tolerations, pod.Tolerations):
		return "spec.tolerations"
	case want.RuntimeClass != pod.RuntimeClass:
		return "spec.runtimeClassName"
	case r.Spec.PriorityClass != "" && r.Spec.PriorityClass != pod.PriorityClass:
		return "spec.priorityClassName"
	case want.HostNetwork != pod.HostNetwork:
		return "spec.hostNetwork"
	case !slices.Equal(want.ClaimNames, pod.ClaimNames) || !slices.Equal(want.Disks, pod.Disks):
		return "spec.volumes"
	case !slices.Equal(want.Ports, pod.Ports):
		return "spec.containers[*].ports"
	case !hasRequests && !want.Resources.Unknown:
		return "spec.containers[*].resources"
	}
	return ""
}

// Renewed returns the revision as it is after any change to its template: none of its pods is current.
func (r Revision) Renewed() *Revision {
	if !r.Strategy.KeepsOld {
		r.Old = slices.Concat(r.Old, r.Current)
		r.Current = nil
		r.label("the next revision of " + r.ID)
	}
	return &r
}

// StoppingFirst returns the revision with a rolling update that may stop one old pod before a new pod runs.
func (r Revision) StoppingFirst() *Revision {
	r.Workload = new(*r.Workload)
	r.Strategy.MaxUnavailable = intstr.FromInt32(1)
	if r.Daemon { // the API server takes only one of the two limits
		r.Strategy.MaxSurge = intstr.FromInt32(0)
	}
	return &r
}

// AwaitedPods returns the pods of an older revision that a StatefulSet in order does not replace, since it waits for them to be
// ready first. A Pending pod that a node takes is not among them.
func (m *Manager) AwaitedPods(r *Revision) []*cluster.Pod {
	if !r.Ordered || r.APIVersion != "apps/v1" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.unready), func(pod *cluster.Pod) bool {
		if r.slotsOf(m.Scheduler, []*cluster.Pod{pod})[0] < 0 { // it is scaled away
			return true
		}
		if pod.Node != "" {
			return false
		}
		_, runs := m.Fork().Create(copyForScheduling(m.Scheduler, pod), nil)
		return runs
	})
}
