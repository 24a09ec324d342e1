//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/tests/internal/manifest"
)

// A liveCluster is a control plane whose pods run: it has the controllers for CronJobs, volumes, quotas, disruption budgets and
// NoExecute taints, and stand-ins for the kubelets and a provisioner. The stand-ins act only during settle.
type liveCluster struct {
	*controlPlane
}

func startLiveCluster(t *testing.T) liveCluster {
	t.Helper()
	const controllers = workloadControllers +
		",cronjob,persistentvolume-binder,ephemeral-volume,pvc-protection,pv-protection,resourcequota,disruption,taint-eviction-controller"
	return liveCluster{startControlPlaneWith(t, planeOptions{
		controllers:       controllers,
		admissionFlag:     "--enable-admission-plugins=PodNodeSelector,PodTolerationRestriction",
		maxBackoffSeconds: 1, // less than settle waits
	})}
}

// kubeconfig returns the path of a kubeconfig with all rights.
func (c liveCluster) kubeconfig() string {
	return filepath.Join(c.dir, "kubeconfig")
}

// kubectl runs a command that must succeed.
func (c liveCluster) kubectl(stdin string, args ...string) {
	c.t.Helper()
	command := []string{"kubectl", "--kubeconfig", c.kubeconfig(), "--cache-dir", filepath.Join(c.dir, "cache")}
	shell{TB: c.t, stdin: stdin}.run(append(command, args...)...)
}

// createAll creates the objects of a YAML stream. A node keeps the status that it is given.
func (c liveCluster) createAll(manifests string) {
	c.t.Helper()
	c.kubectl(manifests, "create", "--validate=false", "-f", "-")
}

// apply creates or updates the objects of a YAML stream.
func (c liveCluster) apply(manifests string) {
	c.t.Helper()
	c.kubectl(manifests, "apply", "--server-side", "--validate=false", "-f", "-")
}

// dump returns the path of a file for --nodes, with the whole cluster as it is now.
func (c liveCluster) dump() string {
	c.t.Helper()
	var lists []byte
	for group, kinds := range map[string]string{
		"api/v1":                    "nodes namespaces pods persistentvolumes persistentvolumeclaims limitranges resourcequotas",
		"apis/apps/v1":              "deployments replicasets statefulsets daemonsets",
		"apis/batch/v1":             "jobs cronjobs",
		"apis/node.k8s.io/v1":       "runtimeclasses",
		"apis/policy/v1":            "poddisruptionbudgets",
		"apis/scheduling.k8s.io/v1": "priorityclasses",
		"apis/storage.k8s.io/v1":    "storageclasses csinodes csidrivers csistoragecapacities volumeattachments",
	} {
		for kind := range strings.FieldsSeq(kinds) {
			lists = append(lists, c.call(http.MethodGet, "/"+group+"/"+kind, "")...)
		}
	}
	return writeFile(c.t, c.t.TempDir(), "dump.json", string(lists))
}

// settle runs the stand-ins until no pod, claim or quota has changed for three seconds. A control plane that is short of
// processor time is quiet too, so a test that trusts the result does not call t.Parallel.
func (c liveCluster) settle() {
	c.t.Helper()
	c.settleWith(c.actOnAll)
}

// settleWith is settle with other stand-ins.
func (c liveCluster) settleWith(standIns func([]corev1.Pod, []corev1.PersistentVolumeClaim, map[string]corev1.Node)) {
	c.t.Helper()
	last, since := "", time.Now()
	c.await("the cluster to settle", func() bool {
		nodes := map[string]corev1.Node{}
		pods := list[corev1.Pod](c.controlPlane, "/api/v1/pods")
		claims := list[corev1.PersistentVolumeClaim](c.controlPlane, "/api/v1/persistentvolumeclaims")
		for _, node := range list[corev1.Node](c.controlPlane, "/api/v1/nodes") {
			nodes[node.Name] = node
		}
		standIns(pods, claims, nodes)
		var state strings.Builder
		for _, pod := range pods {
			fmt.Fprintln(&state, pod.UID, pod.Spec.NodeName, pod.Status.Phase, pod.Status.NominatedNodeName)
		}
		for _, claim := range claims {
			fmt.Fprintln(&state, claim.ResourceVersion)
		}
		for _, quota := range list[corev1.ResourceQuota](c.controlPlane, "/api/v1/resourcequotas") {
			if quota.Status.Hard == nil { // its controller has not started
				since = time.Now()
			}
			fmt.Fprintln(&state, quota.ResourceVersion)
		}
		if state.String() != last {
			last, since = state.String(), time.Now()
		}
		time.Sleep(200 * time.Millisecond)
		return time.Since(since) > 3*time.Second
	})
}

// patch sends a JSON merge patch.
func (c liveCluster) patch(path, patch string) {
	c.t.Helper()
	c.call(http.MethodPatch, path, patch)
}

// evict asks the Eviction API once, as kubectl drain does, and returns its refusal.
func (c liveCluster) evict(pod corev1.Pod) error {
	eviction := metav1.PartialObjectMetadata{
		TypeMeta:   metav1.TypeMeta{APIVersion: "policy/v1", Kind: "Eviction"},
		ObjectMeta: metav1.ObjectMeta{Name: pod.Name, Namespace: pod.Namespace},
	}
	_, err := c.request(http.MethodPost, pathOf(pod)+"/eviction", manifest.JSON(eviction))
	return err
}

func pathOf(pod corev1.Pod) string {
	return "/api/v1/namespaces/" + pod.Namespace + "/pods/" + pod.Name
}
