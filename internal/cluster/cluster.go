// Package cluster says what a cluster has or can start, and what runs there.
package cluster

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/transformers/placement"
)

// MaxNodes is far more than Kubernetes supports, and keeps a mistyped count from filling the memory.
const MaxNodes = 100_000

// A Cluster is the real one, or a profile's sample. It is not modified once it is in a plan.
type Cluster struct {
	Name      string
	IsSample  bool
	Machines  []Machine
	Pods      []*Pod // those that hold a place on a node
	KnowsPods bool   // its pods were given, so a pod that is not among them does not run
	Objects   Objects
}

// Labels returns those of each machine.
func (c *Cluster) Labels() []map[string]string {
	labels := make([]map[string]string, len(c.Machines))
	for i, m := range c.Machines {
		labels[i] = m.Labels
	}
	return labels
}

// Nodes counts the machines that exist.
func (c *Cluster) Nodes() int {
	count := 0
	for _, m := range c.Machines {
		if !m.Grows {
			count++
		}
	}
	return count
}

// Has reports whether a node satisfies e, or can be started so that it does.
func (c *Cluster) Has(e placement.Expression) bool {
	return slices.ContainsFunc(c.Machines, func(m Machine) bool { return m.Satisfies([]placement.Expression{e}, e) })
}

// Settled returns the cluster as it will be when its passing taints are gone, which is c itself if it has none.
// A cordon stays until someone lifts it.
func (c *Cluster) Settled() *Cluster {
	passes := func(taint corev1.Taint) bool {
		return placement.IsPassing(taint) && taint.Key != corev1.TaintNodeUnschedulable && taint.Effect != corev1.TaintEffectPreferNoSchedule
	}
	if !slices.ContainsFunc(c.Machines, func(m Machine) bool { return slices.ContainsFunc(m.Taints, passes) }) {
		return c
	}
	settled := *c
	settled.Machines = slices.Clone(c.Machines)
	for i, m := range c.Machines {
		settled.Machines[i].Taints = slices.DeleteFunc(slices.Clone(m.Taints), passes)
	}
	return &settled
}
