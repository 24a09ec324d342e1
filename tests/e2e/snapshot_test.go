//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"
)

const runningCluster = `
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: "2", pods: "110"}}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: shop, annotations: {note: hunter2}}
spec:
  nodeName: a
  containers: [{name: web, image: web, env: [{name: PASSWORD, value: hunter2}], resources: {requests: {cpu: "2"}}}]
`

const oneMorePod = `
apiVersion: v1
kind: Pod
metadata: {name: more, namespace: shop}
spec:
  containers: [{name: more, image: more, resources: {requests: {cpu: "1"}}}]
`

func TestSnapshotThroughKubectl(t *testing.T) {
	plane := startControlPlane(t)
	plane.kubectl(runningCluster, "create", "-f", "-")
	t.Setenv("KUBECONFIG", filepath.Join(plane.dir, "kubeconfig"))
	t.Setenv("KUBECACHEDIR", filepath.Join(plane.dir, "cache"))
	sh := shell{t, plane.dir, oneMorePod}

	snapshot, leftOut, ok := sh.try("kubectl", "placement", "snapshot", "--context", "test")
	if !ok || strings.Contains(snapshot, "hunter2") || !strings.Contains(snapshot, `"kind":"PodDisruptionBudgetList"`) {
		t.Fatalf("got\n%s%s", snapshot, leftOut)
	}
	if !strings.Contains(leftOut, "no such kind: nodepools.karpenter.sh,") {
		t.Errorf("want only custom kinds left out, got %s", leftOut)
	}

	stored, _, _ := sh.try("set-placement", "check", "-o", "json", "--nodes", writeFile(t, plane.dir, "snapshot.json", snapshot))
	live, _, fits := sh.try("set-placement", "check", "-o", "json", "--live")
	if fits || live != stored || !json.Valid([]byte(live)) {
		t.Errorf("want the pod not to fit, and the same from both; --live gives\n%s\nand the snapshot\n%s", live, stored)
	}

	if _, said, ok := sh.try("set-placement", "snapshot", "--context", "other"); ok || !strings.Contains(said, "other") {
		t.Errorf("want kubectl's reason, got %s", said)
	}
	if help := sh.run("kubectl", "placement", "check", "--help"); !strings.Contains(help, "kubectl placement check [flags]") {
		t.Errorf("got\n%s", help)
	}

	// The rest is done as a user with no role, and then with a role that lacks pods.
	plane.kubectl("", "create", "clusterrolebinding", "reader", "--clusterrole=set-placement-snapshot", "--user=reader")
	kubeconfig := strings.Replace(readFile(t, filepath.Join(plane.dir, "kubeconfig")), "user: {token:", "user: {as: reader, token:", 1)
	t.Setenv("KUBECONFIG", writeFile(t, plane.dir, "reader", kubeconfig))
	if _, said, ok := sh.try("set-placement", "snapshot"); ok || !strings.Contains(said, "Forbidden") {
		t.Errorf("want a failure with no right to list nodes, got %s", said)
	}

	plane.kubectl(strings.Replace(documentedRole(t), " pods,", "", 1), "apply", "-f", "-")
	plane.await("the right to list nodes", func() bool {
		_, _, ok := sh.try("kubectl", "auth", "can-i", "list", "nodes")
		return ok
	})
	partial, said, ok := sh.try("set-placement", "snapshot")
	if !ok || strings.Contains(partial, `"PodList"`) || !strings.Contains(said, "may not list them across the cluster: pods.\n") {
		t.Errorf("want pods, and only those, left out as forbidden; got\n%s%s", partial, said)
	}
	if answer := sh.run("set-placement", "check", "--live"); !strings.Contains(answer, "running pods") {
		t.Errorf("want the running pods unchecked, got\n%s", answer)
	}
}

// documentedRole returns the ClusterRole that the docs give for a snapshot.
func documentedRole(t *testing.T) string {
	t.Helper()
	const start = "apiVersion: rbac.authorization.k8s.io/v1\n"
	_, rest, _ := strings.Cut(readFile(t, filepath.Join(root, "docs", "check.md")), start)
	role, _, _ := strings.Cut(rest, "```")
	return start + role
}
