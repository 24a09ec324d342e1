//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

// One control plane serves all the subtests, each in namespaces of its own.
func TestPolicy(t *testing.T) {
	t.Parallel()
	startControlPlane(t).runInTurn([]planeTest{
		{"the example goes from Pending to bound", exampleGoesFromPendingToBound},
		{"two policies both act", twoPoliciesBothAct},
		{"a DaemonSet that is applied again stays as it is", daemonSetStaysAsItIs},
		{"generated pods match the nodes of a rewrite", generatedPodsMatchARewrite},
		{"a large pod is placed", largePodIsPlaced},
		{"all namespaces leave out kube-system", allNamespacesLeaveOutKubeSystem}, // last, since it acts on the others' too
	})
}

func (c *controlPlane) kubectl(stdin string, args ...string) string {
	c.t.Helper()
	return shell{c.t, c.dir, stdin}.run(append([]string{"kubectl", "--kubeconfig=kubeconfig", "--cache-dir=cache"}, args...)...)
}

// install makes a namespace, applies the policy that the arguments give for it, and waits until that acts.
func (c *controlPlane) install(namespace string, args ...string) {
	c.t.Helper()
	c.kubectl("", "create", "namespace", namespace)
	policy := shell{TB: c.t}.run(append([]string{"set-placement", "policy", "--api-version=v1beta1", "--namespace", namespace}, args...)...)
	c.kubectl(policy, "apply", "-f", "-")
	c.await("the policy to act", func() bool { return c.places(namespace) })
}

// places reports whether a pod in the namespace loses a pin that is right for no profile.
func (c *controlPlane) places(namespace string) bool {
	c.t.Helper()
	const pin = "node-role.kubernetes.io/controlplane"
	return c.admit(namespace, corev1.PodSpec{NodeSelector: map[string]string{pin: "true"}}).NodeSelector[pin] == ""
}

// admit returns the spec that a pod would be created with.
func (c *controlPlane) admit(namespace string, spec corev1.PodSpec) corev1.PodSpec {
	c.t.Helper()
	spec.Containers = []corev1.Container{{Name: "main", Image: "main"}}
	var pod corev1.Pod
	must(c.t, json.Unmarshal(c.call(http.MethodPost, "/api/v1/namespaces/"+namespace+"/pods?dryRun=All",
		manifest.JSON(corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "app"}, Spec: spec})), &pod))
	return pod.Spec
}

func exampleGoesFromPendingToBound(c *controlPlane) {
	e := example.Example(root + "/examples/policy-ci-on-tainted-pools")
	nodes, workloads := manifest.Read[corev1.NodeList](c.t, e.Read(c.t, "nodes.yaml"))[0].Items, manifest.Workloads(c.t, e.Read(c.t, "workloads.yaml"))
	land := func(want map[string]landing) {
		got := c.schedule(nodes, workloads)
		for _, w := range workloads {
			if !reflect.DeepEqual(got[w.Name], want[w.Name]) {
				c.t.Errorf("%s ended as %+v, want %+v", w.Name, got[w.Name], want[w.Name])
			}
		}
	}
	land(map[string]landing{"console": {pending: 1}, "runner": {pending: 2}})
	c.install("ci", "--config", e.Path("placement.yaml"), "--namespace", c.nextNamespace())
	both := []string{"ci", "system"}
	land(map[string]landing{"console": {bound: []string{"system"}}, "runner": {bound: []string{"ci", "ci"}}, "cache": {bound: both, aimed: both}})
}

func twoPoliciesBothAct(c *controlPlane) {
	c.install("first", "--profile=managed", "--tolerate=first")
	c.install("second", "--profile=managed", "--tolerate=second")
	for namespace, other := range map[string]string{"first": "second", "second": "first"} {
		if got := manifest.JSON(c.admit(namespace, corev1.PodSpec{}).Tolerations); !strings.Contains(got, namespace) || strings.Contains(got, other) {
			c.t.Errorf("a pod in %s tolerates %s", namespace, got)
		}
	}
}

