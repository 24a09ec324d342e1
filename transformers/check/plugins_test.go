package check_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/simulation"
	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/check/checktest"
	"placement.fn/set-placement/transformers/explain"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

const (
	toleratesAll = "tolerations: [{operator: Exists}], "
	ciliumTaint  = "node.cilium.io/agent-not-ready"
	ciliumAgent  = toleratesAll + "hostNetwork: true, containers: [{name: cilium-agent}]"
	guardService = "name: guard, namespace: default"
)

var (
	wantsGPU   = "nodeSelector: {pool: gpu}, " + Tolerates("gpu")
	gpuNode    = Node("gpu, labels: {pool: gpu}", Taints("gpu"))
	newNode    = Node("a", Taints(NotReady))
	newGPUNode = Node("gpu, labels: {pool: gpu}", Taints("gpu", NotReady))
	guard      = Object("Service", "guard", "spec: {selector: {app: guard}}")
)

func daemonSet(name, podSpec string) string {
	return Controller("DaemonSet", name, "", podSpec)
}

func deployment(name, podSpec string) string {
	return Controller("Deployment", name, "", podSpec)
}

func all(objects ...string) []string {
	return objects
}

// A pluginCase applies a bundle, or makes a change to the node a, or else audits the cluster.
type pluginCase struct {
	cluster, bundle []string
	change          *check.NodeChange
	want            string // the name and the code of each fault, in order
	says            string
}

func (c pluginCase) judge(t *testing.T) {
	t.Helper()
	d := checktest.Destination(t, "profile: none", c.cluster...)
	var judged []check.Pods
	if c.bundle != nil {
		for _, m := range check.Run(checktest.Deploy(t, d, c.bundle...))[0].Moves {
			judged = append(judged, m.Pods)
		}
	} else {
		q := check.Question{Destination: d, Change: c.change, NodeSets: [][]string{{"a"}}}
		judged = check.Ask(q, q.Real(), func(p check.Pods) check.Pods { return p })[0]
	}
	var got, said []string
	for _, pods := range judged {
		for _, f := range pods.Faults {
			entry := fmt.Sprint(pods.Name, " ", f.Code)
			if f.IsFromCold && !f.WillNotSchedule() {
				entry += " from cold"
			}
			got = append(got, entry)
			said = append(said, explain.Fault(f)[0].Cause, explain.Fault(f)[0].Advice)
		}
	}
	if text := strings.Join(said, " "); strings.Join(got, ", ") != c.want || !strings.Contains(text, c.says) {
		t.Errorf("got %q, want %q with %q: %s", got, c.want, c.says, text)
	}
}

