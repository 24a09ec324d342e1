package plan

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// A TaintedGroup is some nodes that have the same lasting taints.
type TaintedGroup struct {
	Selector string            // a label that only such nodes have, as key or key=value; empty if there is none
	Labels   map[string]string // the labels of one node of the group
	Taints   []corev1.Taint
}

// TaintedGroups returns each group once.
func TaintedGroups(folds []Fold) []TaintedGroup {
	var groups []TaintedGroup
	for _, fold := range folds {
		group := TaintedGroup{selectorOf(fold, folds), fold.Labels, fold.Taints}
		isKnown := func(known TaintedGroup) bool {
			return known.Selector == group.Selector && slices.Equal(known.Taints, group.Taints)
		}
		if len(fold.Taints) > 0 && !slices.ContainsFunc(groups, isKnown) {
			groups = append(groups, group)
		}
	}
	return groups
}

// selectorOf prefers the label that is named like a taint, then the cloud's for the group, and then the widest.
func selectorOf(fold Fold, folds []Fold) string {
	reach := map[string]int{}
	for key, value := range fold.Labels {
		for _, other := range folds {
			if have, present := other.Labels[key]; !present || have != value {
				continue
			}
			reach[key]++
			if !slices.Equal(other.Taints, fold.Taints) {
				delete(reach, key)
				break
			}
		}
	}
	if len(reach) == 0 {
		return ""
	}
	rank := func(key string) int {
		switch {
		case slices.ContainsFunc(fold.Taints, func(taint corev1.Taint) bool { return taint.Key == key }):
			return 0
		case cluster.IsGroupLabel(key):
			return 1
		case cluster.IsWellKnown(cluster.KarpenterLabel(key), nil):
			return 3
		}
		return 2
	}
	key := slices.MinFunc(slices.Collect(maps.Keys(reach)), func(a, b string) int { return cmp.Or(rank(a)-rank(b), reach[b]-reach[a], cmp.Compare(a, b)) })
	if fold.Labels[key] == "" {
		return key
	}
	return key + "=" + fold.Labels[key]
}
