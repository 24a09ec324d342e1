package scheduler_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/scheduler"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

const (
	host = "kubernetes.io/hostname"
	zone = "topology.kubernetes.io/zone"
)

var (
	nodeA = Node("a, labels: {"+zone+": east, cores: '4'}", "")
	nodeB = Node("b, labels: {"+zone+": west, cores: '16'}", "")
)

// A rule is a pod with the label app=web, and what becomes of it: its node and its victims, or the types of the reasons.
type rule struct {
	name    string
	objects []string
	spec    string
	want    string
}

func with(objects ...string) []string {
	return objects
}

func run(t *testing.T, rules []rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			s := scheduler.New(cluster.NewSnapshot(Cluster(t, r.objects...)))
			pod := Cluster(t, Pod("new, labels: {app: web}", r.spec)).Pods[0]
			pod.NodeName = pod.Node
			if got := schedule(s, scheduler.PodInfo{Pod: pod, Match: s.Match(pod.PodSpec)}); got != r.want {
				t.Errorf("got %q, want %q", got, r.want)
			}
		})
	}
}

func schedule(s *scheduler.Scheduler, pod scheduler.PodInfo) string {
	var words []string
	if binding, bound := s.Schedule(pod); bound {
		words = append(words, binding.Pod.Node)
		for _, victim := range binding.Victims {
			words = append(words, "evicts", victim.Name)
		}
	} else {
		for _, rejection := range s.Explain(pod) {
			words = append(words, reflect.TypeOf(rejection.Reason).Name())
		}
	}
	return strings.Join(words, " ")
}

func tainted(name, effect string) string {
	return Node(name, "taints: [{key: gpu, value: big, effect: "+effect+"}]")
}

func TestNamesLabelsAndTaints(t *testing.T) {
	terms := func(list string) string {
		return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + list + "]}}}"
	}
	const large = "{matchExpressions: [{key: cores, operator: Gt, values: ['8']}]}"
	run(t, []rule{
		{"a nodeName picks the node", with(nodeA, nodeB), "nodeName: b", "b"},
		{"which must exist", with(nodeA), "nodeName: b", "OtherNodeName"},
		{"a selector picks by label", with(nodeA, nodeB), "nodeSelector: {" + zone + ": west}", "b"},
		{"one term is enough", with(nodeA, nodeB), terms("{matchExpressions: [{key: gpu, operator: Exists}]}, " + large), "b"},
		{"the selector must hold as well", with(nodeB), "nodeSelector: {" + zone + ": east}, " + terms(large), "MissingLabels"},
		{"an empty term matches nothing", with(nodeA), terms("{}"), "MissingLabels"},
		{"a taint repels", with(tainted("a", "NoSchedule")), "tolerations: [{key: gpu, value: small}]", "UntoleratedTaints"},
		{"unless it is tolerated", with(tainted("a", "NoSchedule")), "tolerations: [{key: gpu, operator: Exists}]", "a"},
		{"or is only a preference", with(tainted("a", "PreferNoSchedule")), "", "a"},
		{"a nodeName passes NoSchedule", with(tainted("a", "NoSchedule")), "nodeName: a", "a"},
		{"but not NoExecute", with(tainted("a", "NoExecute")), "nodeName: a", "UntoleratedTaints"},
		{"a cordon repels", with(Node("a", "unschedulable: true")), "", "Cordoned"},
	})
}

func TestOnlyTheFirstSetsOfTaintsAreToldApart(t *testing.T) {
	var nodes []string
	for i := range 20 {
		nodes = append(nodes, Node(fmt.Sprint("node", i), fmt.Sprintf("taints: [{key: team%d, effect: NoSchedule}]", i)))
	}
	const first = 16
	run(t, []rule{
		{"the other nodes share a reason", nodes, "", strings.Repeat("UntoleratedTaints ", first) + "FurtherTaints"},
		{"and are still tried", nodes, "tolerations: [{key: team19, operator: Exists}]", "node19"},
	})
}

