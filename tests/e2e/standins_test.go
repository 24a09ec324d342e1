//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

// actOnAll starts every bound pod and provisions every claim, whatever plugins there are.
func (c liveCluster) actOnAll(pods []corev1.Pod, claims []corev1.PersistentVolumeClaim, nodes map[string]corev1.Node) {
	c.t.Helper()
	for _, pod := range pods {
		c.actAsKubelet(pod, nodes)
	}
	for _, claim := range claims {
		c.actAsProvisioner(claim, nodes)
	}
}

// actAsKubelet makes a bound pod Running and Ready, and finishes its deletion. It also deletes a pod whose node is gone,
// for which the control plane would wait a minute. It does nothing on a node that is unreachable.
func (c liveCluster) actAsKubelet(pod corev1.Pod, nodes map[string]corev1.Node) {
	c.t.Helper()
	node, hasNode := nodes[pod.Spec.NodeName]
	isUnreachable := slices.ContainsFunc(node.Spec.Taints, func(taint corev1.Taint) bool { return taint.Key == corev1.TaintNodeUnreachable })
	switch {
	case pod.Spec.NodeName == "" || isUnreachable:
	case pod.DeletionTimestamp != nil || !hasNode:
		options := metav1.DeleteOptions{GracePeriodSeconds: new(int64(0)), Preconditions: &metav1.Preconditions{UID: &pod.UID}}
		c.callUnlessStale(http.MethodDelete, pathOf(pod), manifest.JSON(options))
	case pod.Status.Phase == corev1.PodPending:
		pod.Status.Phase = corev1.PodRunning
		pod.Status.StartTime = new(metav1.Now())
		ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}
		pod.Status.Conditions = append(pod.Status.Conditions, ready)
		c.callUnlessStale(http.MethodPut, pathOf(pod)+"/status", manifest.JSON(pod))
	}
}

// actAsProvisioner makes a volume for a claim that waits for generate.Driver, in the zone of the node that the scheduler
// has selected. If there is no such node, every node reaches the volume.
func (c liveCluster) actAsProvisioner(claim corev1.PersistentVolumeClaim, nodes map[string]corev1.Node) {
	c.t.Helper()
	if claim.Spec.VolumeName != "" || claim.Annotations["volume.kubernetes.io/storage-provisioner"] != generate.Driver {
		return
	}
	var volume corev1.PersistentVolume
	volume.Name = "pvc-" + string(claim.UID)
	volume.Spec = corev1.PersistentVolumeSpec{
		AccessModes:      claim.Spec.AccessModes,
		Capacity:         claim.Spec.Resources.Requests,
		StorageClassName: *claim.Spec.StorageClassName,
		ClaimRef:         &corev1.ObjectReference{Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID},
	}
	volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: generate.Driver, VolumeHandle: volume.Name}
	if node, selected := nodes[claim.Annotations["volume.kubernetes.io/selected-node"]]; selected {
		inZone := corev1.NodeSelectorRequirement{
			Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{node.Labels[corev1.LabelTopologyZone]},
		}
		volume.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: []corev1.NodeSelectorRequirement{inZone}}},
		}}
	}
	c.callUnlessStale(http.MethodPost, "/api/v1/persistentvolumes", manifest.JSON(volume))
}

// callUnlessStale passes over the refusals that mean that the cluster has changed since it was listed.
func (c liveCluster) callUnlessStale(method, path, body string) {
	c.t.Helper()
	_, err := c.request(method, path, body)
	if err != nil && !strings.Contains(err.Error(), `"code":404`) && !strings.Contains(err.Error(), `"code":409`) {
		c.t.Fatal(err)
	}
}
