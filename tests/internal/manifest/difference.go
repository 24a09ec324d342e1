package manifest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	corev1helpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// Difference returns the first thing that the scheduler would make of one spec and not of the other, or "".
func Difference(a, b corev1.PodSpec, nodes []corev1.Node) string {
	x, errA := nodeScores(a, nodes)
	y, errB := nodeScores(b, nodes)
	if err := errors.Join(errA, errB); err != nil {
		return err.Error()
	}
	for i, node := range nodes {
		if x[i] != y[i] {
			return fmt.Sprintf("the node %v is %+v for one, and %+v for the other", node.Labels, x[i], y[i])
		}
	}
	for _, toleration := range slices.Concat(a.Tolerations, b.Tolerations) {
		for _, effect := range []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectPreferNoSchedule, corev1.TaintEffectNoExecute} {
			for _, value := range []string{toleration.Value, "unnamed"} {
				taint := corev1.Taint{Key: toleration.Key, Value: value, Effect: effect}
				if tolerates(a, taint) != tolerates(b, taint) {
					return "only one tolerates " + taint.ToString()
				}
			}
		}
	}
	if neighbourRules(a) != neighbourRules(b) {
		return "their rules on other pods differ"
	}
	return ""
}

// A nodeScore is whether a node's labels admit a pod, and how much the pod prefers it.
type nodeScore struct {
	admits bool
	score  int64
}

func nodeScores(spec corev1.PodSpec, nodes []corev1.Node) ([]nodeScore, error) {
	var preferred []corev1.PreferredSchedulingTerm
	if spec.Affinity != nil && spec.Affinity.NodeAffinity != nil {
		preferred = spec.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	}
	preferences, err := nodeaffinity.NewPreferredSchedulingTerms(preferred)
	if err != nil {
		return nil, err
	}
	requirements := nodeaffinity.NewRequiredNodeAffinity(spec.NodeSelector, spec.Affinity)
	list := make([]nodeScore, len(nodes))
	for i := range nodes {
		admits, err := requirements.Match(&nodes[i])
		if err != nil {
			return nil, err
		}
		list[i] = nodeScore{admits, preferences.Score(&nodes[i])}
	}
	return list, nil
}

func tolerates(spec corev1.PodSpec, taint corev1.Taint) bool {
	return corev1helpers.TolerationsTolerateTaint(logr.Discard(), spec.Tolerations, &taint, false)
}

func neighbourRules(spec corev1.PodSpec) string {
	rules := corev1.PodSpec{Affinity: &corev1.Affinity{}, TopologySpreadConstraints: spec.TopologySpreadConstraints}
	if spec.Affinity != nil {
		rules.Affinity.PodAffinity, rules.Affinity.PodAntiAffinity = spec.Affinity.PodAffinity, spec.Affinity.PodAntiAffinity
	}
	return JSON(rules)
}