func TestRoomAndPorts(t *testing.T) {
	busy := Pod("busy", "nodeName: a, "+CPU(3))
	port := func(fields string) string {
		return "containers: [{name: main, ports: [{containerPort: 80, " + fields + "}]}]"
	}
	holder := Pod("holder", "nodeName: a, "+port("hostPort: 80, hostIP: 192.0.2.1"))
	run(t, []rule{
		{"a pod may fill a node", with(nodeA, busy), CPU(1), "a"},
		{"but no more", with(nodeA, busy), CPU(2), "InsufficientResource"},
		{"a pod needs a slot", with(Object("Node", "a", "status: {allocatable: {pods: 1}}"), busy), "", "InsufficientResource"},
		{"a node has no extended resource that it does not name", with(nodeA), "containers: [{resources: {limits: {example.com/gpu: 1}}}]",
			"InsufficientResource"},
		{"room that was not given is enough", with(Object("Node", "a", "")), CPU(99), "a"},
		{"no address conflicts with every address", with(nodeA, holder), port("hostPort: 80"), "PortInUse"},
		{"two addresses do not conflict", with(nodeA, holder), port("hostPort: 80, hostIP: 192.0.2.2"), "a"},
		{"nor do two protocols", with(nodeA, holder), port("hostPort: 80, protocol: UDP"), "a"},
		{"on the host's network every port is the host's", with(nodeA, holder), "hostNetwork: true, " + port(""), "PortInUse"},
	})
}

func TestNeighbours(t *testing.T) {
	db := Pod("db, labels: {app: db}", "nodeName: b")
	web := Pod("web, labels: {app: web}", "nodeName: a")
	spread := func(fields string) string {
		return "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}, " + fields + "}]"
	}
	run(t, []rule{
		{"affinity joins a pod", with(nodeA, nodeB, db), PodAffinity("podAffinity", "db", zone), "b"},
		{"of its own namespace", with(nodeB, Pod("db, namespace: other, labels: {app: db}", "nodeName: b")), PodAffinity("podAffinity", "db", zone),
			"NoPodToJoin"},
		{"the first pod may satisfy its own affinity", with(nodeA), PodAffinity("podAffinity", "web", zone), "a"},
		{"anti-affinity avoids a pod", with(nodeB, db), PodAffinity("podAntiAffinity", "db", host), "AntiAffinity"},
		{"only on nodes with its key", with(nodeB, db), PodAffinity("podAntiAffinity", "db", "rack"), "b"},
		{"a running pod's anti-affinity repels too", with(nodeA, Pod("shy", "nodeName: a, "+PodAffinity("podAntiAffinity", "web", host))), "", "AntiAffinity"},
		{"spread takes the emptier domain", with(nodeA, nodeB, web), spread("topologyKey: " + zone), "b"},
		{"it needs its key", with(nodeA), spread("topologyKey: rack"), "MissingTopologyKey"},
		{"a tainted node is an empty domain", with(nodeA, tainted("b", "NoSchedule"), web), spread("topologyKey: " + host), "UntoleratedTaints MaxSkew"},
		{"unless taints are honoured", with(nodeA, tainted("b", "NoSchedule"), web), spread("nodeTaintsPolicy: Honor, topologyKey: " + host), "a"},
		{"a domain that minDomains misses is empty", with(nodeA, web), spread("minDomains: 2, topologyKey: " + zone), "MaxSkew"},
	})
}

