//go:build e2e

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/tests/internal/manifest"
)

// The stand-ins know a plugin by its label app, and so share nothing with the way in which set-placement recognises it.
// A plugin serves only the nodes whose label scene is its namespace.
const (
	networkAgent    = "network"
	cloudController = "cloud"
	nodePlugin      = "csi-node"
	csiController   = "csi-controller" // the provisioner and the attacher
	webhookServer   = "guard"

	uninitialized = "node.cloudprovider.kubernetes.io/uninitialized"
)

// runningPods are the pods of a cluster at one time.
type runningPods []corev1.Pod

// serve reports whether a plugin has a pod that runs in a scene. The node is "" if any node will do.
func (pods runningPods) serve(scene, plugin, node string) bool {
	return slices.ContainsFunc(pods, func(pod corev1.Pod) bool {
		return pod.Namespace == scene && pod.Labels["app"] == plugin && hasStarted(pod) && (node == "" || pod.Spec.NodeName == node)
	})
}

func hasStarted(pod corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil
}

// letStart reports whether a pod has a network, and whether its volume is attached and mounted.
func (pods runningPods) letStart(pod corev1.Pod) bool {
	scene, node := pod.Namespace, pod.Spec.NodeName
	hasNetwork := pod.Spec.HostNetwork || pods.serve(scene, networkAgent, node)
	hasClaim := slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool { return volume.PersistentVolumeClaim != nil })
	return hasNetwork && (!hasClaim || pods.serve(scene, csiController, "") && pods.serve(scene, nodePlugin, node))
}

// actAsPlugins is actOnAll for a cluster in which nothing happens without the plugin that does it.
func (c liveCluster) actAsPlugins(all []corev1.Pod, claims []corev1.PersistentVolumeClaim, nodes map[string]corev1.Node) {
	c.t.Helper()
	pods := runningPods(all)
	for _, pod := range pods {
		if pod.DeletionTimestamp != nil || pods.letStart(pod) {
			c.actAsKubelet(pod, nodes)
		}
	}
	for _, claim := range claims {
		if pods.serve(claim.Namespace, csiController, "") {
			c.actAsProvisioner(claim, nodes)
		}
	}
	for _, node := range nodes {
		scene, before := node.Labels["scene"], len(node.Spec.Taints)
		node.Spec.Taints = slices.DeleteFunc(slices.Clone(node.Spec.Taints), func(taint corev1.Taint) bool {
			return taint.Key == corev1.TaintNodeNotReady && pods.serve(scene, networkAgent, node.Name) ||
				taint.Key == uninitialized && pods.serve(scene, cloudController, "")
		})
		if len(node.Spec.Taints) < before {
			c.callUnlessStale(http.MethodPut, "/api/v1/nodes/"+node.Name, manifest.JSON(node))
		}
	}
}

// startWebhook stands in for the Service of each scene's webhook: it admits a pod while the webhook has a pod that runs, and
// otherwise fails. It returns the clientConfig by which the API server calls it.
func (c liveCluster) startWebhook() string {
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review admissionv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil || !c.hasWebhookPod(review.Request.Namespace) {
			w.WriteHeader(http.StatusServiceUnavailable)
			return
		}
		review.Response = &admissionv1.AdmissionResponse{UID: review.Request.UID, Allowed: true}
		fmt.Fprint(w, manifest.JSON(review))
	}))
	c.t.Cleanup(server.Close)
	certificate := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})
	return fmt.Sprintf("{url: %q, caBundle: %q}", server.URL, base64.StdEncoding.EncodeToString(certificate))
}

func (c liveCluster) hasWebhookPod(scene string) bool {
	var pods corev1.PodList
	reply, err := c.request(http.MethodGet, "/api/v1/namespaces/"+scene+"/pods", "")
	return err == nil && json.Unmarshal(reply, &pods) == nil && runningPods(pods.Items).serve(scene, webhookServer, "")
}
