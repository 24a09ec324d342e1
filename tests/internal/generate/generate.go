// Package generate makes workloads, clusters and repositories for seeded tests. The API server accepts the workloads and clusters.
package generate

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"
)

// The keys that kubeadm uses.
const (
	ControlPlane = "node-role.kubernetes.io/control-plane"
	Master       = "node-role.kubernetes.io/master"
)

type label struct{ key, value string }

var (
	roleLabels = []label{
		{ControlPlane, ""}, {ControlPlane, "true"}, {Master, ""}, {"node-role.kubernetes.io/controlplane", "true"},
		{"node-role.kubernetes.io/worker", ""}, {"node-role.kubernetes.io/node", "true"},
	}
	ownLabels = []label{{corev1.LabelOSStable, "linux"}, {"disk", "ssd"}, {"disk", "hdd"}, {"dedicated", "controllers"}, {"cores", "8"}}
	taints    = []corev1.Taint{
		{Key: ControlPlane, Effect: corev1.TaintEffectNoSchedule},
		{Key: Master, Effect: corev1.TaintEffectNoSchedule},
		{Key: "dedicated", Value: "controllers", Effect: corev1.TaintEffectNoSchedule},
		{Key: "gpu", Value: "true", Effect: corev1.TaintEffectNoExecute},
		{Key: "spot", Effect: corev1.TaintEffectPreferNoSchedule},
		{Key: corev1.TaintNodeDiskPressure, Effect: corev1.TaintEffectNoSchedule},
		{Key: corev1.TaintNodeNetworkUnavailable, Effect: corev1.TaintEffectNoSchedule},
	}
)

// OneOf draws one of the choices.
func OneOf[T any](t *rapid.T, choices ...T) T {
	return choices[rapid.Uint64().Draw(t, "choice")*0x9e3779b97f4a7c15>>32%uint64(len(choices))] // rapid favours small numbers
}

// some draws a list, with one of the lengths.
func some[T any](t *rapid.T, draw func(*rapid.T) T, lengths ...int) []T {
	var list []T
	for range OneOf(t, lengths...) {
		list = append(list, draw(t))
	}
	return list
}

func anyLabel(t *rapid.T) label {
	return OneOf(t, OneOf(t, roleLabels, ownLabels)...)
}

// IsRoleKey reports whether key is a role label that this package uses.
func IsRoleKey(key string) bool {
	for _, l := range roleLabels {
		if l.key == key {
			return true
		}
	}
	return false
}

func expression(t *rapid.T) corev1.NodeSelectorRequirement {
	l := anyLabel(t)
	e := corev1.NodeSelectorRequirement{Key: l.key, Operator: OneOf(t,
		corev1.NodeSelectorOpExists, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpDoesNotExist, corev1.NodeSelectorOpNotIn)}
	if l.key == "cores" {
		e.Operator, l.value = OneOf(t, corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt), OneOf(t, "4", "16")
	}
	if e.Operator != corev1.NodeSelectorOpExists && e.Operator != corev1.NodeSelectorOpDoesNotExist {
		e.Values = []string{l.value}
	}
	return e
}

func term(t *rapid.T) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{MatchExpressions: some(t, expression, 1, 1, 2)}
}

func preference(t *rapid.T) corev1.PreferredSchedulingTerm {
	return corev1.PreferredSchedulingTerm{Weight: OneOf[int32](t, 1, 100), Preference: term(t)}
}

func toleration(t *rapid.T) corev1.Toleration {
	taint := OneOf(t, taints...)
	return OneOf(t,
		corev1.Toleration{Key: taint.Key, Value: taint.Value, Effect: taint.Effect},
		corev1.Toleration{Key: taint.Key, Value: "other", Operator: corev1.TolerationOpEqual},
		corev1.Toleration{Key: taint.Key, Operator: corev1.TolerationOpExists},
		corev1.Toleration{Effect: taint.Effect, Operator: corev1.TolerationOpExists},
	)
}

// Placement draws a pod spec with only placement fields, for pods that have the label app with this value.
func Placement(t *rapid.T, app string) corev1.PodSpec {
	spec := corev1.PodSpec{Tolerations: some(t, toleration, 0, 1, 2, 3)}
	for _, l := range some(t, anyLabel, 0, 0, 0, 1) {
		spec.NodeSelector = map[string]string{l.key: l.value}
	}

	var affinity corev1.Affinity
	if terms, preferences := some(t, term, 0, 0, 1, 2), some(t, preference, 0, 0, 0, 1); len(terms)+len(preferences) > 0 {
		affinity.NodeAffinity = &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: preferences}
		if len(terms) > 0 {
			affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{NodeSelectorTerms: terms}
		}
	}
	selector := func() *metav1.LabelSelector {
		return &metav1.LabelSelector{MatchLabels: map[string]string{"app": OneOf(t, app, app, app, "nobody")}}
	}
	if key := OneOf(t, "", "", corev1.LabelHostname, corev1.LabelTopologyZone); key != "" {
		affinity.PodAntiAffinity = &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{
			{TopologyKey: key, LabelSelector: selector(), Namespaces: OneOf(t, nil, nil, nil, []string{"elsewhere"})},
		}}
	}
	if affinity != (corev1.Affinity{}) {
		spec.Affinity = &affinity
	}

	if key := OneOf(t, "", "", corev1.LabelHostname, corev1.LabelTopologyZone); key != "" {
		policies := []*corev1.NodeInclusionPolicy{nil, new(corev1.NodeInclusionPolicyHonor), new(corev1.NodeInclusionPolicyIgnore)}
		spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			TopologyKey: key, MaxSkew: OneOf[int32](t, 1, 1, 2), WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: selector(),
			MinDomains: OneOf(t, nil, nil, new(int32(3))), NodeAffinityPolicy: OneOf(t, policies...), NodeTaintsPolicy: OneOf(t, policies...),
		}}
	}
	return spec
}

// Cluster draws one to five nodes.
func Cluster(t *rapid.T) []corev1.Node {
	nodes := some(t, node, 1, 2, 3, 4, 5)
	for i := range nodes {
		nodes[i].Name = fmt.Sprint("node-", i)
		nodes[i].Labels[corev1.LabelHostname] = nodes[i].Name
	}
	return nodes
}

func node(t *rapid.T) corev1.Node {
	node := corev1.Node{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}}
	node.Labels = map[string]string{corev1.LabelOSStable: "linux"}
	for _, l := range some(t, anyLabel, 1, 3, 5) {
		node.Labels[l.key] = l.value
	}
	if zone := OneOf(t, "", "a", "a", "b", "b", "c"); zone != "" {
		node.Labels[corev1.LabelTopologyZone] = zone
	}
	node.Spec.Taints = some(t, func(t *rapid.T) corev1.Taint { return OneOf(t, taints...) }, 0, 0, 1)
	node.Spec.Unschedulable = OneOf(t, true, false, false, false, false, false, false, false)
	if node.Spec.Unschedulable {
		node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule})
	}
	return node
}

// Texts returns values of a string type as plain strings.
func Texts[T ~string](values []T) []string {
	var texts []string
	for _, value := range values {
		texts = append(texts, string(value))
	}
	return texts
}
