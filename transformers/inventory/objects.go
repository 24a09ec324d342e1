package inventory

import (
	"cmp"
	"encoding/json"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/labelexpr"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// The annotations of a namespace that admission acts on.
const (
	nodeSelectorAnnotation       = "scheduler.alpha.kubernetes.io/node-selector"
	openShiftSelectorAnnotation  = "openshift.io/node-selector"
	defaultTolerationsAnnotation = "scheduler.alpha.kubernetes.io/defaultTolerations"
	allowedTolerationsAnnotation = "scheduler.alpha.kubernetes.io/tolerationsWhitelist"
)

func readNamespace(o workload.Object) (cluster.Object, error) {
	namespace := &cluster.Namespace{Name: o.Name, Labels: o.Labels(), Terminating: isDeleting(o)}
	annotations := yamltree.Get(o.Node, "metadata", "annotations")
	n := cmp.Or(yamltree.Get(annotations, nodeSelectorAnnotation), yamltree.Get(annotations, openShiftSelectorAnnotation))
	if n != nil && !labelexpr.IsPlaceholder(n.Value) {
		selector, err := labels.ConvertSelectorToLabelsMap(yamltree.Text(n))
		if err != nil {
			return nil, yamltree.Errorf(n, "want a node selector, as key=value with commas between them")
		}
		namespace.NodeSelector = selector
	}
	for key, list := range map[string]*[]corev1.Toleration{
		defaultTolerationsAnnotation: &namespace.DefaultTolerations, allowedTolerationsAnnotation: &namespace.AllowedTolerations,
	} {
		if text := o.Annotation(key); text != "" && !labelexpr.IsPlaceholder(text) && json.Unmarshal([]byte(text), list) != nil {
			return nil, yamltree.Errorf(annotations, "%s: want a JSON list of tolerations", key)
		}
	}
	return namespace, nil
}

func readRuntimeClass(o workload.Object) (cluster.Object, error) {
	var quantities workload.QuantityReader
	overhead := quantities.List(yamltree.Get(o.Node, "overhead", "podFixed"))
	scheduling, err := readPlacement(yamltree.Get(o.Node, "scheduling"))
	class := &cluster.RuntimeClass{Name: o.Name, NodeSelector: scheduling.NodeSelector, Tolerations: scheduling.Tolerations, Overhead: overhead}
	return class, cmp.Or(err, quantities.Err)
}

func readPriorityClass(o workload.Object) (cluster.Object, error) {
	value, _ := strconv.ParseInt(yamltree.Canonical(cmp.Or(yamltree.Get(o.Node, "value"), yamltree.Null(""))), 10, 32) // a placeholder is 0
	return &cluster.PriorityClass{
		Name: o.Name, Value: int32(value), IsDefault: yamltree.IsTrue(o.Node, "globalDefault"),
		NeverPreempts: yamltree.Text(o.Node, "preemptionPolicy") == string(corev1.PreemptNever),
	}, nil
}

// readLimitRange fills in the defaults as the API server does.
func readLimitRange(o workload.Object) (cluster.Object, error) {
	var quantities workload.QuantityReader
	limitRange := &cluster.LimitRange{Namespace: o.Namespace, Name: o.Name}
	for _, n := range yamltree.Items(yamltree.Get(o.Node, "spec", "limits")) {
		list := func(key string) corev1.ResourceList { return quantities.List(yamltree.Get(n, key)) }
		item := corev1.LimitRangeItem{
			Type: corev1.LimitType(yamltree.Text(n, "type")), Min: list("min"), Max: list("max"), MaxLimitRequestRatio: list("maxLimitRequestRatio"),
		}
		if item.Type == corev1.LimitTypeContainer {
			item.Default = cluster.FirstOf(list("default"), item.Max)
			item.DefaultRequest = cluster.FirstOf(list("defaultRequest"), item.Default, item.Min)
		}
		limitRange.Limits = append(limitRange.Limits, item)
	}
	return limitRange, quantities.Err
}

func readQuota(o workload.Object) (cluster.Object, error) {
	var quantities workload.QuantityReader
	quota := &cluster.Quota{
		Namespace: o.Namespace, Name: o.Name,
		Hard: cluster.AmountsOf(quantities.List(yamltree.Get(o.Node, "spec", "hard"))),
		Used: cluster.AmountsOf(quantities.List(yamltree.Get(o.Node, "status", "used"))),
	}
	for _, scope := range yamltree.Strings(yamltree.Get(o.Node, "spec", "scopes")) {
		quota.Scopes = append(quota.Scopes, labelexpr.Exists(scope))
	}
	for _, n := range yamltree.Items(yamltree.Get(o.Node, "spec", "scopeSelector", "matchExpressions")) {
		quota.Scopes = append(quota.Scopes, labelexpr.Expression{
			Key: yamltree.Text(n, "scopeName"), Operator: corev1.NodeSelectorOperator(yamltree.Text(n, "operator")),
			Values: yamltree.Strings(yamltree.Get(n, "values")),
		})
	}
	return quota, quantities.Err
}

func readBudget(o workload.Object) (cluster.Object, error) {
	spec := yamltree.Get(o.Node, "spec")
	selector, err := yamltree.Decode[*metav1.LabelSelector](yamltree.Get(spec, "selector"))
	amount := func(key string) *intstr.IntOrString {
		if text := yamltree.Text(spec, key); text != "" {
			return new(intstr.Parse(text))
		}
		return nil
	}
	return &cluster.Budget{
		Namespace: o.Namespace, Name: o.Name, Selector: cluster.NewPodSelector(corev1.PodAffinityTerm{LabelSelector: selector}, o.Namespace, nil),
		MinAvailable: amount("minAvailable"), MaxUnavailable: amount("maxUnavailable"),
		AlwaysEvictsUnready: yamltree.Text(spec, "unhealthyPodEvictionPolicy") == "AlwaysAllow", Reported: readBudgetStatus(o),
	}, err
}

const kedaDefaultMaximum = 100

// readAutoscaler reads a HorizontalPodAutoscaler or a ScaledObject. A minimum that is not given, or is a placeholder, is 1.
func readAutoscaler(o workload.Object) (cluster.Object, error) {
	spec := yamltree.Get(o.Node, "spec")
	target := yamltree.Get(spec, "scaleTargetRef")
	if target == nil {
		return nil, nil
	}
	least, err := strconv.ParseUint(cmp.Or(yamltree.Text(spec, "minReplicas"), yamltree.Text(spec, "minReplicaCount")), 0, 31)
	if err != nil {
		least = 1
	}
	most, _ := strconv.ParseUint(cmp.Or(yamltree.Text(spec, "maxReplicas"), yamltree.Text(spec, "maxReplicaCount")), 0, 31) // a placeholder is 0
	// Every ScaledObject has triggers, but for those of a snapshot that has not kept the maximum either.
	if yamltree.Get(spec, "triggers") != nil && yamltree.Get(spec, "maxReplicaCount") == nil {
		most = kedaDefaultMaximum
	}
	return &cluster.Autoscaler{
		Namespace: o.Namespace, Kind: cmp.Or(yamltree.Text(target, "kind"), "Deployment"), Name: yamltree.Text(target, "name"),
		MinReplicas: int(least), MaxReplicas: int(most),
	}, nil
}
