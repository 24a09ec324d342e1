//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

// stage makes the scene, and returns it as the API server lists it.
func (c *controlPlane) stage(s generate.Scene) string {
	c.t.Helper()
	here := "/api/v1/namespaces/" + c.newRound()
	c.call(http.MethodPost, "/apis/node.k8s.io/v1/runtimeclasses", manifest.JSON(s.Runtime))
	for i := range s.Volumes {
		c.call(http.MethodPost, "/api/v1/persistentvolumes", manifest.JSON(s.Volumes[i]))
		c.call(http.MethodPost, here+"/persistentvolumeclaims", manifest.JSON(s.Claims[i]))
	}
	c.addNodes(s.Namespace, s.Nodes)
	for _, pod := range s.Pods {
		c.call(http.MethodPost, here+"/pods", manifest.JSON(pod))
		c.call(http.MethodPut, here+"/pods/"+pod.Name+"/status", manifest.JSON(pod))
	}
	var dump []byte
	for _, path := range []string{
		"/api/v1/nodes", here + "/pods", "/api/v1/persistentvolumes", here + "/persistentvolumeclaims", "/apis/node.k8s.io/v1/runtimeclasses",
	} {
		dump = append(dump, c.call(http.MethodGet, path, "")...)
	}
	return string(dump)
}

func drawDemanding(t *rapid.T, s generate.Scene, name string) manifest.Workload {
	w := manifest.NewWorkload("Deployment", name, generate.OneOf(t, 1, 2, 4, generate.MaxReplicas), s.Demanding(t, name))
	w.Namespace = s.Namespace
	if spec := w.Spec.Template.Spec; name == "w0" && spec.Affinity == nil && spec.TopologySpreadConstraints == nil && generate.OneOf(t, true, false) {
		// With nothing to compete for, since which of its pods comes first is chance.
		w = manifest.NewWorkload("StatefulSet", name, *w.Spec.Replicas, corev1.PodSpec{NodeSelector: map[string]string{"disk": "ssd"}})
		w.Namespace, w.Spec.PodManagementPolicy = s.Namespace, "Parallel"
		w.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: s.Claims[0].Spec}}
	}
	w.Spec.Selector.MatchExpressions = notTheScenes
	return w
}

func drawRival(t *rapid.T, s generate.Scene, name string) manifest.Workload {
	w := manifest.NewWorkload("Deployment", name, generate.OneOf(t, 2, 3, 4), generate.Greedy(t))
	w.Namespace = s.Namespace
	w.Spec.Selector.MatchExpressions = notTheScenes
	return w
}

// notTheScenes keeps a workload from adopting the scene's own pods that have its label.
var notTheScenes = []metav1.LabelSelectorRequirement{{Key: "another", Operator: metav1.LabelSelectorOpDoesNotExist}}

// A drawing makes up a workload for a scene.
type drawing func(t *rapid.T, s generate.Scene, name string) manifest.Workload

type verdict struct {
	Workloads []struct{ Replicas, Fit int }
	Findings  []struct{ Code, Message string }
}

func (v verdict) has(code string) bool {
	return slices.ContainsFunc(v.Findings, func(f struct{ Code, Message string }) bool { return f.Code == code })
}

// tryScene returns what check says of some workloads in a scene, and a function that has the scheduler place them in order.
func tryScene(t *testing.T, plane *controlPlane, seed int, drawings ...drawing) (v verdict, land func() map[string]landing) {
	t.Helper()
	s := rapid.Custom(func(t *rapid.T) generate.Scene { return generate.NewScene(t, plane.nextNamespace()) }).Example(seed)
	var workloads []manifest.Workload
	for i, draw := range drawings {
		workloads = append(workloads, rapid.Custom(func(t *rapid.T) manifest.Workload { return draw(t, s, fmt.Sprint("w", i)) }).Example(1000*(i+1)+seed))
	}
	dump := writeFile(t, t.TempDir(), "dump.json", plane.stage(s))
	stdout, stderr, _ := shell{TB: t, stdin: manifest.JSON(workloads...)}.try("set-placement", "check", "--nodes", dump, "-o", "json")
	if stderr != "" {
		t.Fatal(stderr)
	}
	return manifest.Read[verdict](t, stdout)[0], func() map[string]landing {
		defer plane.clear(s.Namespace)
		var landings map[string]landing
		for i := range workloads {
			landings = plane.land(s.Namespace, workloads[i:i+1])
		}
		return landings
	}
}

func TestCheckAgreesWithTheSchedulerOnAClusterInUse(t *testing.T) {
	t.Parallel()
	const scenes = 120
	plane, outcomes := startControlPlane(t), map[string]int{}
	for seed := range scenes {
		v, land := tryScene(t, plane, seed, drawDemanding)
		w, bound := v.Workloads[0], len(land()["w0"].bound)
		if w.Fit != bound {
			t.Errorf("scene %d: check says %+v, and the scheduler binds %d", seed, v, bound)
		}
		outcomes[map[int]string{0: "none", w.Replicas: "all"}[bound]]++
	}
	t.Logf("no pod fits in %d scenes, some in %d, all in %d", outcomes["none"], outcomes[""], outcomes["all"])
	if min(outcomes["none"], outcomes[""], outcomes["all"]) < scenes/8 {
		t.Error("the generator is too one-sided to show agreement")
	}
}

// A workload is crowded in the order of the input, so each is created once the pods of the workload before have landed.
func TestWhatIsCrowdedLeavesAPodPending(t *testing.T) {
	t.Parallel()
	plane, crowded := startControlPlane(t), 0
	for seed := 0; crowded < 12; seed++ {
		if seed == 100 {
			t.Fatalf("only %d scenes were crowded", crowded)
		}
		v, land := tryScene(t, plane, seed, drawRival, drawRival)
		if !v.has("crowded") {
			plane.clear(plane.lastNamespace())
			continue
		}
		crowded++
		if landings := land(); landings["w0"].pending+landings["w1"].pending == 0 {
			t.Errorf("scene %d: check says %+v, and the scheduler binds every pod", seed, v)
		}
	}
}
