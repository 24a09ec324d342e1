package cluster

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
)

// A RunningWorkload is a workload that the cluster has, with its pods.
type RunningWorkload struct {
	*Workload
	Pods      []*Pod
	Revisions []*Workload // its ReplicaSets or Jobs, as far as they were given
	Inferred  bool        // its controller's object was not given, so it is known by its pods alone
}

// A WorkloadKey identifies a workload within a cluster.
type WorkloadKey struct {
	Kind, Namespace, Name string
}

// Key returns the workload's key.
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

// Workloads returns the cluster's workloads. An object and the objects that it owns are one workload, and so is a pod with no controller.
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
	for _, w := range ObjectsOf[*Workload](c.Objects) {
		if owner := byKey[WorkloadKey{w.Owner.Kind, w.Namespace, w.Owner.Name}]; owner != nil && isRevision(w) && controllers[w.Key()] == w {
			owner.Revisions = append(owner.Revisions, w)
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
	if w := pod.MadeBy; w != nil {
		return Owner{w.APIVersion, w.Kind, w.Name}
	}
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
		Kind: owner.Kind, Namespace: pod.Namespace, Name: owner.Name, Daemon: owner.Kind == "DaemonSet" || pod.MadeBy != nil && pod.MadeBy.Daemon,
		PodLabels: pod.Labels, Spec: *pod.PodSpec,
	}
}

// WithPlacement returns the cluster with other placement in its pods and their templates. The pods stay on their nodes.
// A template is passed to place as a pod with no name. A DaemonSet's pods follow their template, where that is known.
func (c *Cluster) WithPlacement(place func(*RunningWorkload, *Pod) (PodPlacement, error)) (*Cluster, error) {
	placed := *c
	placed.Pods = nil
	templates := map[*Workload]*Workload{}
	for _, w := range c.Workloads() {
		template := *w.Workload
		var err error
		if template.Spec.PodPlacement, err = place(w, w.templatePod()); err != nil {
			return nil, err
		}
		templates[w.Workload] = &template
		for _, pod := range w.Pods {
			p := template.Spec.PodPlacement
			if w.Daemon && !w.Inferred {
				p = pod.withTolerationsOf(p)
			} else if p, err = place(w, pod); err != nil {
				return nil, err
			}
			placed.Pods = append(placed.Pods, pod.withPlacement(p))
		}
	}
	placed.Objects = slices.Clone(c.Objects)
	for i, object := range c.Objects {
		if w, isWorkload := object.(*Workload); isWorkload && templates[w] != nil {
			placed.Objects[i] = templates[w]
		}
	}
	return &placed, nil
}

func (w *RunningWorkload) templatePod() *Pod {
	pod := &Pod{PodSpec: &w.Spec, Namespace: w.Namespace, Labels: w.PodLabels}
	if len(w.Pods) > 0 {
		pod.Skipped = w.Pods[0].Skipped
	}
	return pod
}

// withTolerationsOf returns the pod's placement with the nodeSelector of a template, and its tolerations too.
func (p *Pod) withTolerationsOf(template PodPlacement) PodPlacement {
	placement := p.PodPlacement
	placement.NodeSelector = template.NodeSelector
	placement.Tolerations = slices.Concat(template.Tolerations, p.Tolerations)
	return placement
}

func (p Pod) withPlacement(placement PodPlacement) *Pod {
	spec := *p.PodSpec
	spec.PodPlacement = placement
	p.PodSpec = &spec
	p.Terms = TermsOf(placement.Affinity, p.Namespace, p.Labels)
	return &p
}