func TestWhatABundleWaitsFor(t *testing.T) {
	network := daemonSet("net", Tolerates(NotReady)+NetworkAgent)
	db := deployment("db", wantsGPU+VolumeUser)
	cronJob := Object("CronJob", "backup", "spec: {jobTemplate: {spec: {template: {spec: {"+wantsGPU+VolumeUser+"}}}}}")
	gpuPool := Object("NodePool", "gpu", "spec: {template: {metadata: {labels: {pool: gpu}}, spec: {"+Taints("gpu")+"}}}")
	for name, c := range map[string]pluginCase{
		"a sound new cluster, with the user first": {cluster: all(newNode), bundle: all(deployment("web", CPU(1)), network)},
		"the network agent is kept off a pool": {
			cluster: all(newNode, newGPUNode), bundle: all(network, deployment("x", wantsGPU+CPU(1)), deployment("y", wantsGPU+CPU(1))),
			want: "net no-plugin, x no-plugin, y no-plugin", says: "And so 1 node never becomes ready and 2 workloads wait.",
		},
		"a pod that is too large does not wait for the network": {
			cluster: all(newNode, newGPUNode), bundle: all(network, deployment("x", wantsGPU+CPU(9))), want: "net no-plugin, x no-node",
		},
		"the network agent waits for itself": {
			cluster: all(newNode), bundle: all(daemonSet("net", NetworkAgent)), want: "net deadlock", says: "Let DaemonSet/net tolerate " + NotReady,
		},
		"the cloud controller and the network agent wait for each other": {
			cluster: all(Node("a", Taints(NotReady, Uninitialized))), bundle: all(network, deployment("cloud", toleratesAll+"dnsPolicy: Default, "+CloudController)),
			want: "net deadlock, cloud deadlock", says: "use the host's network",
		},
		"the node plugin is kept off its user's node": {
			cluster: all(nodeA, gpuNode), bundle: all(daemonSet("csi", NodePlugin), db),
			want: "csi no-plugin, db no-plugin", says: "And so 1 workload waits.",
		},
		"an unchanged user has a pod that waits already": {
			cluster: all(nodeA, gpuNode, db, with(PodOf("Deployment", "db", "db-0", "nodeName: gpu, "+wantsGPU+VolumeUser), "status: {phase: Pending}")),
			bundle:  all(daemonSet("csi", NodePlugin), db), want: "csi no-plugin, db no-plugin",
		},
		"the user is a CronJob": {cluster: all(nodeA, gpuNode), bundle: all(daemonSet("csi", NodePlugin), cronJob), want: "csi no-plugin, backup no-plugin"},
		"no user can reach the node without the plugin": {
			cluster: all(nodeA, gpuNode), bundle: all(daemonSet("csi", NodePlugin), deployment("db", VolumeUser)),
		},
		"no plugin is in sight": {cluster: all(gpuNode, None("Pod")), bundle: all(deployment("db", wantsGPU+VolumeUser))},
		"the cluster's agent is kept off the nodes of a NodePool": {
			cluster: slices.Concat(all(nodeA, gpuPool), Running("DaemonSet", "net", Tolerates(NotReady)+NetworkAgent, "a")),
			bundle:  all(deployment("x", wantsGPU+CPU(1))), want: "x no-plugin", says: "gets no pod on the new nodes of gpu",
		},
		"an update takes the node plugin from a pod that runs": {
			cluster: slices.Concat(all(nodeA, nodeB), Running("DaemonSet", "csi", NodePlugin, "a", "b"), Running("Deployment", "db", VolumeUser, "b")),
			bundle:  all(daemonSet("csi", onSSD+NodePlugin)), want: "csi no-plugin", says: "And so 1 pod that runs there would not start again.",
		},
		"an update takes the node plugin from a node with no user": {
			cluster: slices.Concat(all(nodeA, nodeB), Running("DaemonSet", "csi", NodePlugin, "a", "b")), bundle: all(daemonSet("csi", onSSD+NodePlugin)),
		},
	} {
		t.Run(name, c.judge)
	}
}

func TestTheRunFromCold(t *testing.T) {
	onLinux := daemonSet("net", toleratesAll+"nodeSelector: {kubernetes.io/os: linux}, "+NetworkAgent)
	for name, c := range map[string]pluginCase{
		"the agent needs a ready node": {
			cluster: all(nodeA), bundle: all(daemonSet("net", NetworkAgent), deployment("web", CPU(1))),
			want: "net deadlock from cold", says: "would keep a new cluster from starting",
		},
		"the agent would be kept off a pool": {
			cluster: all(nodeA, gpuNode), bundle: all(daemonSet("net", Tolerates(NotReady)+NetworkAgent)), want: "net no-plugin from cold",
		},
		"a Windows node has an agent of its own": {
			cluster: all(Node("a, labels: {kubernetes.io/os: linux}", ""), Node("w, labels: {kubernetes.io/os: windows}", "")), bundle: all(onLinux),
		},
		"a ready node that the agent is not meant for has another agent": {
			cluster: all(nodeA, nodeB), bundle: all(daemonSet("net", toleratesAll+onSSD+NetworkAgent)),
		},
	} {
		t.Run(name, c.judge)
	}
}

