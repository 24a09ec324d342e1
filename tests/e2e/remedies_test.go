//go:build e2e

package e2e

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"placement.fn/set-placement/tests/internal/manifest"
)

// A remedyScene is an entry of testdata/remedies.yaml, which describes the fields.
type remedyScene struct {
	Name, Says string
	Nodes      []remedyNode
	Namespace  metav1.ObjectMeta
	Objects    []json.RawMessage
	Replicas   int
	Daemon     bool
	Pod        corev1.PodSpec
	Ways       []remedyWay
}

type remedyNode struct {
	Name   string
	Labels map[string]string
	Room   corev1.ResourceList
	corev1.NodeSpec
}

// A remedyWay is one of the alternatives that a piece of advice offers.
type remedyWay struct {
	Kubectl [][]string
	Nodes   []remedyNode
	Objects []json.RawMessage
	Pod     *corev1.PodSpec
}

// A remedyRow is a scene with one of its ways, in a namespace and on nodes of its own.
type remedyRow struct {
	remedyScene
	way remedyWay
	id  string
}

func readRemedyRows(t *testing.T) []remedyRow {
	t.Helper()
	var rows []remedyRow
	for _, text := range manifest.Read[json.RawMessage](t, readFile(t, filepath.Join(root, "tests", "testdata", "remedies.yaml"))) {
		for way, ways := 0, 1; way < ways; way++ {
			row := remedyRow{id: fmt.Sprint("row", len(rows))}
			must(t, json.Unmarshal([]byte(strings.ReplaceAll(string(text), "ROW", row.id)), &row.remedyScene))
			row.way, ways = row.Ways[way], len(row.Ways)
			row.Name = fmt.Sprintf("%s, way %d (%s)", row.Name, way+1, row.id)
			rows = append(rows, row)
		}
	}
	return rows
}

// manifestsOf returns the JSON of some nodes and other objects, which all go to the row.
func (r remedyRow) manifestsOf(nodes []remedyNode, objects []json.RawMessage) string {
	var all []string
	for _, n := range nodes {
		node := corev1.Node{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}, Spec: n.NodeSpec}
		node.Name = r.id + "-" + n.Name
		node.Labels = map[string]string{"row": r.id, corev1.LabelHostname: node.Name}
		node.Status.Allocatable = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2"), corev1.ResourcePods: resource.MustParse("9")}
		maps.Copy(node.Labels, n.Labels)
		maps.Copy(node.Status.Allocatable, n.Room)
		all = append(all, manifest.JSON(node))
	}
	for _, object := range objects {
		all = append(all, string(object))
	}
	return strings.Join(all, "\n") + "\n"
}

func (r remedyRow) namespace() string {
	namespace := corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}, ObjectMeta: *r.Namespace.DeepCopy()}
	namespace.Name = r.id
	metav1.SetMetaDataAnnotation(&namespace.ObjectMeta, "scheduler.alpha.kubernetes.io/node-selector", "row="+r.id)
	return manifest.JSON(namespace) + "\n"
}

// workload returns a ReplicaSet or a DaemonSet with a pod spec.
func (r remedyRow) workload(spec corev1.PodSpec) string {
	spec = *spec.DeepCopy()
	if len(spec.Containers) == 0 {
		spec.Containers = []corev1.Container{{}}
	}
	spec.Containers[0].Name, spec.Containers[0].Image = "main", "none"
	labels := map[string]string{"app": "subject"}
	meta := metav1.ObjectMeta{Namespace: r.id, Name: "subject", Labels: labels}
	selector := &metav1.LabelSelector{MatchLabels: labels}
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec}
	if r.Daemon {
		template.Spec.NodeSelector = map[string]string{"row": r.id} // the controller does not see the namespace's selector
		maps.Copy(template.Spec.NodeSelector, spec.NodeSelector)
		return manifest.JSON(appsv1.DaemonSet{
			TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "DaemonSet"}, ObjectMeta: meta,
			Spec: appsv1.DaemonSetSpec{Selector: selector, Template: template},
		}) + "\n"
	}
	return manifest.JSON(appsv1.ReplicaSet{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "ReplicaSet"}, ObjectMeta: meta,
		Spec: appsv1.ReplicaSetSpec{Replicas: new(int32(max(r.Replicas, 1))), Selector: selector, Template: template},
	}) + "\n"
}

// runs reports whether the row's workload has all its pods, and each has a node.
func (r remedyRow) runs(c liveCluster) bool {
	pods := list[corev1.Pod](c.controlPlane, "/api/v1/namespaces/"+r.id+"/pods?labelSelector=app=subject")
	return len(pods) >= max(r.Replicas, 1) && !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.Spec.NodeName == "" })
}

// Each workload is first applied as it is, to see that its pods do not run, and then again after the advice was followed.
func TestAdviceThatIsFollowedLetsThePodsRun(t *testing.T) {
	c, rows := startLiveCluster(t), readRemedyRows(t)
	forEach := func(text func(remedyRow) string) (all string) {
		for _, row := range rows {
			all += text(row)
		}
		return all
	}
	c.createAll(forEach(func(r remedyRow) string { return r.namespace() + r.manifestsOf(r.Nodes, r.Objects) }))
	c.settle()

	// Each row is checked against its own nodes alone.
	others := withoutNodes(t, readFile(t, c.dump()))
	for _, row := range rows {
		nodes := c.call(http.MethodGet, "/api/v1/nodes?labelSelector=row="+row.id, "")
		dump := writeFile(t, t.TempDir(), "dump.json", string(nodes)+others)
		said, stderr, _ := shell{TB: t, stdin: row.workload(row.Pod)}.try("set-placement", "check", "--nodes", dump)
		if !strings.Contains(said, row.Says) {
			t.Errorf("%s: want the advice %q, got\n%s%s", row.Name, row.Says, said, stderr)
		}
	}

	c.createAll(forEach(func(r remedyRow) string { return r.workload(r.Pod) }))
	c.settle()
	for _, row := range rows {
		if row.runs(c) {
			t.Errorf("%s: the pods run without the remedy", row.Name)
		}
	}
	c.kubectl("", "delete", "replicasets,daemonsets", "--all-namespaces", "--selector=app=subject", "--wait=false")
	c.settle()
	for _, row := range rows {
		c.call(http.MethodDelete, "/api/v1/namespaces/"+row.id+"/pods?labelSelector=app=subject&gracePeriodSeconds=0", "")
		for _, command := range row.way.Kubectl {
			c.kubectl("", append(command, "--namespace="+row.id)...)
		}
	}
	c.createAll(forEach(func(r remedyRow) string { return r.manifestsOf(r.way.Nodes, r.way.Objects) }))
	c.settle()

	c.createAll(forEach(func(r remedyRow) string { return r.workload(*cmp.Or(r.way.Pod, &r.Pod)) }))
	c.settle()
	for _, row := range rows {
		if !row.runs(c) {
			t.Errorf("%s: the pods do not run after the advice %q", row.Name, row.Says)
		}
	}
}

// withoutNodes returns a series of typed lists in JSON without the list of nodes.
func withoutNodes(t *testing.T, dump string) (rest string) {
	t.Helper()
	for decoder := json.NewDecoder(strings.NewReader(dump)); decoder.More(); {
		var text json.RawMessage
		var head metav1.TypeMeta
		must(t, decoder.Decode(&text))
		must(t, json.Unmarshal(text, &head))
		if head.Kind != "NodeList" {
			rest += string(text) + "\n"
		}
	}
	return rest
}
