package generate

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Large returns a pod spec with 100 required terms, 100 preferences and 100 tolerations, and a further toleration of every
// taint. The terms ask for the role labels in turn. No two are alike, and only the last admits the label disk=ssd, so a
// search among them is long.
func Large(roles ...string) corev1.PodSpec {
	in := func(key string, values ...string) corev1.NodeSelectorRequirement {
		return corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: values}
	}
	var (
		required    corev1.NodeSelector
		preferred   []corev1.PreferredSchedulingTerm
		tolerations []corev1.Toleration
	)
	for i := range 100 {
		name, disk := fmt.Sprint("name-", i), "hdd"
		if i == 99 {
			disk = "ssd"
		}
		term := corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{
			in(roles[i%len(roles)], ""), in(corev1.LabelOSStable, "linux"), in(corev1.LabelArchStable, "amd64", "arm64"),
			in(corev1.LabelTopologyZone, "a", "b", "c"), in(corev1.LabelHostname, name), in("disk", disk),
		}}
		required.NodeSelectorTerms = append(required.NodeSelectorTerms, term)
		preferred = append(preferred, corev1.PreferredSchedulingTerm{Weight: int32(i + 1), Preference: term})
		tolerations = append(tolerations, corev1.Toleration{Key: name, Operator: corev1.TolerationOpExists})
	}
	return corev1.PodSpec{
		Tolerations: slices.Insert(tolerations, 50, corev1.Toleration{Operator: corev1.TolerationOpExists}),
		Affinity: &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: &required, PreferredDuringSchedulingIgnoredDuringExecution: preferred,
		}},
	}
}