func TestWhatARunningClusterWaitsFor(t *testing.T) {
	noDisk := &check.NodeChange{Edit: simulation.NodeEdit{RemoveLabels: []string{"disk"}}}
	tainted := &check.NodeChange{Edit: simulation.NodeEdit{AddTaints: []corev1.Taint{{Key: "gpu", Effect: corev1.TaintEffectNoSchedule}}}}
	storage := slices.Concat(all(nodeA, nodeB), Running("DaemonSet", "csi", onSSD+NodePlugin, "a"))
	db := Running("Deployment", "db", VolumeUser, "a")
	unready := with(PodOf("DaemonSet", "net", "net-b", "nodeName: b, "+ciliumAgent), "status: {phase: Running, conditions: [{type: Ready, status: 'False'}]}")
	cilium := append(Running("DaemonSet", "net", ciliumAgent, "a"), nodeA, unready)
	for name, c := range map[string]pluginCase{
		"the network agent is kept off a pool": {
			cluster: slices.Concat(all(nodeA, newGPUNode), Running("DaemonSet", "net", Tolerates(NotReady)+NetworkAgent, "a"),
				Running("Deployment", "x", wantsGPU+CPU(1), "")),
			want: "net no-plugin, x no-plugin", says: "1 workload waits",
		},
		"the agent of a node is not ready": {
			cluster: slices.Concat(cilium, all(Node("b", Taints(ciliumTaint)))), want: "net no-plugin", says: "kubectl describe pod net-b",
		},
		"a node that is down is not its agent's fault": {cluster: slices.Concat(cilium, all(Node("b", Taints(ciliumTaint, corev1.TaintNodeUnreachable))))},
		"a label takes the node plugin from a pod that runs": {
			cluster: slices.Concat(storage, db), change: noDisk, want: "csi no-plugin, csi narrowed", says: "1 pod that runs there would not start again",
		},
		"a NoSchedule taint leaves the node plugin running": {cluster: slices.Concat(storage, db), change: tainted, want: "csi narrowed"},
		"a drain sends a pod to a node without its plugin": {
			cluster: slices.Concat(storage, db), change: &check.NodeChange{Action: check.Drain}, want: "csi no-plugin, db no-plugin",
		},
		"a budget does not count a pod that never starts": {
			cluster: slices.Concat(storage, Running("Deployment", "db", VolumeUser, "a", "a"), all(Budget("db", "db", "maxUnavailable: 1"))),
			change:  &check.NodeChange{Action: check.Drain}, want: "csi no-plugin, db no-plugin, db drain-blocked",
		},
	} {
		t.Run(name, c.judge)
	}
}

func TestWebhooksThatCannotBeCalled(t *testing.T) {
	drain := &check.NodeChange{Action: check.Drain}
	guarded := func(fields string, nodes ...string) []string {
		return append(Running("Deployment", "guard", CPU(1), nodes...), nodeA, nodeB, guard, Webhook(guardService, fields))
	}
	elsewhere := all(nodeA, None("Pod"), Webhook("name: guard, namespace: policy", ""), Object("Service", "web, namespace: shop", "spec: {}"))
	inShop := all(Pod("web, namespace: shop", CPU(1)))
	for name, c := range map[string]pluginCase{
		"its only pod is drained":       {cluster: guarded("", "a"), change: drain, want: "guard deadlock", says: "namespaceSelector"},
		"it has another replica":        {cluster: guarded("", "a", "b"), change: drain},
		"it fails open":                 {cluster: guarded("failurePolicy: Ignore", "a"), change: drain},
		"it exempts its own pods":       {cluster: guarded("objectSelector: {matchLabels: {app: web}}", "a"), change: drain},
		"only one namespace was dumped": {cluster: elsewhere, bundle: inShop},
		"its Service has been deleted":  {cluster: append(all(guard), elsewhere...), bundle: inShop, want: "web refused", says: "does not exist"},
		"the Services were not given":   {cluster: all(nodeA, None("Pod"), Webhook(guardService, "")), bundle: inShop},
		"the bundle brings its pods too": {
			cluster: guarded("objectSelector: {matchLabels: {app: web}}"), bundle: all(deployment("web", CPU(1)), deployment("guard", CPU(1))),
		},
	} {
		t.Run(name, c.judge)
	}
}
