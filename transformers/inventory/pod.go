package inventory

import (
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/yamltree"
	"placement.fn/set-placement/transformers/workload"
)

// readPod returns nil for a pod that has finished, or has no node yet.
func readPod(o workload.Object) (*cluster.Pod, error) {
	spec := yamltree.Get(o.Node, "spec")
	var scale workload.Scale
	pod, demand := workload.ReadPod(spec), scale.Demand(spec)
	phase := corev1.PodPhase(yamltree.Text(o.Node, "status", "phase"))
	if scale.Strict() != nil || pod.NodeName == "" || phase == corev1.PodSucceeded || phase == corev1.PodFailed {
		return nil, scale.Strict()
	}
	pod.Namespace, pod.Name, pod.Labels, pod.Requests = o.Namespace, o.Name, o.Labels(), demand.Requests(nil)
	pod.Terminating = yamltree.Text(o.Node, "metadata", "deletionTimestamp") != ""
	for _, owner := range yamltree.Items(yamltree.Get(o.Node, "metadata", "ownerReferences")) {
		if pod.OwnerKind == "" || yamltree.IsTrue(owner, "controller") {
			pod.OwnerKind, pod.OwnerName = yamltree.Text(owner, "kind"), yamltree.Text(owner, "name")
		}
	}
	// Of a running pod's own rules, only this one binds those that come later.
	terms, err := yamltree.Decode[[]corev1.PodAffinityTerm](yamltree.Get(spec, "affinity", "podAntiAffinity", "requiredDuringSchedulingIgnoredDuringExecution"))
	if len(terms) > 0 {
		pod.Placement.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: terms}}
	}
	return &pod, err
}
