//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"
)

// The pod of another namespace takes all the room, and the quota lets only one of the two replicas be made.
const tenantsCluster = `
{apiVersion: v1, kind: Namespace, metadata: {name: shop}}
---
{apiVersion: v1, kind: Namespace, metadata: {name: calm}}
---
{apiVersion: v1, kind: Node, metadata: {name: a}, status: {allocatable: {cpu: "2", pods: "9"}}}
---
{apiVersion: v1, kind: Pod, metadata: {name: large, namespace: calm}, spec: {containers: [{name: c, image: i, resources: {requests: {cpu: "2"}}}]}}
---
{apiVersion: v1, kind: ResourceQuota, metadata: {name: single, namespace: shop}, spec: {hard: {pods: "1"}}}
`

const tenantsWorkload = `
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: c, image: i, resources: {requests: {cpu: "1"}}}]}
`

func TestAuditWithTheRightsOfOneNamespace(t *testing.T) {
	c := startLiveCluster(t)
	c.createAll(tenantsCluster)
	c.settle()
	c.createAll(tenantsWorkload)
	c.kubectl("", "create", "clusterrole", "tenant", "--verb=get,list", "--resource=namespaces,pods,resourcequotas,limitranges,deployments,replicasets")
	c.kubectl("", "create", "clusterrole", "nodes", "--verb=list", "--resource=nodes")
	for _, namespace := range []string{"shop", "calm"} {
		c.kubectl("", "create", "rolebinding", "tenant", "--clusterrole=tenant", "--user=tenant", "--namespace="+namespace)
	}
	c.settle()
	kubeconfig := strings.Replace(readFile(t, c.kubeconfig()), "user: {token:", "user: {as: tenant, token:", 1)
	t.Setenv("KUBECONFIG", writeFile(t, c.dir, "tenant", kubeconfig))
	t.Setenv("KUBECACHEDIR", filepath.Join(c.dir, "cache"))

	audit := func(namespace string, passes bool, words ...string) {
		t.Helper()
		stdout, stderr, ok := shell{TB: t}.try("set-placement", "audit", "--live", "--namespace", namespace)
		said := stdout + stderr
		for _, want := range words {
			if !strings.Contains(said, want) {
				t.Errorf("-n %q: want %q, got\n%s", namespace, want, said)
			}
		}
		if ok != passes || strings.Contains(said, "each would come back") {
			t.Errorf("-n %q: want it to pass: %t, and no promise that the pods come back; got\n%s", namespace, passes, said)
		}
	}
	audit("", false, "Forbidden", "audit --live -n NAME")
	audit("default", false, "listing pods", "Forbidden")
	audit("shop", false, "Deployment/shop/web", "Insufficient cpu", "exceeded quota", "nodes not listed", "Read only in the namespace shop: pods, namespaces")
	audit("calm", true, "no pod is left Pending", "nodes not listed")

	c.kubectl("", "create", "clusterrolebinding", "nodes", "--clusterrole=nodes", "--user=tenant")
	c.await("the right to list nodes", func() bool {
		_, _, ok := shell{TB: t}.try("kubectl", "auth", "can-i", "list", "nodes")
		return ok
	})
	audit("shop", false, "Deployment/shop/web", "Insufficient cpu", "pods of other namespaces not listed")
	audit("calm", true, "no pod is left Pending", "pods of other namespaces not listed")
}
