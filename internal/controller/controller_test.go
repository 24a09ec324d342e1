package controller_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/controller"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

const (
	host = "kubernetes.io/hostname"
	zone = "topology.kubernetes.io/zone"
)

var nodeA, nodeB = Node("a", ""), Node("b", "")

// A rule is a workload that is applied, and how its rollout ends: its running and wanted pods, how many it has made,
// and the type of the last reason why it gets no further.
type rule struct {
	name     string
	objects  []string
	workload string
	want     string
}

func with(objects ...string) []string {
	return objects
}

func run(t *testing.T, rules []rule) {
	t.Helper()
	for _, r := range rules {
		t.Run(r.name, func(t *testing.T) {
			if got := describe(rollOut(Cluster(t, r.objects...), Workloads(t, r.workload)[0])); got != r.want {
				t.Errorf("got %q, want %q", got, r.want)
			}
		})
	}
}

func rollOut(c *cluster.Cluster, w *cluster.Workload) *controller.Rollout {
	own := slices.DeleteFunc(slices.Clone(c.Pods), func(pod *cluster.Pod) bool { return !w.Owns(pod) })
	manager := controller.NewManager(c).Fork()
	rollout := manager.Apply(controller.NewRevision(manager.Scheduler, w, own, nil))
	manager.Settle()
	return rollout
}

func describe(r *controller.Rollout) string {
	text := fmt.Sprintf("%d/%d, made %d", r.Running(), r.Wanted(), len(r.Created))
	switch failure := r.Failure(); {
	case failure == nil:
		return text
	case failure.Refusal != nil:
		return text + ": " + reflect.TypeOf(failure.Refusal).Name()
	default:
		return text + ": " + reflect.TypeOf(failure.Rejections[len(failure.Rejections)-1].Reason).Name()
	}
}

func web(spec, podSpec string) string {
	return Controller("Deployment", "web", spec, podSpec)
}

func TestDeployments(t *testing.T) {
	old := func(spec string, nodes ...string) []string {
		objects := with(nodeA, nodeB)
		for i, node := range nodes {
			objects = append(objects, PodOf("Deployment", "web", fmt.Sprint("web-", i), "nodeName: "+node+", "+spec))
		}
		return objects
	}
	apart := PodAffinity("podAntiAffinity", "web", host)
	const changed = "tolerations: [{key: new}], "
	run(t, []rule{
		{"pods are made until none fits", with(nodeA), web("replicas: 3", CPU(2)), "2/3, made 2: InsufficientResource"},
		{"unchanged pods stay", old(CPU(3), "a", "b"), web("replicas: 2", CPU(3)), "2/2, made 0"},
		{"a new pod meets the old ones' room", old(CPU(3), "a", "b"), web("replicas: 2", CPU(2)), "0/2, made 0: InsufficientResource"},
		{"and their anti-affinity", old(apart, "a", "b"), web("replicas: 2", ""), "0/2, made 0: AntiAffinity"},
		{"maxUnavailable stops one first", old(CPU(3), "a", "b"), web("replicas: 2, strategy: {rollingUpdate: {maxUnavailable: 1}}", CPU(2)), "2/2, made 2"},
		{"as the default does from four replicas", old(CPU(2), "a", "a", "b", "b"), web("replicas: 4", changed+CPU(2)), "4/4, made 4"},
		{"Recreate stops all first", old(CPU(3), "a", "b"), web("replicas: 2, strategy: {type: Recreate}", CPU(4)), "2/2, made 2"},
		{"a quota counts the surge", append(old(CPU(1), "a"), Object("ResourceQuota", "q", "spec: {hard: {pods: 1}}")), web("replicas: 1", CPU(2)),
			"0/1, made 0: OverQuota"},
		{"with no replicas it keeps those that run", old(CPU(1), "a", "b"), web("", CPU(1)), "2/2, made 0"},
		{"or has its autoscaler's minimum",
			with(nodeA, Object("HorizontalPodAutoscaler", "h", "spec: {minReplicas: 3, scaleTargetRef: {kind: Deployment, name: web}}")),
			web("", ""), "3/3, made 3"},
	})
}

