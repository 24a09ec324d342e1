package inventory

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/pattern"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

func readNode(o workload.Object) (cluster.Object, error) {
	if o.Name == "" {
		return nil, yamltree.Errorf(o.Node, "the node has no name")
	}
	labels, err := readLabels(yamltree.Get(o.Node, "metadata", "labels"))
	if err != nil {
		return nil, err
	}
	taints, err := readTaints(yamltree.Get(o.Node, "spec", "taints"))
	if err != nil {
		return nil, err
	}
	if yamltree.IsTrue(o.Node, "spec", "unschedulable") && !slices.Contains(taints, cluster.Cordon()) {
		taints = append(taints, cluster.Cordon())
	}
	var quantities workload.QuantityReader
	room := quantities.List(cmp.Or(yamltree.Get(o.Node, "status", "allocatable"), yamltree.Get(o.Node, "status", "capacity")))
	if _, hasPods := room[corev1.ResourcePods]; hasPods { // a kubelet without localStorageCapacityIsolation lists none, and has none
		room = cluster.FirstOf(room, corev1.ResourceList{corev1.ResourceEphemeralStorage: {}})
	}
	node := cluster.Node{Name: o.Name, Labels: labels, Taints: taints, Allocatable: cluster.AmountsOf(room)}
	node.NotReady = notReadyCause(o)
	node.Version = yamltree.Text(o.Node, "status", "nodeInfo", "kubeletVersion")
	return &node.Times(0)[0], quantities.Strict()
}

var networkWords = pattern.Lazy(`(?i)NetworkPluginNotReady|NetworkReady=false|\bcni\b`)

// SpeaksOfNetwork reports whether a kubelet's message says that its node lacks a network plugin.
func SpeaksOfNetwork(message string) bool {
	return networkWords().MatchString(message)
}

func notReadyCause(o workload.Object) cluster.NotReadyCause {
	switch message := yamltree.Text(condition(o, string(corev1.NodeReady)), "message"); {
	case !isUnready(o) || message == "":
		return cluster.NotReadyUnsaid
	case SpeaksOfNetwork(message):
		return cluster.NotReadyForNetwork
	}
	return cluster.NotReadyOtherwise
}

// Version returns the version of a dump's newest kubelet, which is never newer than the API server. It is empty if no node says.
func Version(items []Item) string {
	text, newest := "", version.MajorMinor(0, 0)
	for _, item := range items {
		if node, isNode := item.object.(*cluster.Node); isNode {
			if v, err := version.ParseSemantic(node.Version); err == nil && newest.LessThan(v) {
				text = node.Version
				newest = v
			}
		}
	}
	return text
}

func readLabels(n *yaml.Node) (map[string]string, error) {
	if !yamltree.IsNull(n) && !yamltree.IsMap(n) {
		return nil, &yamltree.TypeError{Node: n, Field: "labels", Want: "a map"}
	}
	return yamltree.Texts(n), nil
}

func readTaints(n *yaml.Node) ([]corev1.Taint, error) {
	if !yamltree.IsNull(n) && !yamltree.IsList(n) {
		return nil, &yamltree.TypeError{Node: n, Field: "taints", Want: "a list"}
	}
	var taints []corev1.Taint
	for _, item := range yamltree.Items(n) {
		taint := corev1.Taint{Key: yamltree.Text(item, "key"), Value: yamltree.Text(item, "value"), Effect: corev1.TaintEffect(yamltree.Text(item, "effect"))}
		if _, err := placement.ParseTaint(taint.ToString()); err != nil || taint.Effect == "" {
			return nil, yamltree.Errorf(item, "want a taint with a valid key and value, and the effect NoSchedule, PreferNoSchedule or NoExecute")
		}
		taints = append(taints, taint)
	}
	return taints, nil
}

// condition returns a condition of an object's status, or nil.
func condition(o workload.Object, name string) *yaml.Node {
	for _, c := range yamltree.Items(yamltree.Get(o.Node, "status", "conditions")) {
		if yamltree.Text(c, "type") == name {
			return c
		}
	}
	return nil
}

// isUnready is false of an object that has no such condition, as one that is written by hand.
func isUnready(o workload.Object) bool {
	ready := condition(o, "Ready")
	return ready != nil && !yamltree.IsTrue(ready, "status")
}

func isDeleting(o workload.Object) bool {
	return yamltree.Text(o.Node, "metadata", "deletionTimestamp") != ""
}
