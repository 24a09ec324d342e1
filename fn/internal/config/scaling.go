package config

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers"
)

// RefreshedNodes are a config's nodes after a refresh, with what the user should be told of the old entries that scale.
type RefreshedNodes struct {
	Nodes   []transformers.Node
	Kept    []string // the groups that stay with no nodes
	Dropped []string // the NodePools that the cluster no longer has
}

// refreshNodes adds to the cluster's nodes what only the old config can say: which groups an autoscaler other than Karpenter grows.
func refreshNodes(old transformers.Settings, fresh []transformers.Node) RefreshedNodes {
	r := RefreshedNodes{Nodes: slices.Clone(fresh)}
	for i, name := range old.NodeNames() {
		group := old.Nodes[i]
		if !group.Scales {
			continue
		}
		if pool := group.Labels[cluster.NodePoolLabel]; pool != "" {
			if !slices.ContainsFunc(fresh, func(node transformers.Node) bool { return node.Scales && node.Labels[cluster.NodePoolLabel] == pool }) {
				r.Dropped = append(r.Dropped, pool)
			}
			continue
		}
		if heir := onlyEntryOf(group, r.Nodes); heir != nil {
			heir.Scales = true
			heir.Requirements = group.Requirements
			heir.Limits = group.Limits
			continue
		}
		group.Name = name
		for slices.ContainsFunc(r.Nodes, func(node transformers.Node) bool { return node.Name == group.Name }) {
			group.Name += "-new"
		}
		group.Count = 0
		r.Nodes = append(r.Nodes, group)
		r.Kept = append(r.Kept, group.Name)
	}
	return r
}

// onlyEntryOf returns the entry that has the group's labels and taints and does not scale yet. It returns nil unless there is exactly one.
func onlyEntryOf(group transformers.Node, entries []transformers.Node) *transformers.Node {
	var found *transformers.Node
	for i, entry := range entries {
		hasLabels := labels.SelectorFromValidatedSet(group.Labels).Matches(labels.Set(entry.Labels))
		if entry.Scales || !hasLabels || !sets.New(group.Taints...).Equal(sets.New(entry.Taints...)) {
			continue
		}
		if found != nil {
			return nil
		}
		found = &entries[i]
	}
	return found
}