func daemonSetStaysAsItIs(c *controlPlane) {
	// Once it is forbidden the control plane it looks worker-only, which kind would let back on.
	c.install("agents", "--profile=kind", "--agents=forbid", "--tolerate=gpu")
	authored := manifest.JSON(manifest.NewWorkload("DaemonSet", "agent", 0, corev1.PodSpec{Tolerations: []corev1.Toleration{{Key: "spot"}}}))
	for _, how := range [][]string{{"apply"}, {"apply"}, {"replace"}, {"apply", "--server-side", "--force-conflicts"}} {
		set := manifest.Read[appsv1.DaemonSet](c.t, c.kubectl(authored, append(how, "--namespace=agents", "-f", "-", "-o", "json")...))[0]
		got := manifest.JSON(set.Spec.Template.Spec)
		if set.Generation != 1 || !strings.Contains(got, `"gpu"`) || !strings.Contains(got, "requiredDuring") {
			c.t.Errorf("after %q it is in generation %d, with %s", how, set.Generation, got)
		}
	}
}

// everyStage has a policy use all of its CEL, which the tests in tests/libraries run with a later release's libraries.
const everyStage = `
apiVersion: placement.fn/v1
kind: SetPlacement
profile: kubeadm
pinned: prefer
spread: soften
dropMaster: true
rules:
- target: {namespace: 'gen\w+|large|"'}
  narrow: true
  tolerate: [gpu]
  nodeSelector: cores>2
  dropLabels: [kubernetes.io/os]
  renameLabels: {topology.kubernetes.io/zone: zone}
- {classes: [workerOnly], poolSelector: disk=ssd, poolTaints: [dedicated]}
`

func generatedPodsMatchARewrite(c *controlPlane) {
	config := writeFile(c.t, c.t.TempDir(), "placement.yaml", everyStage)
	c.install("generated", "--config", config)
	var pods []corev1.Pod
	for seed := range 200 {
		spec := rapid.Custom(func(t *rapid.T) corev1.PodSpec { return generate.Placement(t, "app") }).Example(seed)
		pods = append(pods, corev1.Pod{
			TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint(seed), Namespace: "generated"}, Spec: spec,
		})
	}
	var nodes []corev1.Node
	for seed := range 50 {
		nodes = append(nodes, rapid.Custom(generate.Cluster).Example(seed)...)
	}
	rewritten := manifest.Read[corev1.Pod](c.t, shell{TB: c.t, stdin: manifest.JSON(pods...)}.run("set-placement", "--config", config))
	for i, pod := range pods {
		// A namespace with no policy adds only the API server's defaults.
		got, want := c.admit("generated", pod.Spec), c.admit("default", rewritten[i].Spec)
		if fault := manifest.Difference(got, want, nodes); fault != "" {
			c.t.Fatalf("%s\nauthored: %sadmitted: %srewritten: %s", fault, manifest.JSON(pod.Spec), manifest.JSON(got), manifest.JSON(want))
		}
	}
}

func largePodIsPlaced(c *controlPlane) {
	c.install("large", "--config", writeFile(c.t, c.t.TempDir(), "placement.yaml", everyStage))
	for _, roles := range [][]string{{generate.Master}, {generate.ControlPlane, "node-role.kubernetes.io/worker"}} {
		// A policy that runs out of its budget changes nothing.
		if got := manifest.JSON(c.admit("large", generate.Large(roles...)).Tolerations); !strings.Contains(got, `"gpu"`) {
			c.t.Errorf("a pod with the roles %q was not placed", roles)
		}
	}
}

func allNamespacesLeaveOutKubeSystem(c *controlPlane) {
	c.install("any", "--profile=managed", "--all-namespaces")
	if !c.places("default") || c.places("kube-system") {
		c.t.Errorf("it acts in default: %t, and in kube-system: %t", c.places("default"), c.places("kube-system"))
	}
	c.install("another", "--profile=managed", "--all-namespaces", "--namespace=kube-system")
	c.await("the policy to act in kube-system", func() bool { return c.places("kube-system") })
}
