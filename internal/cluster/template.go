package cluster

import (
	"maps"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/equality"
)

// A Digest stands for the parts of a pod template that a Workload does not hold, such as its images and variables. It is
// a function, since it is costly and a run compares few of a cluster's templates. It may be nil.
type Digest func() string

// Text returns "" if the template is not known.
func (d Digest) Text() string {
	if d == nil {
		return ""
	}
	return d()
}

// IsKnown reports whether the digest can tell its template from another.
func (d Digest) IsKnown() bool {
	return d.Text() != ""
}

// Differs reports whether the two digests are known to stand for different templates.
func (d Digest) Differs(other Digest) bool {
	return d.IsKnown() && other.IsKnown() && d.Text() != other.Text()
}

// A FinishedJob makes no more pods. It is still in the way of a Job with its name and another template.
type FinishedJob struct {
	*Workload
}

func (*FinishedJob) isObject() {}

// A FinishedPod has no controller, and has succeeded or failed. It holds no room, and is still in the way of a Pod with its
// name and another spec.
type FinishedPod struct {
	Pod *Pod
}

func (*FinishedPod) isObject() {}

// LiveObject returns the controller or the finished Job with this key, or nil.
func (c *Cluster) LiveObject(key WorkloadKey) *Workload {
	var found *Workload
	for _, object := range c.Objects {
		w, _ := object.(*Workload)
		if job, isFinished := object.(*FinishedJob); isFinished {
			w = job.Workload
		}
		if w != nil && w.Name == key.Name && w.Key() == key {
			found = w
		}
	}
	return found
}

// HasTemplateOf reports whether nothing is known to differ between the pod templates of two workloads, but for the time of a restart.
func (w *Workload) HasTemplateOf(other *Workload) bool {
	return !w.Digest.Differs(other.Digest) && maps.Equal(w.authoredLabels(), other.authoredLabels()) && w.Spec.IsScheduledLike(other.Spec)
}

// authoredLabels returns the labels of the template without the labels that the control plane writes into it.
func (w *Workload) authoredLabels() map[string]string {
	labels := maps.Clone(w.PodLabels)
	for _, key := range []string{appsv1.DefaultDeploymentUniqueLabelKey, batchv1.ControllerUidLabel, batchv1.JobNameLabel, "controller-uid", "job-name"} {
		delete(labels, key)
	}
	return labels
}

// IsScheduledLike reports whether two specs are the same in all that the scheduler reads.
func (s PodSpec) IsScheduledLike(other PodSpec) bool {
	s.Plugin, other.Plugin = nil, nil
	s.InlineDrivers, other.InlineDrivers = nil, nil
	s.Unmodelled, other.Unmodelled = nil, nil
	s.Security, other.Security = "", ""
	return equality.Semantic.DeepEqual(s, other)
}
