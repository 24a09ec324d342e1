package cluster

import (
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
)

// A Pod is a pod that the API server has admitted. It is not modified once it is in a snapshot.
type Pod struct {
	*PodSpec
	Namespace, Name string
	Labels          map[string]string
	Claims          []string // all that it uses: those of the spec, of its ephemeral volumes and of its StatefulSet
	Terms           []Term   // those of its pod affinity and anti-affinity
	Owner           Owner
	MadeBy          *Workload // nil for a pod that was read from the cluster

	Node        string // where it is bound, or nominated
	Nominated   bool   // it only holds room there, until the pods that it has preempted are gone
	Terminating bool
	Unready     bool
	Starting    bool       // its phase is Pending
	Status      *PodStatus // nil unless the pod was read as Pending or Terminating
	Abandoned   bool       // it has been Terminating for longer than its grace period, so quotas no longer count it
	HasHostPath bool       // it mounts a folder of its node
	Skipped     bool       // an annotation asks that its placement be left as it is
	Mirror      bool       // it stands for a static pod of its node
}

// An Owner is the controller of an object, in the same namespace.
type Owner struct {
	APIVersion, Kind, Name string
}

// IsQueued reports whether the default scheduler looks at the pod: it has no gate, and names no other scheduler.
func (p *Pod) IsQueued() bool {
	return !p.IsGated() && p.OtherScheduler() == ""
}

// IsGated reports whether the pod has a scheduling gate.
func (p *Pod) IsGated() bool {
	return slices.ContainsFunc(p.Unmodelled, func(u Unmodelled) bool { return u.Field == "schedulingGates" })
}

// OtherScheduler returns the scheduler that the pod names, unless that is the default.
func (p *Pod) OtherScheduler() string {
	for _, u := range p.Unmodelled {
		if u.Field == "schedulerName" {
			return u.Value
		}
	}
	return ""
}

// IsDaemon reports whether a DaemonSet controls the pod.
func (p *Pod) IsDaemon() bool {
	return p.Owner.Kind == "DaemonSet"
}

// String returns the name that a finding has for it: its workload's if it is yet to be made.
func (p *Pod) String() string {
	if p.MadeBy != nil {
		return p.MadeBy.ID
	}
	return "Pod/" + p.Namespace + "/" + p.Name
}

// SharedLabels returns the pod's without those that tell it from the others of its StatefulSet.
func (p *Pod) SharedLabels() map[string]string {
	if p.Owner.Kind != "StatefulSet" {
		return p.Labels
	}
	labels := maps.Clone(p.Labels)
	delete(labels, appsv1.StatefulSetPodNameLabel)
	delete(labels, appsv1.PodIndexLabel)
	return labels
}

// IsSiblingOf reports whether one workload has both pods.
func (p *Pod) IsSiblingOf(other *Pod) bool {
	if p.MadeBy != nil {
		return other.MadeBy == p.MadeBy || other.MadeBy == nil && p.MadeBy.Owns(other)
	}
	return p.Namespace == other.Namespace && p.Owner.Kind != "" && p.Owner == other.Owner
}