func TestStatefulSets(t *testing.T) {
	db := func(spec, podSpec string) string { return Controller("StatefulSet", "db", spec, podSpec) }
	const claims = "replicas: 2, volumeClaimTemplates: [{metadata: {name: data}, spec: {storageClassName: local}}]"
	local := Object("StorageClass", "local", "provisioner: kubernetes.io/no-provisioner")
	volume := Object("PersistentVolume", "pv", "spec: {storageClassName: local}")
	provisioned := Object("StorageClass", "local", "provisioner: disk")
	deleted := Object("PersistentVolumeClaim", "data-db-0, deletionTimestamp: '2030-01-01T00:00:00Z'", "")
	old := PodOf("StatefulSet", "db", "db-0", "nodeName: a, "+CPU(3))
	run(t, []rule{
		{"a pod stops before its successor starts", with(nodeA, old), db("replicas: 1", CPU(4)), "1/1, made 1"},
		{"OnDelete keeps the old pods", with(nodeA, old), db("replicas: 1, updateStrategy: {type: OnDelete}", CPU(9)), "1/1, made 0"},
		{"one volume serves one claim", with(nodeA, local, volume), db(claims, ""), "1/2, made 1: UnusableClaim"},
		{"a pod waits for the one before it", with(nodeA, provisioned, deleted), db(claims, ""), "0/2, made 0: UnusableClaim"},
		{"unless they are made in parallel", with(nodeA, provisioned, deleted), db(claims+", podManagementPolicy: Parallel", ""), "1/2, made 1: UnusableClaim"},
		{"a claim with no class gets the default",
			with(nodeA, Object("StorageClass", "std, annotations: {storageclass.kubernetes.io/is-default-class: 'true'}", "provisioner: disk")),
			db("replicas: 1, volumeClaimTemplates: [{metadata: {name: data}}]", ""), "1/1, made 1"},
	})
}

func TestDaemonSets(t *testing.T) {
	agent := func(spec, podSpec string) string { return Controller("DaemonSet", "agent", spec, podSpec) }
	old := PodOf("DaemonSet", "agent", "agent-x", "nodeName: a, "+CPU(3))
	run(t, []rule{
		{"a tainted node wants no pod", with(nodeA, Node("b", "taints: [{key: gpu, effect: NoSchedule}]")), agent("", ""), "1/1, made 1"},
		{"a cordoned node wants one", with(Node("a", "unschedulable: true")), agent("", ""), "1/1, made 1"},
		{"so does a full node", with(nodeA, nodeB, Pod("busy", "nodeName: a, "+CPU(4))), agent("", CPU(1)), "1/2, made 1: InsufficientResource"},
		{"a critical agent preempts", with(nodeA, Pod("busy", "nodeName: a, "+CPU(4))), agent("", "priorityClassName: system-node-critical, "+CPU(1)),
			"1/1, made 1"},
		{"the old pod goes first", with(nodeA, old), agent("", CPU(2)), "1/1, made 1"},
		{"but not with maxSurge", with(nodeA, old), agent("updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}", CPU(2)),
			"0/1, made 0: InsufficientResource"},
	})
}

func TestAutoscaler(t *testing.T) {
	pool := func(fields string) string { return Object("NodePool", "main", fields) }
	zoned := pool("spec: {template: {spec: {requirements: [{key: " + zone + ", operator: In, values: [east, west]}]}}}")
	aws := pool("spec: {template: {spec: {nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}}}}")
	limited := pool("spec: {limits: {cpu: 4}}")
	apart := PodAffinity("podAntiAffinity", "web", host)
	const avoidsHost = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"{nodeSelectorTerms: [{matchExpressions: [{key: " + host + ", operator: NotIn, values: [a]}]}]}}}"
	run(t, []rule{
		{"a pool starts a node for each pod", with(pool("")), web("replicas: 3", apart), "3/3, made 3"},
		{"in the zones that it lists", with(zoned), web("replicas: 3", PodAffinity("podAntiAffinity", "web", zone)), "2/3, made 2: AntiAffinity"},
		{"within its limits", with(limited), web("replicas: 3", CPU(2)), "2/3, made 2: GroupLimit"},
		{"less what its status says that it has", with(pool("spec: {limits: {cpu: 4}}, status: {resources: {cpu: 2}}")), web("replicas: 3", CPU(2)),
			"1/3, made 1: GroupLimit"},
		{"a new node runs the cluster's daemons", with(limited, Controller("DaemonSet", "agent", "", CPU(1))), web("replicas: 1", CPU(4)),
			"0/1, made 0: GroupLimit"},
		{"a static pool has only its replicas", with(pool("spec: {replicas: 2}")), web("replicas: 3", apart), "2/3, made 2: GroupLimit"},
		{"a pool must be ready", with(pool("status: {conditions: [{type: Ready, status: 'False'}]}")), web("replicas: 1", ""), "0/1, made 0: GroupNotReady"},
		{"it offers its provider's labels", with(aws), web("replicas: 1", "nodeSelector: {karpenter.k8s.aws/instance-family: m7}"), "1/1, made 1"},
		{"and no other provider's", with(aws), web("replicas: 1", "nodeSelector: {karpenter.azure.com/sku-family: D}"), "0/1, made 0: MissingLabels"},
		{"it ignores a pod that names a label of Karpenter's own", with(aws), web("replicas: 1", "nodeSelector: {karpenter.sh/initialized: 'true'}"),
			"0/1, made 0: IgnoredByAutoscaler"},
		{"unless that is well known", with(aws), web("replicas: 1", "nodeSelector: {karpenter.sh/nodepool: main, karpenter.sh/capacity-type: spot}"),
			"1/1, made 1"},
		{"it ignores a pod that names a host", with(pool("")), web("replicas: 1", avoidsHost), "0/1, made 0: IgnoredByAutoscaler"},
	})
}
