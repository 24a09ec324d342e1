// Package inventorytest lets a test write a cluster as one line of flow-style YAML for each object.
//
// An argument named metadata is a name, which other fields of the metadata may follow: "a, labels: {disk: ssd}".
// Objects are in the namespace default.
package inventorytest

import (
	"cmp"
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/inventory"
)

var apiVersions = map[string]string{
	"Deployment":              "apps/v1",
	"DaemonSet":               "apps/v1",
	"ReplicaSet":              "apps/v1",
	"StatefulSet":             "apps/v1",
	"CronJob":                 "batch/v1",
	"Job":                     "batch/v1",
	"HorizontalPodAutoscaler": "autoscaling/v2",
	"NodePool":                "karpenter.sh/v1",
	"PodDisruptionBudget":     "policy/v1",
	"PriorityClass":           "scheduling.k8s.io/v1",
	"RuntimeClass":            "node.k8s.io/v1",
	"StorageClass":            "storage.k8s.io/v1",
	"CSIDriver":               "storage.k8s.io/v1",
	"CSINode":                 "storage.k8s.io/v1",
	"CSIStorageCapacity":      "storage.k8s.io/v1",
	"VolumeAttachment":        "storage.k8s.io/v1",
}

// Object writes an object of any kind.
func Object(kind, metadata, fields string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, %s}", cmp.Or(apiVersions[kind], "v1"), kind, metadata, fields)
}

// None writes the empty list that says that there are none of a kind.
func None(kind string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %sList, items: []}", cmp.Or(apiVersions[kind], "v1"), kind)
}

// Node writes a node with 4 cpus, 8Gi of memory and 110 pod slots.
func Node(metadata, spec string) string {
	return Object("Node", metadata, "status: {allocatable: {cpu: 4, memory: 8Gi, pods: 110}}, spec: {"+spec+"}")
}

// Pod writes a pod.
func Pod(metadata, spec string) string {
	return Object("Pod", metadata, "spec: {"+spec+"}")
}

// PodOf writes a pod that a controller has made from the template that Controller writes.
func PodOf(kind, owner, name, spec string) string {
	labels := "app: " + owner
	if kind == "Deployment" {
		kind = "ReplicaSet"
		owner += "-abc"
		labels += ", pod-template-hash: abc"
	}
	return Pod(fmt.Sprintf("%s, labels: {%s}, ownerReferences: [{kind: %s, name: %s, controller: true}]", name, labels, kind, owner), spec)
}

// Controller writes a workload whose pods have its name as the label app.
func Controller(kind, name, spec, podSpec string) string {
	return Object(kind, name, fmt.Sprintf("spec: {template: {metadata: {labels: {app: %s}}, spec: {%s}}, %s}", name, podSpec, spec))
}

// Budget writes a PodDisruptionBudget for the pods with a label app.
func Budget(name, app, fields string) string {
	return Object("PodDisruptionBudget", name, fmt.Sprintf("spec: {selector: {matchLabels: {app: %s}}, %s}", app, fields))
}

// CPU writes the containers of a pod that requests so many.
func CPU(count int) string {
	return fmt.Sprintf("containers: [{name: main, resources: {requests: {cpu: %d}}}]", count)
}

// Uses writes the volumes of a pod that has one claim.
func Uses(claim string) string {
	return "volumes: [{name: v, persistentVolumeClaim: {claimName: " + claim + "}}]"
}

// PodAffinity writes a required podAffinity or podAntiAffinity for the pods with a label app.
func PodAffinity(field, app, topologyKey string) string {
	term := fmt.Sprintf("{labelSelector: {matchLabels: {app: %s}}, topologyKey: %s}", app, topologyKey)
	return fmt.Sprintf("affinity: {%s: {requiredDuringSchedulingIgnoredDuringExecution: [%s]}}", field, term)
}

// A Failer is a *testing.T or a *rapid.T.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Items reads the objects of one dump.
func Items(t Failer, objects ...string) []inventory.Item {
	t.Helper()
	var items []inventory.Item
	for _, object := range objects {
		item, err := inventory.Read(yaml.MustParse(object).YNode())
		if err != nil {
			t.Fatalf("%s: %v", object, err)
		}
		items = append(items, item)
	}
	return items
}

// Cluster reads the objects.
func Cluster(t Failer, objects ...string) *cluster.Cluster {
	t.Helper()
	c, err := inventory.Assemble(Items(t, objects...))
	if err != nil {
		t.Fatalf("%v", err)
	}
	return c
}

// Workloads reads controllers.
func Workloads(t Failer, controllers ...string) []*cluster.Workload {
	t.Helper()
	return cluster.ObjectsOf[*cluster.Workload](Cluster(t, controllers...).Objects)
}
