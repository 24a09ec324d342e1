package cluster

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
)

func TestPassingTaintsAreKnownByName(t *testing.T) {
	for key, want := range map[string]bool{
		corev1.TaintNodeNotReady: true, "node.cluster.x-k8s.io/uninitialized": true, "ToBeDeletedByClusterAutoscaler": true,
		"node.cilium.io/agent-not-ready": true, "ebs.csi.aws.com/agent-not-ready": true,
		"node.kubernetes.io/os": false, "karpenter.sh/nodepool": false, "dedicated": false,
	} {
		if got := IsPassing(corev1.Taint{Key: key}); got != want {
			t.Errorf("%s: got %t", key, got)
		}
	}
}