func TestVolumes(t *testing.T) {
	const inWest = "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: " + zone + ", operator: In, values: [west]}]}]}}"
	claim := func(metadata, spec string) string {
		return Object("PersistentVolumeClaim", metadata, "spec: {storageClassName: fast, resources: {requests: {storage: 5Gi}}, "+spec+"}")
	}
	bound := func(mode string) string {
		return claim("data, annotations: {pv.kubernetes.io/bind-completed: 'yes'}", "volumeName: pv, accessModes: ["+mode+"]")
	}
	volume := func(metadata, spec string) string {
		return Object("PersistentVolume", metadata, "spec: {storageClassName: fast, accessModes: [ReadWriteOnce], csi: {driver: disk}, "+spec+"}")
	}
	class := func(fields string) string {
		return Object("StorageClass", "fast", "volumeBindingMode: WaitForFirstConsumer, "+fields)
	}
	limit := func(count string) string {
		return Object("CSINode", "a", "spec: {drivers: [{name: disk, allocatable: {count: "+count+"}}]}")
	}
	disk := func(readOnly string) string {
		return "volumes: [{name: v, iscsi: {iqn: one, readOnly: " + readOnly + "}}]"
	}
	var (
		data        = Uses("data")
		unbound     = claim("data", "")
		once        = bound("ReadWriteOnce")
		user        = Pod("user", "nodeName: a, "+data)
		local       = class("provisioner: kubernetes.io/no-provisioner")
		provisioned = class("provisioner: disk")
		publishes   = Object("CSIDriver", "disk", "spec: {storageCapacity: true}")
		little      = Object("CSIStorageCapacity", "c", "storageClassName: fast, nodeTopology: {}, capacity: 9Gi, maximumVolumeSize: 1Gi")
		attached    = Object("VolumeAttachment", "x", "spec: {nodeName: a, attacher: disk, source: {persistentVolumeName: other}}")
	)
	run(t, []rule{
		{"a claim must exist", with(nodeA, None("PersistentVolumeClaim")), data, "UnusableClaim"},
		{"if claims were given", with(nodeA), data, "a"},
		{"and must not be deleted", with(nodeA, provisioned, claim("data, deletionTimestamp: '2030-01-01T00:00:00Z'", "")), data, "UnusableClaim"},
		{"its class must exist", with(nodeA, unbound, None("StorageClass")), data, "UnusableClaim"},
		{"a bound volume keeps the pod in its reach", with(nodeA, once, volume("pv", inWest)), data, "VolumeOutOfReach"},
		{"so do its zone labels", with(nodeA, nodeB, once, volume("pv, labels: {"+zone+": west__north}", "")), data, "b"},
		{"which a node with no zone passes", with(Node("a", ""), once, volume("pv, labels: {"+zone+": west}", "")), data, "a"},
		{"a waiting claim takes the pod to a free volume", with(nodeA, nodeB, unbound, local, volume("pv", "capacity: {storage: 5Gi}, "+inWest)), data, "b"},
		{"that is large enough", with(nodeB, unbound, local, volume("pv", "capacity: {storage: 4Gi}")), data, "NoFreeVolume"},
		{"a class provisions in its topologies",
			with(nodeA, unbound, class("provisioner: disk, allowedTopologies: [{matchLabelExpressions: [{key: "+zone+", values: [west]}]}]")),
			data, "TopologyNotAllowed"},
		{"and within its capacity", with(nodeA, unbound, provisioned, publishes, little), data, "NoStorageCapacity"},
		{"if its driver publishes that", with(nodeA, unbound, provisioned, little), data, "a"},
		{"ReadWriteOncePod is for one pod", with(nodeA, bound("ReadWriteOncePod"), volume("pv", ""), user), data, "ClaimInUse"},
		{"ReadWriteOnce is for one node", with(nodeA, nodeB, once, volume("pv", ""), user), data, "MultiAttach"},
		{"an inline disk has one writer on a node", with(nodeA, Pod("user", "nodeName: a, "+disk("false"))), disk("true"), "DiskInUse"},
		{"or many readers", with(nodeA, Pod("user", "nodeName: a, "+disk("true"))), disk("true"), "a"},
		{"attachments count toward the limit", with(nodeA, unbound, provisioned, limit("1"), attached), data, "AttachLimit"},
		{"a volume that the node has is free", with(nodeA, once, volume("pv", ""), limit("1"), user), data, "a"},
	})
}

