package simulation_test

import (
	"fmt"
	"slices"
	"testing"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

const (
	host = "kubernetes.io/hostname"
	zone = "topology.kubernetes.io/zone"

	scratch = "containers: [{resources: {requests: {ephemeral-storage: 1Gi}}}]"
)

var nodeA, nodeB = Node("a", ""), Node("b", "")

func with(objects ...string) []string {
	return objects
}

func deployment(name string, replicas int, podSpec string) string {
	return Controller("Deployment", name, fmt.Sprintf("replicas: %d, strategy: {type: Recreate}", replicas), podSpec)
}

// apply returns the step that applies the manifests.
func apply(t Failer, manifests ...string) simulation.Step {
	t.Helper()
	bundle := Cluster(t, manifests...)
	objects := slices.DeleteFunc(slices.Clone(bundle.Objects), func(o cluster.Object) bool {
		_, isWorkload := o.(*cluster.Workload)
		return isWorkload
	})
	for _, node := range bundle.Nodes {
		objects = append(objects, &node)
	}
	return &simulation.Apply{Workloads: cluster.ObjectsOf[*cluster.Workload](bundle.Objects), Objects: objects}
}

func try(c *cluster.Cluster, steps ...simulation.Step) *simulation.Outcome {
	start := simulation.Start(c)
	return simulation.Compare(start, simulation.Play(start, steps...), simulation.Full)
}

func describe(r simulation.Result) string {
	text := fmt.Sprintf("%d/%d", r.Fit, r.Replicas)
	addIf := func(holds bool, word string) {
		if holds {
			text += " " + word
		}
	}
	addIf(r.IsRefused(), "refused")
	addIf(r.Blocked, "blocked")
	addIf(r.NextUpdate != nil, "next update blocked")
	addIf(r.Crowded != nil, "crowded")
	addIf(r.Tight != nil, "tight")
	addIf(len(r.Victims) > 0, "preempts")
	return text
}

func TestApply(t *testing.T) {
	small, large := deployment("small", 2, CPU(2)), deployment("large", 1, CPU(4))
	rolling := func(cpu int) string { return Controller("Deployment", "web", "replicas: 1", CPU(cpu)) }
	old := PodOf("Deployment", "web", "web-1", "nodeName: a, "+CPU(3))
	counting := func(resource string, used int) string {
		return Object("ResourceQuota", "team", fmt.Sprintf("spec: {hard: {count/%[1]s.apps: 1}}, status: {used: {count/%[1]s.apps: %[2]d}}", resource, used))
	}
	for _, test := range []struct {
		name                  string
		objects, bundle, want []string
	}{
		{"fit counts a workload alone", with(nodeA), with(deployment("web", 3, CPU(2))), with("2/3")},
		{"spread pods leave no room for a large one", with(nodeA, nodeB), with(small, large), with("2/2", "1/1 crowded")},
		{"which fits only if it comes first", with(nodeA, nodeB), with(large, small), with("1/1 tight", "2/2")},
		{"a suspended Job competes with nothing", with(nodeA), with(large, Controller("Job", "later", "suspend: true", CPU(4))), with("1/1", "1/1")},
		{"a pod waits for the one that it must sit beside", with(nodeA, None("Pod")),
			with(deployment("web", 1, PodAffinity("podAffinity", "db", host)), deployment("db", 1, "")), with("1/1", "1/1")},
		{"an update that old pods keep from starting is blocked", with(nodeA, old), with(rolling(2)), with("0/1 blocked")},
		{"one that would not fit anyway is not", with(nodeA, old), with(rolling(5)), with("0/1")},
		{"an unchanged workload blocks only its next update", with(nodeA, old), with(rolling(3)), with("1/1 next update blocked")},
		{"a pod that can preempt is not Pending", with(nodeA, old), with(deployment("dns", 1, "priorityClassName: system-cluster-critical, "+CPU(2))),
			with("1/1 preempts")},
		{"nor is one whose class was not given", with(nodeA, old), with(deployment("dns", 1, "priorityClassName: high, "+CPU(2))), with("1/1")},
		{"unless no priority would make room", with(nodeA, old), with(deployment("dns", 1, "priorityClassName: high, "+CPU(5))), with("0/1")},
		{"a node has no ephemeral storage that it does not list", with(nodeA), with(deployment("web", 1, scratch)), with("0/1")},
		{"a quota on the number of Deployments", with(nodeA, counting("deployments", 0)), with(small, large), with("2/2", "0/1 refused")},
		{"holds only once it has a status", with(nodeA, Object("ResourceQuota", "team", "spec: {hard: {count/deployments.apps: 0}}")), with(large),
			with("1/1")},
		{"counts no Deployment twice", with(nodeA, counting("deployments", 1), rolling(3), old), with(rolling(3)), with("1/1 next update blocked")},
		{"nor one that may exist, and was not given", with(nodeA, counting("deployments", 1)), with(large), with("1/1")},
		{"an update needs a new ReplicaSet", with(nodeA, counting("replicasets", 1), rolling(3), old), with(rolling(1)), with("0/1 refused")},
		{"replicas below zero are refused", with(nodeA), with(deployment("web", -1, "")), with("0/1 refused")},
		{"invalid placement is refused", with(nodeA), with(deployment("web", 1, "tolerations: [{value: a}]")), with("0/1 refused")},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, result := range try(Cluster(t, test.objects...), apply(t, test.bundle...)).Results {
				got = append(got, describe(result))
			}
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestNewClaimsAreHeldToQuotasAndLimitRanges(t *testing.T) {
	const spec = "spec: {storageClassName: fast, resources: {requests: {storage: 5Gi}}}"
	quota := func(hard string) string { return Object("ResourceQuota", "team", "spec: {hard: {"+hard+"}}") }
	database := Controller("StatefulSet", "db", "replicas: 3, volumeClaimTemplates: [{metadata: {name: data}, "+spec+"}]", "")
	ephemeral := "volumes: [{name: v, ephemeral: {volumeClaimTemplate: {" + spec + "}}}]"
	claim := func(name string) string { return Object("PersistentVolumeClaim", name, spec) }
	for _, test := range []struct {
		name            string
		objects, bundle []string
		want            string
	}{
		{"storage", with(quota("requests.storage: 12Gi")), with(database), "2/3 refused"},
		{"claims, with another's", with(quota("persistentvolumeclaims: 2"), claim("other")), with(database), "1/3 refused"},
		{"one that exists is counted once", with(quota("requests.storage: 15Gi"), claim("data-db-0")), with(database), "3/3"},
		{"its class", with(quota("fast.storageclass.storage.k8s.io/requests.storage: 5Gi")), with(database), "1/3 refused"},
		{"another class", with(quota("slow.storageclass.storage.k8s.io/persistentvolumeclaims: 0")), with(database), "3/3"},
		{"a size", with(Object("LimitRange", "small", "spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 3Gi}}]}")), with(database), "0/3 refused"},
		{"the size of one that is yet to be bound",
			with(claim("data"), Object("LimitRange", "small", "spec: {limits: [{type: PersistentVolumeClaim, max: {storage: 3Gi}}]}")),
			with(deployment("web", 1, Uses("data"))), "0/1 refused"},
		{"one of the bundle", with(quota("requests.storage: 4Gi")), with(claim("data"), deployment("web", 1, Uses("data"))), "0/1 refused"},
		{"one that is applied again", with(quota("requests.storage: 4Gi"), claim("data")), with(claim("data"), deployment("web", 1, Uses("data"))), "1/1"},
		{"ephemeral volumes", with(quota("persistentvolumeclaims: 2")), with(deployment("web", 3, ephemeral)), "2/3 refused"},
		{"which go with their pods", with(quota("persistentvolumeclaims: 1"), claim("web-1-v"), PodOf("Deployment", "web", "web-1", "nodeName: a, "+ephemeral)),
			with(deployment("web", 1, CPU(1)+", "+ephemeral)), "1/1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			objects := slices.Concat(test.objects, with(nodeA, Object("StorageClass", "fast", "provisioner: disk")))
			if got := describe(try(Cluster(t, objects...), apply(t, test.bundle...)).Results[0]); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestWhatIsNotKnownIsUncheckedAndNoFailure(t *testing.T) {
	pool := Object("NodePool", "main", "")
	claim := Object("PersistentVolumeClaim", "data", "spec: {storageClassName: fast}")
	for _, test := range []struct {
		name    string
		objects []string
		spec    string
		kind    simulation.UncheckedKind
		of      string
	}{
		{"room", with(Object("Node", "a", "")), CPU(99), simulation.UncheckedRoom, ""},
		{"room of one resource", with(Object("Node", "a", "status: {allocatable: {cpu: 4}}")), scratch, simulation.UncheckedRoom, ""},
		{"claims", with(nodeA), Uses("data"), simulation.UncheckedClaims, "PersistentVolumeClaim"},
		{"a claim's class", with(nodeA, claim), Uses("data"), simulation.UncheckedClaims, "StorageClass"},
		{"attach limits", with(nodeA, claim, Object("StorageClass", "fast", "provisioner: disk")), Uses("data"), simulation.UncheckedAttachLimits, ""},
		{"a RuntimeClass", with(nodeA), "runtimeClassName: kata", simulation.UncheckedRuntimeClass, "kata"},
		{"a PriorityClass", with(nodeA), "priorityClassName: high", simulation.UncheckedPriorityClass, "high"},
		{"a pod to sit beside", with(nodeA), PodAffinity("podAffinity", "db", host), simulation.UncheckedLeader, ""},
		{"another scheduler", with(nodeA), "schedulerName: batch", simulation.UncheckedField, "schedulerName: batch"},
		{"device claims", with(nodeA), "resourceClaims: [{name: gpu, resourceClaimName: gpu}]", simulation.UncheckedField, "resourceClaims"},
		{"a pool's GPUs", with(pool), "containers: [{resources: {limits: {example.com/gpu: 1}}}]", simulation.UncheckedNodeResource, "example.com/gpu"},
		{"a pool's zones", with(pool), "nodeSelector: {" + zone + ": east}", simulation.UncheckedNodeZones, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			bundle := apply(t, deployment("web", 1, test.spec))
			result := try(Cluster(t, test.objects...), bundle).Results[0]
			if result.IsShort() || !slices.Contains(result.Unchecked, simulation.Unchecked{Kind: test.kind, Name: test.of}) {
				t.Errorf("got %s, with %v unchecked", describe(result), result.Unchecked)
			}
		})
	}
}

func TestWhatASampleLacksByAccident(t *testing.T) {
	for _, test := range []struct {
		name, key string
		isSample  bool
		fit       int
	}{
		{"a sample's zones are overlooked", zone, true, 1},
		{"its other labels are not", "disk", true, 0},
		{"nor are a real cluster's zones", zone, false, 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := Cluster(t, nodeA)
			c.IsSample = test.isSample
			bundle := apply(t, deployment("web", 1, "nodeSelector: {"+test.key+": x}"))
			if got := try(c, bundle).Results[0].Fit; got != test.fit {
				t.Errorf("%d fit, want %d", got, test.fit)
			}
		})
	}
}
