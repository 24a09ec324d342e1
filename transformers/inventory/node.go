package inventory

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/placement"
	"placement.fn/set-placement/transformers/workload"
)

func readNode(o workload.Object) ([]cluster.Machine, error) {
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
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	if yamltree.IsTrue(o.Node, "spec", "unschedulable") && !slices.Contains(taints, cordon) {
		taints = append(taints, cordon)
	}
	var scale workload.Scale
	room := scale.List(cmp.Or(yamltree.Get(o.Node, "status", "allocatable"), yamltree.Get(o.Node, "status", "capacity")))
	return cluster.Machine{Name: o.Name, Labels: labels, Taints: taints, Allocatable: cluster.AmountsOf(room)}.Times(0), scale.Strict()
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

// readNodePool returns a machine for each zone that the pool names. Its startupTaints keep no pod from getting a node.
// A pool with replicas is static: it doesn't grow, and its nodes are in the cluster already.
func readNodePool(o workload.Object) ([]cluster.Machine, error) {
	if !yamltree.IsNull(yamltree.Get(o.Node, "spec", "replicas")) {
		return nil, nil
	}
	template := yamltree.Get(o.Node, "spec", "template")
	pool := cluster.Machine{Name: o.Name, Labels: map[string]string{}, Grows: true, IsNodePool: true, Choices: []placement.Expression{
		{Key: cluster.CapacityTypeLabel, Operator: corev1.NodeSelectorOpIn, Values: []string{"on-demand", "spot", "reserved"}},
	}}
	labels, err := readLabels(yamltree.Get(template, "metadata", "labels"))
	if err != nil {
		return nil, err
	}
	if pool.Taints, err = readTaints(yamltree.Get(template, "spec", "taints")); err != nil {
		return nil, err
	}
	var zones []string
	for _, item := range yamltree.Items(yamltree.Get(template, "spec", "requirements")) {
		e, err := readRequirement(item)
		if err != nil {
			return nil, err
		}
		pool.Choices = append(pool.Choices, e)
		switch {
		case e.Operator == corev1.NodeSelectorOpIn && len(e.Values) == 1:
			pool.Labels[e.Key] = e.Values[0]
		case e.Operator == corev1.NodeSelectorOpIn && e.Key == corev1.LabelTopologyZone:
			zones = e.Values
		}
	}
	maps.Copy(pool.Labels, labels)
	maps.Copy(pool.Labels, map[string]string{cluster.NodePoolLabel: o.Name, "karpenter.sh/registered": "true", "karpenter.sh/initialized": "true"})
	if yamltree.Text(template, "spec", "nodeClassRef", "group") == "eks.amazonaws.com" {
		pool.Labels["eks.amazonaws.com/compute-type"] = "auto"
	}
	return inEachZone(pool, zones), nil
}

// readRequirement says Karpenter's Gte and Lte with the operators of a pod.
func readRequirement(n *yaml.Node) (placement.Expression, error) {
	e := placement.Expression{Key: cluster.StableLabel(yamltree.Text(n, "key")), Operator: corev1.NodeSelectorOperator(yamltree.Text(n, "operator"))}
	for _, value := range yamltree.Items(yamltree.Get(n, "values")) {
		e.Values = append(e.Values, yamltree.Text(value))
	}
	switch e.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist,
		corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		return e, nil
	case "Gte", "Lte":
		bound, err := strconv.Atoi(labelexpr.FirstValue(e))
		if err != nil {
			return e, yamltree.Errorf(n, "%s needs a whole number", e.Operator)
		}
		if e.Operator == "Gte" {
			return placement.Expression{Key: e.Key, Operator: corev1.NodeSelectorOpGt, Values: []string{strconv.Itoa(bound - 1)}}, nil
		}
		return placement.Expression{Key: e.Key, Operator: corev1.NodeSelectorOpLt, Values: []string{strconv.Itoa(bound + 1)}}, nil
	}
	return e, yamltree.Errorf(n, "want a requirement with the operator In, NotIn, Exists, DoesNotExist, Gt, Lt, Gte or Lte")
}
