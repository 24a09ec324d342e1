package inventory

import (
	"errors"
	"maps"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// readNodePool returns the template of its nodes. A pool with replicas is
// static: it has that many nodes, whatever pods there are.
func readNodePool(o workload.Object) (cluster.Object, error) {
	template := yamltree.Get(o.Node, "spec", "template")
	var quantities workload.QuantityReader
	group := &cluster.NodeGroup{
		Name: o.Name, IsNodePool: true, NotReady: isUnready(o) || isDeleting(o),
		Limits: cluster.AmountsOf(quantities.List(yamltree.Get(o.Node, "spec", "limits"))),
		Used:   cluster.AmountsOf(quantities.List(yamltree.Get(o.Node, "status", "resources"))),
	}
	if replicas, err := strconv.ParseInt(yamltree.Text(o.Node, "spec", "replicas"), 10, 32); err == nil {
		group.Limits = cluster.Amounts{cluster.ResourceNodes: replicas}
		group.IsStatic = true
	}
	given, err := readLabels(yamltree.Get(template, "metadata", "labels"))
	if err != nil {
		return nil, err
	}
	node := &cluster.Node{Name: o.Name, Labels: map[string]string{}, IsTemplate: true, Group: group}
	if node.Taints, err = readTaints(yamltree.Get(template, "spec", "taints")); err != nil {
		return nil, err
	}
	if group.StartUpTaints, err = readTaints(yamltree.Get(template, "spec", "startupTaints")); err != nil {
		return nil, err
	}
	for _, item := range yamltree.Items(yamltree.Get(template, "spec", "requirements")) {
		e, err := Requirement(yamltree.Text(item, "key"), yamltree.Text(item, "operator"), yamltree.Strings(yamltree.Get(item, "values")))
		if err != nil {
			return nil, yamltree.Errorf(item, "%w", err)
		}
		group.Requirements = append(group.Requirements, e)
		if e.Operator == corev1.NodeSelectorOpIn && len(e.Values) == 1 {
			node.Labels[e.Key] = e.Values[0]
		}
	}
	maps.Copy(node.Labels, given)
	maps.Copy(node.Labels, map[string]string{cluster.NodePoolLabel: o.Name, "karpenter.sh/registered": "true", "karpenter.sh/initialized": "true"})
	class := yamltree.Get(template, "spec", "nodeClassRef")
	if provider, kind := yamltree.Text(class, "group"), yamltree.Text(class, "kind"); provider != "" && kind != "" {
		node.Labels[provider+"/"+strings.ToLower(kind)] = yamltree.Text(class, "name")
	}
	if yamltree.Text(class, "group") == "eks.amazonaws.com" {
		node.Labels["eks.amazonaws.com/compute-type"] = "auto"
	}
	return node, quantities.Err
}

// Requirement returns a requirement of a NodePool, with Karpenter's Gte and Lte said in the operators of a pod.
func Requirement(key, operator string, values []string) (labelexpr.Expression, error) {
	e := labelexpr.Expression{Key: cluster.KarpenterLabel(key), Operator: corev1.NodeSelectorOperator(operator), Values: values}
	switch e.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist,
		corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		return e, nil
	case "Gte", "Lte":
		bound, err := strconv.Atoi(labelexpr.FirstValue(e))
		if err != nil {
			return e, errors.New(operator + " needs a whole number")
		}
		if e.Operator == "Gte" {
			return labelexpr.Expression{Key: e.Key, Operator: corev1.NodeSelectorOpGt, Values: []string{strconv.Itoa(bound - 1)}}, nil
		}
		return labelexpr.Expression{Key: e.Key, Operator: corev1.NodeSelectorOpLt, Values: []string{strconv.Itoa(bound + 1)}}, nil
	}
	return e, errors.New("want a requirement with the operator In, NotIn, Exists, DoesNotExist, Gt, Lt, Gte or Lte")
}
