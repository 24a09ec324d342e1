package cluster

import (
	"cmp"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
)

// A RunningWorkload is one of the cluster's own, with its pods.
type RunningWorkload struct {
	*Workload
	Pods     []*Pod
	Inferred bool // its controller's object was not given, so it is known by its pods alone
}

// A WorkloadKey identifies a workload within a cluster.
type WorkloadKey struct {
	Kind, Namespace, Name string
}

// Key returns the workload's.
func (w *Workload) Key() WorkloadKey {
	return WorkloadKey{w.Kind, w.Namespace, w.Name}
}

// Controllers returns the workloads whose objects were given, with those that others own.
func (c *Cluster) Controllers() map[WorkloadKey]*Workload {
	controllers := map[WorkloadKey]*Workload{}
	for _, w := range ObjectsOf[*Workload](c.Objects) {
		controllers[w.Key()] = w
	}
	return controllers
}

// Workloads returns the cluster's own. An object and those that it owns are one, and a pod with no controller is its own.
func (c *Cluster) Workloads() []*RunningWorkload {
	var all []*RunningWorkload
	controllers, byKey := c.Controllers(), map[WorkloadKey]*RunningWorkload{}
	for _, w := range ObjectsOf[*Workload](c.Objects) {
		if owner := (WorkloadKey{w.Owner.Kind, w.Namespace, w.Owner.Name}); controllers[w.Key()] == w && controllers[owner] == nil && !isRevision(w) {
			byKey[w.Key()] = &RunningWorkload{Workload: w}
			all = append(all, byKey[w.Key()])
		}
	}
	for _, pod := range c.Pods {
		owner := topOwner(pod, controllers)
		key := WorkloadKey{owner.Kind, pod.Namespace, owner.Name}
		if byKey[key] == nil {
			byKey[key] = &RunningWorkload{Workload: inferWorkload(owner, pod), Inferred: true}
			all = append(all, byKey[key])
		}
		running := byKey[key]
		running.Pods = append(running.Pods, pod)
		if running.Inferred && !pod.Terminating {
			running.Replicas++
		}
	}
	return all
}

// isRevision reports whether the workload only holds one revision's pods, or one run's, for its owner.
func isRevision(w *Workload) bool {
	return w.Owner.Kind != "" && (w.Kind == "ReplicaSet" || w.Kind == "ReplicationController" || w.Owner.Kind == "CronJob")
}

// topOwner returns the pod itself if no controller makes it.
func topOwner(pod *Pod, controllers map[WorkloadKey]*Workload) Owner {
	owner := pod.Owner
	if owner.Kind == "" || pod.Mirror {
		return Owner{"v1", "Pod", pod.Name}
	}
	if w := controllers[WorkloadKey{owner.Kind, pod.Namespace, owner.Name}]; w != nil {
		if isRevision(w) {
			return w.Owner
		}
		return owner
	}
	name, word := cutLastWord(owner.Name)
	switch {
	case owner.Kind == "ReplicaSet" && pod.Labels[RolloutHashLabel] == word:
		return Owner{"argoproj.io/v1alpha1", "Rollout", name}
	case owner.Kind == "ReplicaSet" && pod.Labels[appsv1.DefaultDeploymentUniqueLabelKey] != "":
		return Owner{"apps/v1", "Deployment", name}
	case owner.Kind == "Job" && isNumber(word) && (len(word) >= 8 || controllers[WorkloadKey{"CronJob", pod.Namespace, name}] != nil):
		return Owner{"batch/v1", "CronJob", name} // the word is the minute of a run
	case owner.Kind == "ReplicaSet" && controllers[WorkloadKey{"Deployment", pod.Namespace, name}] != nil:
		return Owner{"apps/v1", "Deployment", name}
	}
	return owner
}

func inferWorkload(owner Owner, pod *Pod) *Workload {
	return &Workload{
		ID: strings.Join([]string{owner.Kind, pod.Namespace, owner.Name}, "/"), APIVersion: cmp.Or(owner.APIVersion, "apps/v1"),
		Kind: owner.Kind, Namespace: pod.Namespace, Name: owner.Name, Daemon: owner.Kind == "DaemonSet",
		PodLabels: pod.Labels, Spec: *pod.PodSpec,
	}
}
