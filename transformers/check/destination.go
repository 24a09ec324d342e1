// Package check asks the simulation what becomes of workloads, and decides what is a fault. It writes no English.
package check

import (
	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/bundle"
	"placement.fn/set-placement/transformers/plan"
	"placement.fn/set-placement/transformers/rewrite"
)

// A Destination is one cluster, its settings, and what is deployed to it. A pipe has one destination, and a repository has
// one for each of its bundles.
type Destination struct {
	Name     string // empty if the run has no other
	Plan     *plan.Plan
	Clusters []*cluster.Cluster // the real cluster alone, or else the profile's samples
	IsAtPeak bool               // every autoscaler is at its maximum, and every CronJob and Job runs
	Bundle   *bundle.Bundle     // nil for a question about the cluster's own workloads

	KubectlFlags []string // that reach the real cluster, if it was read live
	SettingsName string   // of its SetPlacement, if the run has several
	IsStrict     bool
	IsUnmatched  bool // it has workloads and no settings, so its bundle was emptied
}

// Real returns the real cluster, or nil if there are only samples.
func (d Destination) Real() *cluster.Cluster {
	if len(d.Clusters) == 0 || d.Clusters[0].IsSample {
		return nil
	}
	return d.Clusters[0]
}

// Stage returns the stage that rewrites objects for the destination.
func (d Destination) Stage() *rewrite.Stage {
	return &rewrite.Stage{Plan: d.Plan, Cluster: d.Real()}
}

// With returns the destination with a bundle deployed to it.
func (d Destination) With(b *bundle.Bundle) Destination {
	d.Bundle = b
	return d
}
