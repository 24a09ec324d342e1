package cluster

import (
	"fmt"
	"maps"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/transformers/placement"
)

// A Fold is some machines that are alike, without anything that identifies one of them.
type Fold struct {
	Machine
	Count int // of those that exist
}

// Folded returns the cluster in a form fit to keep in a repository. The labels in keep are never left out. Nodes whose
// memory differs a little are alike, and have the least of it.
func (c *Cluster) Folded(keep ...string) []Fold {
	identifies := c.identifyingLabels()
	var folds []Fold
	places := map[string]int{}
	for _, m := range c.Machines {
		fold := Fold{Machine: Machine{Labels: maps.Clone(m.Labels), Taints: placement.Lasting(m.Taints), Grows: m.Grows}}
		maps.DeleteFunc(fold.Labels, func(key, _ string) bool { return identifies[key] && !slices.Contains(keep, key) })
		slices.SortFunc(fold.Taints, CompareTaints)
		size := maps.Clone(m.Allocatable)
		maps.DeleteFunc(size, func(_ corev1.ResourceName, amount int64) bool { return amount == 0 })
		fold.Allocatable = maps.Clone(size)
		for name, amount := range size {
			if name == corev1.ResourceMemory || name == corev1.ResourceEphemeralStorage {
				size[name] = amount >> 30
			}
		}
		signature := fmt.Sprintf("%q %q %v", fold.Labels, FormatTaints(fold.Taints), size)
		if _, seen := places[signature]; !seen {
			places[signature], folds = len(folds), append(folds, fold)
		}
		folds[places[signature]].add(m)
	}
	return folds
}

func (f *Fold) add(m Machine) {
	for name, amount := range f.Allocatable {
		f.Allocatable[name] = min(amount, m.Allocatable[name])
	}
	if m.Grows {
		f.Grows = true
	} else {
		f.Count++
	}
}

// identifier matches an IP address, a UID or the ID of a cloud's instance.
var identifier = regexp.MustCompile(`\d{1,3}([.-]\d{1,3}){3}|[0-9a-f]{12}`)

// identifyingLabels returns the keys whose values name a machine. A value that several nodes share names none, and nor
// does a cloud's name for a group. Otherwise a value names one if it looks like an address or an ID, or differs on each
// of many nodes, or is the node's name on each of several.
func (c *Cluster) identifyingLabels() map[string]bool {
	const many = 10
	type use struct {
		holders, named int
		values         map[string]bool
	}
	uses := map[string]*use{}
	for _, m := range c.Machines {
		for key, value := range m.Labels {
			if uses[key] == nil {
				uses[key] = &use{values: map[string]bool{}}
			}
			u := uses[key]
			u.holders, u.values[value] = u.holders+1, true
			if value == m.Name || value == m.Labels[corev1.LabelHostname] {
				u.named++
			}
		}
	}
	identifies := map[string]bool{corev1.LabelHostname: true}
	for key, u := range uses {
		if len(u.values) < u.holders || IsGroupLabel(key) || placement.MentionsRole(key) {
			continue
		}
		isName := u.named == u.holders && (u.holders > 1 && !namesGroup.MatchString(key) || namesHost.MatchString(key))
		if isName || u.holders >= many || slices.ContainsFunc(slices.Collect(maps.Keys(u.values)), identifier.MatchString) {
			identifies[key] = true
		}
	}
	return identifies
}

// Where a value is the node's name, these tell a label such as k3s.io/hostname from one such as pool.
var (
	namesHost  = regexp.MustCompile(`(host|hostname|node|nodename|machine)$`)
	namesGroup = regexp.MustCompile(`(pool|group|role|dedicated|purpose|workload|tier|type)$`)
)
