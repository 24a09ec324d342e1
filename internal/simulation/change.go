package simulation

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
)

// A Change is what is done to some nodes.
type Change struct {
	Drain        bool // cordon them, and evict their pods
	Lose         bool // remove them with their pods
	AddTaints    []corev1.Taint
	RemoveTaints []corev1.Taint // one with no effect stands for all with its key
	SetLabels    map[string]string
	RemoveLabels []string
}

func (c Change) changesLabels() bool {
	return len(c.SetLabels)+len(c.RemoveLabels) > 0
}

func (c Change) changesLabel(key string) bool {
	_, sets := c.SetLabels[key]
	return sets || slices.Contains(c.RemoveLabels, key)
}

// changesDomainsOf reports whether it changes a label that gives the pod's affinity or spread its domains: a topology key,
// or one that picks the nodes which a spread counts.
func (c Change) changesDomainsOf(pod *cluster.Pod) bool {
	var keys []string
	for _, term := range pod.Terms {
		keys = append(keys, term.TopologyKey)
	}
	for _, constraint := range pod.Spread {
		keys = append(keys, constraint.TopologyKey)
	}
	if len(pod.Spread) > 0 {
		for _, term := range pod.NodeTerms() {
			for _, e := range term.MatchExpressions {
				keys = append(keys, e.Key)
			}
		}
	}
	return slices.ContainsFunc(keys, c.changesLabel)
}

// Alters reports whether the node has other labels or taints afterwards.
func (c Change) Alters(node cluster.Node) bool {
	after := c.applyTo(node)
	return !maps.Equal(after.Labels, node.Labels) || !slices.Equal(after.Taints, node.Taints)
}

// ApplyTo returns the cluster with the labels and taints of some nodes changed, and its pods where they were.
func (c Change) ApplyTo(original *cluster.Cluster, nodes []string) *cluster.Cluster {
	changed := *original
	changed.Nodes = slices.Clone(original.Nodes)
	for i, node := range changed.Nodes {
		if !node.IsTemplate && slices.Contains(nodes, node.Name) {
			changed.Nodes[i] = *c.applyTo(node)
		}
	}
	return &changed
}

// applyTo returns the node as it is afterwards. A taint takes the place of one with its key and effect.
func (c Change) applyTo(node cluster.Node) *cluster.Node {
	labels := map[string]string{}
	maps.Copy(labels, node.Labels)
	for _, key := range c.RemoveLabels {
		delete(labels, key)
	}
	maps.Copy(labels, c.SetLabels)
	node.Labels = labels

	added := slices.Clip(c.AddTaints)
	if c.Drain {
		added = append(added, cluster.Cordon())
	}
	gone := slices.Concat(c.RemoveTaints, added)
	node.Taints = slices.DeleteFunc(slices.Clone(node.Taints), func(taint corev1.Taint) bool {
		return slices.ContainsFunc(gone, func(other corev1.Taint) bool {
			return other.Key == taint.Key && (other.Effect == "" || other.Effect == taint.Effect)
		})
	})
	node.Taints = append(node.Taints, added...)
	return &node
}
