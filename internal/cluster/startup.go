package cluster

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// TaintUninitialized is on a node until a cloud controller has initialized it.
const TaintUninitialized = "node.cloudprovider.kubernetes.io/uninitialized"

// RemoversOf returns the needs whose plugins remove a taint once they have started. A CSI driver's taint has the driver's name.
func RemoversOf(taint corev1.Taint) []Need {
	switch taint.Key {
	case corev1.TaintNodeNotReady, corev1.TaintNodeNetworkUnavailable:
		return []Need{{Kind: NeedNetwork}}
	case TaintUninitialized:
		return []Need{{Kind: NeedCloud}}
	}
	removers := []Need{{NeedTaintRemover, taint.Key}}
	if driver, isOfDriver := strings.CutSuffix(taint.Key, "/agent-not-ready"); isOfDriver {
		removers = append(removers, Need{NeedVolumes, driver})
	}
	return removers
}

// TaintsToPassFirst leaves uninitialized out of the taints that keep a network agent off a node, unless it is the only taint.
// A network agent that starts before its node has an address may fail for good, so the cloud controller should go first.
func TaintsToPassFirst(w *Workload, taints []corev1.Taint) []corev1.Taint {
	others := slices.DeleteFunc(slices.Clone(taints), func(taint corev1.Taint) bool { return taint.Key == TaintUninitialized })
	if len(others) == 0 || !w.Spec.Plugin.Meets(Need{Kind: NeedNetwork}) {
		return taints
	}
	return others
}

// Joining returns a node as it registers, before the plugins for some needs have started there.
func (n Node) Joining(needs ...Need) *Node {
	var taints []corev1.Taint
	for _, need := range needs {
		if need.Kind == NeedNetwork {
			taints = append(taints, corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule})
			n.NotReady = NotReadyForNetwork
		}
		if need.Kind == NeedCloud {
			taints = append(taints, corev1.Taint{Key: TaintUninitialized, Value: "true", Effect: corev1.TaintEffectNoSchedule})
		}
	}
	n.Taints = slices.Concat(n.Taints, slices.DeleteFunc(taints, func(taint corev1.Taint) bool { return n.HasTaint(taint.Key) }))
	return &n
}

// HasHiddenPlugins reports whether the node is of a kind whose cloud runs its plugins, or to which Linux agents do not apply.
func (n *Node) HasHiddenPlugins() bool {
	computeType := n.Labels["eks.amazonaws.com/compute-type"]
	return computeType == "auto" || computeType == "fargate" || n.Labels["type"] == "virtual-kubelet" || n.Labels[corev1.LabelOSStable] == "windows"
}

// IsBroken reports whether the node is down for a cause that no plugin mends.
func (n *Node) IsBroken() bool {
	return n.HasTaint(corev1.TaintNodeUnreachable) || n.HasTaint(corev1.TaintNodeNotReady) && n.NotReady == NotReadyOtherwise
}

// WithoutUnseenStartUpTaints overlooks the start-up taints that no plugin in sight removes, where the node's pods are not
// known. It returns c itself if there is no such taint. A NodePool's taints are never overlooked: Karpenter goes by them.
func (c *Cluster) WithoutUnseenStartUpTaints(applied []*Workload) *Cluster {
	// One node that is not ready is down. If no node is ready, the cluster waits for its network agent.
	isStarting := !slices.ContainsFunc(c.Nodes, func(node Node) bool { return !node.IsTemplate && !node.HasTaint(corev1.TaintNodeNotReady) })
	isOverlooked := func(taint corev1.Taint) bool {
		isStartUp := IsStartUp(taint) || isStarting && taint.Key == corev1.TaintNodeNotReady
		return isStartUp && taint.Effect != corev1.TaintEffectPreferNoSchedule && !c.hasRemover(taint, applied)
	}
	settled := c
	for i := range c.Nodes {
		node := &c.Nodes[i]
		isInUse := c.Given.Has(KindPod) && !node.IsTemplate && !node.IsPlanned
		if isInUse || node.IsNodePool() || !slices.ContainsFunc(node.Taints, isOverlooked) {
			continue
		}
		if settled == c {
			settled = new(*c)
			settled.Nodes = slices.Clone(c.Nodes)
		}
		settled.Nodes[i].Taints = slices.DeleteFunc(slices.Clone(node.Taints), isOverlooked)
	}
	return settled
}

// hasRemover counts the cluster's own controllers only if their pods are known.
func (c *Cluster) hasRemover(taint corev1.Taint, applied []*Workload) bool {
	removes := func(w *Workload) bool { return slices.ContainsFunc(RemoversOf(taint), w.Spec.Plugin.Meets) }
	return slices.ContainsFunc(applied, removes) || c.Given.Has(KindPod) && slices.ContainsFunc(ObjectsOf[*Workload](c.Objects), removes)
}
