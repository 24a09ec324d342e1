//go:build e2e

package e2e

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/tests/internal/generate"
)

// A changeScene has a namespace and two nodes of its own. Its pods start on the first, which alone has the label
// disk=ssd. The change is made to that node.
type changeScene struct {
	name      string
	manifests string
	change    string          // as what-if takes it
	kubectl   string          // the same, with NODE for the node's name
	want      map[string]fate // by workload
}

// A fate is what becomes of a workload.
type fate struct {
	Fit               int
	Blocked, Stranded bool
}

func changeScenes() []changeScene {
	const (
		budget = "---\n{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: web}," +
			" spec: {maxUnavailable: 1, selector: {matchLabels: {app: web}}}}\n"
		claims = "replicas: 1, volumeClaimTemplates: [{metadata: {name: data}," +
			" spec: {storageClassName: zonal, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}]"
		class = "---\n{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: zonal}," +
			" volumeBindingMode: WaitForFirstConsumer, provisioner: " + generate.Driver + "}\n"
	)
	web := func(replicas int, podSpec string) string {
		return oneCPUWorkload("Deployment", "web", fmt.Sprint("replicas: ", replicas), podSpec)
	}
	return []changeScene{
		{"within-budget", web(2, "") + budget, "--drain", "cordon NODE", map[string]fate{"web": {Fit: 2}}},
		{"no-replacement", web(3, "") + budget + oneCPUWorkload("DaemonSet", "agent", "", "nodeSelector: {scene: no-replacement}"), "--drain", "cordon NODE",
			map[string]fate{"web": {Fit: 2, Blocked: true}, "agent": {Fit: 2}}},
		{"lost-zone", web(1, "") + class + oneCPUWorkload("StatefulSet", "db", claims, ""), "--lose", "delete node NODE",
			map[string]fate{"web": {Fit: 1}, "db": {Fit: 0}}},
		{"no-execute", web(3, "") + oneCPUWorkload("Deployment", "tolerant", "replicas: 1", "tolerations: [{key: gpu, operator: Exists}]"),
			"--taint gpu:NoExecute", "taint node NODE gpu:NoExecute", map[string]fate{"web": {Fit: 2}, "tolerant": {Fit: 1}}},
		{"no-label", web(1, "nodeSelector: {disk: ssd}") + oneCPUWorkload("Deployment", "free", "replicas: 1", "") +
			oneCPUWorkload("DaemonSet", "agent", "", "nodeSelector: {scene: no-label, disk: ssd}"),
			"--label disk-", "label node NODE disk-", map[string]fate{"web": {Fit: 1, Stranded: true}, "free": {Fit: 1}, "agent": {Fit: 0}}},
	}
}

func oneCPUWorkload(kind, name, spec, podSpec string) string {
	return fmt.Sprintf(`---
{apiVersion: apps/v1, kind: %[1]s, metadata: {name: %[2]s}, spec: {selector: {matchLabels: {app: %[2]s}}, template: {
  metadata: {labels: {app: %[2]s}}, spec: {containers: [{name: main, image: main, resources: {requests: {cpu: 1}}}], %[4]s}}, %[3]s}}
`, kind, name, spec, podSpec)
}

func (s changeScene) node(zone, labels string, cpu int) string {
	return fmt.Sprintf(`---
{apiVersion: v1, kind: Node, metadata: {name: %[1]s-%[2]s, labels: {scene: %[1]s, topology.kubernetes.io/zone: %[2]s, %[3]s}},
  status: {allocatable: {cpu: %[4]d, memory: 8Gi, pods: 110}}}
`, s.name, zone, labels, cpu)
}

func (s changeScene) firstNode() string {
	return s.name + "-east"
}

