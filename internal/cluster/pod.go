package cluster

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/transformers/placement"
)

// A Pod is what the scheduler reads of one.
type Pod struct {
	Namespace, Name string
	Labels          map[string]string
	Placement       placement.Placement
	NodeName        string
	HostNetwork     bool
	Ports           []Port
	Claims          []string
	Runtime         string
	OS              string // that of spec.os, which only the kubelet reads
	Gated           bool   // it has schedulingGates

	// Of a pod that runs:
	Requests             Amounts
	OwnerKind, OwnerName string
	Terminating          bool
}

// A Port is one of its node's that a pod holds.
type Port struct {
	Number   string // or a placeholder for one
	Protocol string
	Address  string // empty for every address
}

// A Controller is a way of making and updating pods. Its value is that of the key in a row of podSpecs.
type Controller string

// The controllers that differ to the scheduler.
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

// A Count says where a template's number of replicas is from.
type Count int

// The sources.
const (
	Given      Count = iota
	Unset            // it names none, and so keeps those that it has, or that an autoscaler gives it
	Unreadable       // it is a placeholder
)

// A Template is what a workload asks a cluster to run. The Pod has the name of the workload.
type Template struct {
	Pod
	Kind, Part     string
	Controller     Controller
	Replicas       int // a daemon has one for each node that admits it instead
	Count          Count
	Peak           int // how many pods there will be at once, if that is more: those of a parallel Job, or an autoscaler's least
	Daemon         bool
	SurgeOnly      bool // an update starts a new pod before it may stop an old one
	Demand         Demand
	ClaimTemplates []string
	FirstOrdinal   int
	Operated       bool              // an operator makes the pods, and gives them names and claims of its own
	Marks          map[string]string // the labels by which those pods are known
	Shards         int               // into how many equal sets the replicas fall,
	ShardLabel     string            // if this label numbers them
}

// IsExtended reports whether a resource is one that a device plugin or an administrator adds to nodes.
func IsExtended(name corev1.ResourceName) bool {
	return strings.Contains(string(name), "/") && !strings.Contains(string(name), corev1.ResourceDefaultNamespacePrefix)
}
