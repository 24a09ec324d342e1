package cluster

import "time"

// This file has what a cluster itself says of its pods and controllers. Where the model disagrees, the cluster is right.

// StartUpTime is how long a pod may take to start or to stop before that counts as a fault.
const StartUpTime = 5 * time.Minute

// A PodStatus is what the cluster says of a pod that is Pending or Terminating.
type PodStatus struct {
	Since         time.Time // zero if the dump does not say
	Unschedulable bool      // the scheduler has found no node for the pod
	Reason        string    // of its condition PodScheduled, or else of a container that waits
	Message       string    // of that condition
}

// HasKnownCause reports whether the status names more than an ordinary step of a start.
func (s *PodStatus) HasKnownCause() bool {
	return s != nil && s.Reason != "" && s.Reason != "ContainerCreating" && s.Reason != "PodInitializing"
}

// WaitOf returns how long a pod has been Pending or Terminating, by the newest time in the dump. It is 0 if that is not known.
func (c *Cluster) WaitOf(pod *Pod) time.Duration {
	if pod.Status == nil || pod.Status.Since.IsZero() {
		return 0
	}
	return c.Time.Sub(pod.Status.Since)
}

// A ControllerStatus is what a controller's object in the cluster says beyond its template.
type ControllerStatus struct {
	CreateFailure *Condition // ReplicaFailure, if that holds
	DesiredPods   *int       // of a DaemonSet
	Partition     int        // of a StatefulSet: pods with a lower ordinal are made from the earlier template
	IsSuspended   bool
	Retries       *Retries // of a Job
}

// A Condition is the cluster's own words for a fault.
type Condition struct {
	Reason, Message string
}

// Retries say how a Job takes the loss of a pod.
type Retries struct {
	Left               int  // how many more pods may fail
	HasFailed          bool // some pod has failed already
	IsKnown            bool // the dump has the Job's backoffLimit
	HasSucceeded       bool // some pod has succeeded already
	IgnoresDisruptions bool // by its podFailurePolicy
	FailsOnSignal      bool // its podFailurePolicy fails it on the exit code of a container that SIGTERM or SIGKILL ends
	AwaitsFailure      bool // it does not replace a pod that is still Terminating
}

// CreateFailure returns why the workload's controller says that it cannot create pods, or nil.
func (w *RunningWorkload) CreateFailure() *Condition {
	failure := w.Status.CreateFailure
	for _, revision := range w.Revisions {
		if other := revision.Status.CreateFailure; other != nil && (failure == nil || failure.Message == "") {
			failure = other
		}
	}
	return failure
}

// JobOf returns the Job that has made a pod of the workload, or nil if no such Job was given.
func (w *RunningWorkload) JobOf(pod *Pod) *Workload {
	if w.Status.Retries != nil {
		return w.Workload
	}
	for _, job := range w.Revisions {
		if job.Status.Retries != nil && job.Name == pod.Owner.Name {
			return job
		}
	}
	return nil
}

// AwaitsFailureOf reports whether the pod is of a Job that replaces the pod only once it has stopped.
func (w *RunningWorkload) AwaitsFailureOf(pod *Pod) bool {
	job := w.JobOf(pod)
	return job != nil && job.Status.Retries.AwaitsFailure
}

// MissingJobPods counts the pods that a Job, or the unfinished Jobs of a CronJob, are to have now and do not have.
func (w *RunningWorkload) MissingJobPods() int {
	existing := map[*Workload]int{}
	for _, pod := range w.Pods {
		existing[w.JobOf(pod)]++
	}
	missing := 0
	for _, job := range append([]*Workload{w.Workload}, w.Revisions...) {
		switch retries := job.Status.Retries; {
		case retries == nil || job.Status.IsSuspended || retries.HasFailed: // a Job waits a while before a retry
		case retries.IsKnown && !retries.HasSucceeded: // else fewer pods may be left to run
			missing += max(max(job.Parallelism, 1)-existing[job], 0)
		case existing[job] == 0:
			missing++
		}
	}
	return missing
}

// MayYetStart reports whether a pod is Pending with no known cause, and not for long.
func (c *Cluster) MayYetStart(pod *Pod) bool {
	return pod.Starting && !pod.Status.HasKnownCause() && c.WaitOf(pod) < StartUpTime
}