func TestWhatIfAgreesWithTheChangeItself(t *testing.T) {
	cluster, scenes := startLiveCluster(t), changeScenes()
	cluster.stageScenes(scenes)
	dump := cluster.dump()
	for _, s := range scenes {
		if predicted := s.predict(t, dump); !maps.Equal(predicted, s.want) {
			t.Errorf("%s: what-if says %+v, want %+v", s.name, predicted, s.want)
		}
		cluster.kubectl("", strings.Fields(strings.Replace(s.kubectl, "NODE", s.firstNode(), 1))...)
	}
	for cluster.settle(); cluster.evictFromCordonedNodes(); {
		cluster.settle()
	}
	settled := list[corev1.Pod](cluster.controlPlane, "/api/v1/pods")
	cluster.kubectl("", "delete", "pods", "--all", "--wait=false", "--namespace", "no-label")
	cluster.settle()
	restarted := list[corev1.Pod](cluster.controlPlane, "/api/v1/pods")
	for _, s := range scenes {
		if actual := s.observe(settled, restarted); !maps.Equal(actual, s.want) {
			t.Errorf("%s: the cluster ends with %+v, want %+v", s.name, actual, s.want)
		}
	}
}

func (c liveCluster) stageScenes(scenes []changeScene) {
	c.t.Helper()
	var first, second strings.Builder
	for _, s := range scenes {
		fmt.Fprintf(&first, "---\n{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s,"+
			" annotations: {scheduler.alpha.kubernetes.io/node-selector: scene=%[1]s}}}\n", s.name)
		first.WriteString(s.node("east", "disk: ssd", 4))
		second.WriteString(s.node("west", "", 2))
	}
	c.createAll(first.String())
	for _, s := range scenes {
		c.kubectl(s.manifests, "create", "--validate=false", "--namespace", s.name, "-f", "-")
	}
	c.await("the first pods", func() bool {
		time.Sleep(100 * time.Millisecond)
		return len(list[corev1.Pod](c.controlPlane, "/api/v1/pods")) > 0
	})
	c.settle()
	c.createAll(second.String())
	c.settle()
}

func (s changeScene) predict(t *testing.T, dump string) map[string]fate {
	t.Helper()
	a := ask(t, dump, append([]string{"what-if", s.firstNode()}, strings.Fields(s.change)...)...)
	fates := map[string]fate{}
	for _, w := range a.Workloads {
		if w.Namespace == s.name {
			fates[w.Name] = fate{Fit: w.Fit, Blocked: a.reports(w.sceneWorkload, "drain-blocked"), Stranded: a.reports(w.sceneWorkload, "stranded")}
		}
	}
	return fates
}

// evictFromCordonedNodes is one round of kubectl drain. It reports whether any pod went.
func (c liveCluster) evictFromCordonedNodes() (evicted bool) {
	c.t.Helper()
	for _, node := range list[corev1.Node](c.controlPlane, "/api/v1/nodes?fieldSelector=spec.unschedulable=true") {
		for _, pod := range list[corev1.Pod](c.controlPlane, "/api/v1/pods?fieldSelector=spec.nodeName="+node.Name) {
			evicted = !isDaemonPod(pod) && c.evict(pod) == nil || evicted
		}
	}
	return evicted
}

func isDaemonPod(pod corev1.Pod) bool {
	return pod.OwnerReferences[0].Kind == "DaemonSet"
}

// observe takes the pods once the change has settled, and again after some were deleted.
func (s changeScene) observe(settled, restarted []corev1.Pod) map[string]fate {
	fates := map[string]fate{}
	for name := range s.want {
		runs := func(pod corev1.Pod) bool {
			return pod.Namespace == s.name && pod.Labels["app"] == name && pod.Status.Phase == corev1.PodRunning
		}
		var f fate
		for _, pod := range settled {
			if runs(pod) {
				f.Fit++
				f.Blocked = f.Blocked || s.change == "--drain" && pod.Spec.NodeName == s.firstNode() && !isDaemonPod(pod)
			}
		}
		back := 0
		for _, pod := range restarted {
			if runs(pod) {
				back++
			}
		}
		f.Stranded = back < f.Fit
		fates[name] = f
	}
	return fates
}
