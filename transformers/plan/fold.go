package plan

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/transformers/placement"
)

// A Fold is some nodes that are alike, without anything that identifies one of them.
type Fold struct {
	cluster.Node
	Count   int            // of the nodes that exist
	Members []cluster.Node // with their names, and with the labels and taints of the fold
}

// Folded returns the cluster in a form fit to keep in a repository. The labels in keep are never left out. Nodes whose
// memory differs a little are alike, and have the least of it.
func Folded(c *cluster.Cluster, keep ...string) []Fold {
	identifies := identifyingLabels(c)
	var folds []Fold
	places := map[string]int{}
	for _, node := range c.Nodes {
		fold := Fold{Node: cluster.Node{Labels: maps.Clone(node.Labels), Taints: cluster.Lasting(node.Taints)}}
		maps.DeleteFunc(fold.Labels, func(key, _ string) bool { return identifies[key] && !node.IsTemplate && !slices.Contains(keep, key) })
		slices.SortFunc(fold.Taints, cluster.CompareTaints)
		size := maps.Clone(node.Allocatable)
		maps.DeleteFunc(size, func(_ corev1.ResourceName, amount int64) bool { return amount == 0 })
		fold.Allocatable = maps.Clone(size)
		for name, amount := range size {
			if name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage {
				size[name] = amount >> 30
			}
		}
		signature := fmt.Sprintf("%q %q %v", fold.Labels, cluster.FormatTaints(fold.Taints), size)
		if _, seen := places[signature]; !seen {
			places[signature] = len(folds)
			folds = append(folds, fold)
		}
		folds[places[signature]].add(node, c)
	}
	return folds
}

func (f *Fold) add(node cluster.Node, c *cluster.Cluster) {
	for name, amount := range f.Allocatable {
		f.Allocatable[name] = min(amount, node.Allocatable[name])
	}
	member := node
	member.Labels = f.Labels
	member.Taints = f.Taints
	f.Members = append(f.Members, member)
	if !node.IsTemplate {
		f.Count++
		return
	}
	f.IsTemplate = true
	f.Group = withoutStatus(*node.Group, c)
}

// withoutStatus says in the group's limits what its status does: that it is not ready, or has more than the nodes that were given.
func withoutStatus(group cluster.NodeGroup, c *cluster.Cluster) *cluster.NodeGroup {
	given := cluster.Amounts{}
	for _, node := range c.Nodes {
		if group.Contains(&node) {
			given[cluster.ResourceNodes]++
			for name, amount := range node.Allocatable {
				given[name] += amount
			}
		}
	}
	group.Limits = maps.Clone(group.Limits)
	for name, limit := range group.Limits {
		group.Limits[name] = max(limit-max(group.Used[name]-given[name], 0), 0)
	}
	if group.NotReady {
		group.Limits = cluster.Amounts{cluster.ResourceNodes: 0}
	}
	return &group
}

// identifier matches an IP address, a UID or the ID of a cloud's instance.
var identifier = pattern.Lazy(`\d{1,3}([.-]\d{1,3}){3}|[0-9a-f]{12}`)

// identifyingLabels returns the keys whose values name a machine. A value that several nodes share names none, and nor
// does a cloud's name for a group. Otherwise a value names a node if it looks like an address or an ID, or differs on each
// of many nodes, or is the node's name on each of several.
func identifyingLabels(c *cluster.Cluster) map[string]bool {
	const many = 10
	type use struct {
		holders, named int
		values         map[string]bool
	}
	uses := map[string]*use{}
	for _, m := range c.Nodes {
		for key, value := range m.Labels {
			if uses[key] == nil {
				uses[key] = &use{values: map[string]bool{}}
			}
			u := uses[key]
			u.holders++
			u.values[value] = true
			if value == m.Name || value == m.Labels[corev1.LabelHostname] {
				u.named++
			}
		}
	}
	identifies := map[string]bool{corev1.LabelHostname: true}
	for key, u := range uses {
		if len(u.values) < u.holders || cluster.IsGroupLabel(key) || placement.MentionsRole(key) {
			continue
		}
		isName := u.named == u.holders && (u.holders > 1 && !namesGroup().MatchString(key) || namesHost().MatchString(key))
		if isName || u.holders >= many || slices.ContainsFunc(slices.Collect(maps.Keys(u.values)), identifier().MatchString) {
			identifies[key] = true
		}
	}
	return identifies
}

// Where a value is the node's name, these patterns tell a label such as k3s.io/hostname from a label such as pool.
var (
	namesHost  = pattern.Lazy(`(host|hostname|node|nodename|machine)$`)
	namesGroup = pattern.Lazy(`(pool|group|role|dedicated|purpose|workload|tier|type)$`)
)
