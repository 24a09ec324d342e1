package cluster

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// A Controller is a way of making and updating pods. Its value is that of the key in a row of podSpecs.
type Controller string

// The controllers that differ to the scheduler. Any other makes its pods at once, after the old ones are gone.
const (
	Deployment  Controller = "Deployment"
	Rollout     Controller = "Rollout"
	DaemonSet   Controller = "DaemonSet"
	StatefulSet Controller = "StatefulSet"
	CronJob     Controller = "CronJob" // it makes no pod when it is applied, only later
)

// Controllers lists them all.
func Controllers() []Controller {
	return []Controller{Deployment, Rollout, DaemonSet, StatefulSet, CronJob}
}

// A ReplicaSource says where a workload's number of replicas is from.
type ReplicaSource int

// The sources.
const (
	ReplicasGiven      ReplicaSource = iota
	ReplicasUnset                    // it names none, and so keeps those that it has, or that an autoscaler gives it
	ReplicasUnreadable               // it is a placeholder
	ReplicasNegative                 // it is a number below zero
)

// A Workload is what a controller is asked to run.
type Workload struct {
	ID                                string // as findings name it
	APIVersion, Kind, Namespace, Name string
	Owner                             Owner // its own controller, if it has one
	Controller                        Controller
	Daemon                            bool
	RunsApart                         bool // its pods do not run with the rest of its bundle: it is a hook, or is suspended

	PodLabels   map[string]string
	Spec        PodSpec
	Digest      Digest
	RestartedAt string                // the annotation of `kubectl rollout restart`
	Selector    *metav1.LabelSelector // nil if it is not known
	IsRecreated bool                  // its deployer deletes the object in the cluster, where that cannot be updated

	// Of an object in the cluster:
	UpdateRevision     string // the revision label of the pods that are made from its template, if its status says
	TemplateGeneration string // of a DaemonSet, whose pods have it as a label
	IsUnstartedJob     bool   // it is suspended and has not run, so that its placement may be changed

	Replicas      int // a daemon has one for each node that admits it instead
	ReplicaSource ReplicaSource
	Parallelism   int // of a Job, if that is given
	Strategy      Strategy
	Status        ControllerStatus // of an object that was read from the cluster

	// Of a StatefulSet:
	ClaimTemplates []Claim
	ServiceName    string
	FirstOrdinal   int
	Ordered        bool // a pod is made only when the one before it runs

	// Of an operator's resource:
	Operated       bool              // the operator gives the pods names and claims of its own
	OperatorLabels map[string]string // those by which its pods are known
	Shards         int               // into how many equal sets the replicas fall,
	ShardLabel     string            // if this label numbers them
}

// IsJob reports whether the workload is a Job of Kubernetes' own.
func (w *Workload) IsJob() bool {
	return w.Kind == "Job" && w.APIVersion == "batch/v1"
}

// A Strategy says how old pods make way for new ones.
type Strategy struct {
	Rolling                  bool // if not, all the old pods go first
	MaxSurge, MaxUnavailable intstr.IntOrString
	KeepsOld                 bool // some stay until they are deleted by hand: OnDelete, a partition, or a pause
}

// UpdateLimits returns how many pods an update may have above and below a number of replicas. It follows
// ResolveFenceposts in kubernetes/kubernetes, pkg/controller/deployment/util.
func (w *Workload) UpdateLimits(replicas int) (surge, unavailable int) {
	if !w.Strategy.Rolling {
		return 0, replicas
	}
	surge, surgeErr := intstr.GetScaledValueFromIntOrPercent(&w.Strategy.MaxSurge, replicas, true)
	unavailable, err := intstr.GetScaledValueFromIntOrPercent(&w.Strategy.MaxUnavailable, replicas, w.Daemon)
	if surgeErr != nil || err != nil || surge <= 0 && unavailable <= 0 { // an error is a placeholder
		return 0, 1
	}
	return surge, unavailable
}