func TestScores(t *testing.T) {
	const preferred = "preferredDuringSchedulingIgnoredDuringExecution"
	const webPods = "labelSelector: {matchLabels: {app: web}}, topologyKey: " + host
	busy := Pod("busy", "nodeName: a, "+CPU(2))
	web := Pod("web, labels: {app: web}", "nodeName: b")
	run(t, []rule{
		{"the emptier node wins", with(nodeA, nodeB, busy), CPU(1), "b"},
		{"PreferNoSchedule outweighs room", with(nodeA, tainted("b", "PreferNoSchedule"), busy), CPU(1), "a"},
		{"so does a preferred label", with(nodeA, nodeB, busy),
			"affinity: {nodeAffinity: {" + preferred + ": [{weight: 1, preference: {matchExpressions: [{key: cores, operator: In, values: ['4']}]}}]}}", "a"},
		{"and preferred anti-affinity", with(nodeA, nodeB, busy, web),
			"affinity: {podAntiAffinity: {" + preferred + ": [{weight: 1, podAffinityTerm: {" + webPods + "}}]}}", "a"},
		{"and soft spread", with(nodeA, nodeB, busy, web), "topologySpreadConstraints: [{maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, " + webPods + "}]",
			"a"},
	})
}

func TestPreemption(t *testing.T) {
	running := func(name, node, priority string, cpu int) string {
		return Pod(name, "nodeName: "+node+", priority: "+priority+", "+CPU(cpu))
	}
	urgent := "priority: 10, " + CPU(2)
	const guarded = "db, labels: {app: db}"
	budget := Budget("db", "db", "minAvailable: 1")
	nominated := Object("Pod", "next", "status: {nominatedNodeName: a}, spec: {priority: 10, "+CPU(4)+"}")
	run(t, []rule{
		{"a lower priority makes way", with(nodeA, running("low", "a", "9", 4)), urgent, "a evicts low"},
		{"an equal one does not", with(nodeA, running("peer", "a", "10", 4)), urgent, "InsufficientResource"},
		{"a pod may decline to preempt", with(nodeA, running("low", "a", "0", 4)), "preemptionPolicy: Never, " + urgent, "InsufficientResource"},
		{"a free node comes first", with(nodeA, nodeB, running("low", "a", "0", 4)), urgent, "b"},
		{"the higher of two is spared", with(nodeA, running("low", "a", "1", 2), running("mid", "a", "5", 2)), urgent, "a evicts low"},
		{"the node with the lowest victim is taken", with(nodeA, nodeB, running("mid", "a", "5", 4), running("low", "b", "1", 4)), urgent, "b evicts low"},
		{"but first the one that breaks no budget", with(nodeA, nodeB, running("mid", "a", "5", 4), running(guarded, "b", "1", 4), budget), urgent,
			"a evicts mid"},
		{"a budget's pod is spared before a higher one", with(nodeA, running(guarded, "a", "1", 2), running("mid", "a", "5", 2), budget), urgent,
			"a evicts mid"},
		{"unless the budget allows it to go", with(nodeA, running(guarded, "a", "1", 2), running("mid", "a", "5", 2), Budget("db", "db", "minAvailable: 0")),
			urgent, "a evicts db"},
		{"a budget stops no preemption", with(nodeA, running(guarded, "a", "1", 4), budget), urgent, "a evicts db"},
		{"it cures anti-affinity", with(nodeA, Pod("db, labels: {app: db}", "nodeName: a")), "priority: 10, " + PodAffinity("podAntiAffinity", "db", host),
			"a evicts db"},
		{"but no taint", with(tainted("a", "NoSchedule"), running("low", "a", "0", 4)), urgent, "UntoleratedTaints"},
		{"a nominated pod holds its room", with(nodeA, nominated), urgent, "InsufficientResource"},
	})
}
