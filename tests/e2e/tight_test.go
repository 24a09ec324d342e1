//go:build e2e

package e2e

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/tests/internal/manifest"
)

// The same bundle is applied to two pools of two nodes: in the order of the input, and in the order that check warns of.
func TestWhatIsTightFitsInOneOrderAndNotInTheOther(t *testing.T) {
	const (
		node = `---
{apiVersion: v1, kind: Node, metadata: {name: %[1]s-%[2]d, labels: {pool: %[1]s, kubernetes.io/hostname: %[1]s-%[2]d}},
 status: {capacity: {cpu: 4, memory: 8Gi, pods: 10}}}
`
		deployment = `---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s-%[2]s, namespace: default},
 spec: {replicas: %[3]d, selector: {matchLabels: {app: %[1]s-%[2]s}}, template: {metadata: {labels: {app: %[1]s-%[2]s}},
  spec: {nodeSelector: {pool: %[1]s}, containers: [{name: main, image: none, resources: {requests: {cpu: %[4]d}}}]}}}}
`
	)
	large := func(pool string) string { return fmt.Sprintf(deployment, pool, "large", 1, 4) }
	small := func(pool string) string { return fmt.Sprintf(deployment, pool, "small", 2, 2) }
	cluster := startLiveCluster(t)
	for _, pool := range []string{"given", "other"} {
		cluster.createAll(fmt.Sprintf(node, pool, 1) + fmt.Sprintf(node, pool, 2))
	}
	cluster.settle()

	stdout, stderr, passes := shell{TB: t, stdin: large("given") + small("given")}.try("set-placement", "check", "--nodes", cluster.dump(), "-o", "json")
	if !passes || !manifest.Read[verdict](t, stdout)[0].has("tight") {
		t.Fatalf("want a pass with tight, got %s%s", stdout, stderr)
	}

	var pods []corev1.Pod
	for i, manifests := range []string{large("given") + small("other"), small("given") + large("other")} {
		cluster.apply(manifests)
		cluster.await("the pods to be made", func() bool {
			cluster.settle()
			pods = list[corev1.Pod](cluster.controlPlane, "/api/v1/pods")
			return len(pods) == 3*(i+1)
		})
	}
	for _, pod := range pods {
		if isPending := pod.Spec.NodeName == ""; isPending != (pod.Labels["app"] == "other-large") {
			t.Errorf("%s is on the node %q", pod.Name, pod.Spec.NodeName)
		}
	}
}
