package scheduler

import (
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"

	"placement.fn/set-placement/internal/cluster"
)

// validTolerations leaves out those with no key and another operator than Exists, such as {}. The API server refuses
// them, although its matcher would take them for every key.
func validTolerations(tolerations []corev1.Toleration) []corev1.Toleration {
	return slices.DeleteFunc(slices.Clone(tolerations), func(t corev1.Toleration) bool { return t.Key == "" && t.Operator != corev1.TolerationOpExists })
}

func (m *NodeMatch) tolerates(taint corev1.Taint) bool {
	return corev1helpers.TolerationsTolerateTaint(logr.Discard(), m.tolerations, &taint, true)
}

// IsKeptOffBy minds only NoExecute for a pod with a nodeName, as the kubelet does. Admission lets every pod tolerate a node that
// is not ready for a while.
func (m *NodeMatch) IsKeptOffBy(taint corev1.Taint) bool {
	if taint.Key == corev1.TaintNodeNotReady && taint.Effect == corev1.TaintEffectNoExecute && m.tolerates(notReady()) {
		return false
	}
	counts := taint.Effect == corev1.TaintEffectNoExecute || taint.Effect == corev1.TaintEffectNoSchedule && m.nodeName == ""
	return counts && !m.tolerates(taint)
}

func notReady() corev1.Taint {
	return corev1.Taint{Key: corev1.TaintNodeNotReady, Effect: corev1.TaintEffectNoSchedule}
}

// untolerated returns the taints that keep the pod off the node.
func (m *NodeMatch) untolerated(node *cluster.Node) []corev1.Taint {
	var taints []corev1.Taint
	for _, taint := range node.Taints {
		if m.IsKeptOffBy(taint) {
			taints = append(taints, taint)
		}
	}
	return taints
}

func (m *NodeMatch) taintReason(node *cluster.Node) Reason {
	taints := m.untolerated(node)
	if len(taints) == 1 && taints[0].Key == corev1.TaintNodeUnschedulable {
		return Cordoned{}
	}
	return UntoleratedTaints{taints}
}

// taintScores puts a node last for each PreferNoSchedule taint that the pod does not tolerate.
func taintScores(pod PodInfo, nodes []*cluster.NodeInfo) []float64 {
	if !slices.ContainsFunc(nodes, func(node *cluster.NodeInfo) bool { return len(node.Taints) > 0 }) {
		return nil
	}
	scores := scaleToMax(scoreEach(nodes, func(node *cluster.NodeInfo) float64 {
		var count float64
		for _, taint := range node.Taints {
			if taint.Effect == corev1.TaintEffectPreferNoSchedule && !pod.Match.tolerates(taint) {
				count++
			}
		}
		return count
	}))
	for i := range scores {
		scores[i] = maxScore - scores[i]
	}
	return scores
}
