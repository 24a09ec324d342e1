package simulation

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
)

// EditNodes is the step that taints and labels nodes. A NoExecute taint evicts pods, and DaemonSets follow the nodes.
type EditNodes struct {
	Nodes []string
	Edit  NodeEdit
}

// A NodeEdit is a change to the taints and labels of a node.
type NodeEdit struct {
	AddTaints    []corev1.Taint // each takes the place of a taint with its key and effect
	RemoveTaints []corev1.Taint // a taint with no effect stands for all the taints with its key
	SetLabels    map[string]string
	RemoveLabels []string
}

func (step EditNodes) play(t turn) *State {
	return t.disturb(step.edit)
}

func (step EditNodes) edit(d *disturbance) {
	d.record.changedLabels = slices.AppendSeq(slices.Clone(step.Edit.RemoveLabels), maps.Keys(step.Edit.SetLabels))
	for _, name := range step.Nodes {
		if node := d.Node(name); node != nil {
			step.editNode(d, *node)
		}
	}
}

func (step EditNodes) editNode(d *disturbance, before cluster.NodeInfo) {
	d.UpdateNode(step.Edit.ApplyToNode(*before.Node))
	node := d.Node(before.Name)
	d.eachPodOn(node, func(pod *cluster.Pod, disruption *controller.Disruption) {
		isDeleted := !pod.Mirror && slices.ContainsFunc(step.Edit.AddTaints, func(taint corev1.Taint) bool { return controller.IsEvictedBy(pod, taint) })
		if w := disruption.Workload; w.Daemon {
			isDeleted = isDeleted || w.Match.Selects(&before) && !w.Match.Selects(node)
			if !w.Match.Admits(node) && (isDeleted || w.Match.Admits(&before)) {
				e := d.record.effectOn(w.Key())
				e.narrowed = append(e.narrowed, LeftNode{Name: node.Name, Reason: w.Match.Reasons(node)[0], Evicted: isDeleted})
			}
		}
		if isDeleted {
			d.RemovePod(pod)
			disruption.Deleted = append(disruption.Deleted, pod)
		}
	})
	for _, w := range d.DaemonSets() {
		if !w.Match.Admits(&before) {
			d.wakeDaemonSet(w, node)
		}
	}
}

// Alters reports whether the node has other labels or taints after the edit.
func (e NodeEdit) Alters(node cluster.Node) bool {
	after := e.ApplyToNode(node)
	return !maps.Equal(after.Labels, node.Labels) || !slices.Equal(after.Taints, node.Taints)
}

// ApplyTo returns the cluster with the labels and taints of some nodes changed, and its pods where they were.
func (e NodeEdit) ApplyTo(original *cluster.Cluster, nodes []string) *cluster.Cluster {
	changed := *original
	changed.Nodes = slices.Clone(original.Nodes)
	for i, node := range changed.Nodes {
		if !node.IsTemplate && slices.Contains(nodes, node.Name) {
			changed.Nodes[i] = *e.ApplyToNode(node)
		}
	}
	return &changed
}

// ApplyToNode returns a node with the edit made.
func (e NodeEdit) ApplyToNode(node cluster.Node) *cluster.Node {
	labels := map[string]string{}
	maps.Copy(labels, node.Labels)
	for _, key := range e.RemoveLabels {
		delete(labels, key)
	}
	maps.Copy(labels, e.SetLabels)
	node.Labels = labels

	gone := slices.Concat(e.RemoveTaints, e.AddTaints)
	node.Taints = slices.DeleteFunc(slices.Clone(node.Taints), func(taint corev1.Taint) bool {
		return slices.ContainsFunc(gone, func(other corev1.Taint) bool {
			return other.Key == taint.Key && (other.Effect == "" || other.Effect == taint.Effect)
		})
	})
	node.Taints = append(node.Taints, e.AddTaints...)
	return &node
}
