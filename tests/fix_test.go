package tests

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"placement.fn/set-placement/tests/internal/example"
)

const (
	bareConfig   = "apiVersion: placement.fn/v1\nkind: SetPlacement\nmetadata: {name: p}\nprofile: none\n"
	controlPlane = "node-role.kubernetes.io/control-plane"
	keptApart    = "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"[{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: x}}}]}}"
)

func nodeWith(name, labels, spec string) string {
	return fmt.Sprintf("--- {apiVersion: v1, kind: Node, metadata: {name: %s, labels: {%s}}, spec: {%s}, status: {allocatable: {cpu: 4}}}\n",
		name, labels, spec)
}

func workloadWith(kind, name string, replicas int, spec string) string {
	const form = "--- {apiVersion: apps/v1, kind: %s, metadata: {name: %q, namespace: default}," +
		" spec: {replicas: %d, template: {metadata: {labels: {app: x}}, spec: {%s}}}}\n"
	return fmt.Sprintf(form, kind, name, replicas, spec)
}

type offeredFix struct {
	Safe     bool
	Settings json.RawMessage
	Command  []string
}

// firstFix returns the fix of the first finding, which must leave pods Pending.
func firstFix(t *testing.T, args ...string) *offeredFix {
	t.Helper()
	r := run("", append(args, "-o", "json")...)
	var report struct{ Findings []struct{ Fix *offeredFix } }
	if err := json.Unmarshal([]byte(r.stdout), &report); err != nil || r.status != 1 {
		t.Fatalf("it exited with %d: %s%s", r.status, r.stderr, r.stdout)
	}
	return report.Findings[0].Fix
}

func TestEachKindOfFixMendsItsFinding(t *testing.T) {
	worker := nodeWith("worker", "kubernetes.io/arch: amd64, pool: apps", "")
	master := nodeWith("cp", controlPlane+": ''", "taints: [{key: "+controlPlane+", effect: NoSchedule}]")
	db := nodeWith("db", "pool: db", "taints: [{key: db, value: 'on', effect: NoSchedule}, {key: backup, effect: NoExecute}]")
	selecting := func(label string) string { return workloadWith("Deployment", "x.y", 1, "nodeSelector: {"+label+"}") }
	for name, c := range map[string]struct {
		nodes, app string
		safe       bool
		has        string
		mended     string // the nodes after a command
	}{
		"all the taints of its own pool": {db + worker, selecting("pool: db"), true, `"tolerate":["backup:NoExecute","db=on:NoSchedule"]`, ""},
		"a beta label":                   {worker, selecting("beta.kubernetes.io/arch: amd64"), true, "renameLabels", ""},
		"an old pin":                     {master + worker, selecting("node-role.kubernetes.io/master: ''"), true, "poolSelector", ""},
		"a pinned DaemonSet": {
			master + worker, workloadWith("DaemonSet", "x", 1, "nodeSelector: {node-role.kubernetes.io/master: ''}"), true, "pinnedDaemons", "",
		},
		"a worker with no label":        {master + worker, selecting("node-role.kubernetes.io/worker: ''"), true, "forbid", ""},
		"a pin with no control plane":   {worker, selecting(controlPlane + ": ''"), false, "allow", ""},
		"nodes that it did not ask for": {db, workloadWith("Deployment", "x", 1, ""), false, "tolerate", ""},
		"a label with another value":    {worker, selecting("pool: retired"), false, "dropLabels", ""},
		"a zone":                        {worker, selecting("topology.kubernetes.io/zone: c"), false, "dropLabels", ""},
		"too few nodes to spread over":  {worker, workloadWith("Deployment", "x", 2, keptApart), false, "soften", ""},
		"a label that no node has": {
			nodeWith("a", "", ""), selecting("disk: ssd"), false, "kubectl label node a disk=ssd", nodeWith("a", "disk: ssd", ""),
		},
		"a cordon": {
			nodeWith("a", "", "unschedulable: true"), workloadWith("Deployment", "x", 1, ""), false, "kubectl uncordon a", nodeWith("a", "", ""),
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := example.Example(t.TempDir())
			dir.Write(t, "nodes.yaml", c.nodes)
			dir.Write(t, "app.yaml", c.app)
			dir.Write(t, "config.yaml", bareConfig)
			check := []string{"check", "--config", dir.Path("config.yaml"), "--nodes", dir.Path("nodes.yaml"), dir.Path("app.yaml")}
			fix := firstFix(t, check...)
			if fix == nil || fix.Safe != c.safe || !strings.Contains(string(fix.Settings)+strings.Join(fix.Command, " "), c.has) {
				t.Fatalf("got %+v", run("", check...))
			}
			if c.mended != "" {
				dir.Write(t, "nodes.yaml", c.mended)
			}
			for line := range strings.Lines(run("", check...).stdout) { // as it is pasted from the terminal
				if pasted, isFix := strings.CutPrefix(line, "    "); isFix && !strings.HasPrefix(pasted, " ") {
					dir.Write(t, "config.yaml", dir.Read(t, "config.yaml")+pasted)
				}
			}
			output(t, "", check...)
		})
	}
}

func TestNoFixIsOfferedThatFailsOrHarms(t *testing.T) {
	big := "containers: [{resources: {requests: {cpu: 3}}}]"
	db := nodeWith("db", "pool: db", "taints: [{key: db, effect: NoSchedule}]")
	runs := func(name, node, spec string) string {
		const form = "--- {apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: x}, ownerReferences: [{kind: ReplicaSet, name: x-1}]}," +
			" spec: {nodeName: %s, %s}}\n"
		return fmt.Sprintf(form, name, node, spec)
	}
	for name, c := range map[string]struct{ nodes, app string }{
		"the pool has no room": {db, workloadWith("Deployment", "x", 2, "nodeSelector: {pool: db}, "+big)},
		"it would take another's room": {
			db, workloadWith("Deployment", "x", 1, "nodeSelector: {pool: db}, "+big) +
				workloadWith("Deployment", "y", 1, "tolerations: [{key: db, operator: Exists}], "+big),
		},
		"its image is for another system": {
			nodeWith("a", "kubernetes.io/os: linux", ""), workloadWith("Deployment", "x", 1, "nodeSelector: {kubernetes.io/os: windows}"),
		},
		"no node has its device": {
			nodeWith("a", "", ""), workloadWith("Deployment", "x", 1, "nodeSelector: {nvidia.com/gpu.present: 'true'}"),
		},
		"the old pods repel the softened ones": {
			nodeWith("a", "", "") + nodeWith("b", "", "") + runs("one", "a", keptApart) + runs("two", "b", keptApart),
			workloadWith("Deployment", "x", 3, keptApart),
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := example.Example(t.TempDir())
			dir.Write(t, "nodes.yaml", c.nodes)
			dir.Write(t, "app.yaml", c.app)
			if fix := firstFix(t, "check", "--nodes", dir.Path("nodes.yaml"), dir.Path("app.yaml")); fix != nil && (fix.Settings != nil || fix.Command != nil) {
				t.Errorf("got %s %v", fix.Settings, fix.Command)
			}
		})
	}
}

func TestAFixLeavesANamesakeInAnotherNamespaceAlone(t *testing.T) {
	dir := example.Example(t.TempDir())
	other := strings.Replace(workloadWith("Deployment", "x", 1, ""), "namespace: default", "namespace: other", 1)
	stuck := strings.Replace(workloadWith("Deployment", "x", 1, "nodeSelector: {pool: db}"), ", namespace: default", "", 1)
	dir.Write(t, "nodes.yaml", nodeWith("a", "", "")+nodeWith("db", "pool: db", "taints: [{key: db, effect: NoSchedule}]"))
	dir.Write(t, "app.yaml", stuck+other)
	dir.Write(t, "config.yaml", bareConfig)
	output(t, "", "check", "--fix", "--config", dir.Path("config.yaml"), "--nodes", dir.Path("nodes.yaml"), dir.Path("app.yaml"))
	if placed := output(t, "", "--config", dir.Path("config.yaml"), dir.Path("app.yaml")); !strings.HasSuffix(placed, other) {
		t.Errorf("got\n%s", placed)
	}
}

func TestAFixIsNotSafeIfItOpensNodesToAnotherPart(t *testing.T) {
	const rows = "podSpecs: [{group: example.com, kind: Store, path: spec.db}, {group: example.com, kind: Store, path: spec.web}]\n"
	for web, safe := range map[string]bool{"{containers: []}": false, "{nodeSelector: {pool: apps}}": true} {
		dir := example.Example(t.TempDir())
		dir.Write(t, "nodes.yaml", nodeWith("a", "pool: apps", "")+nodeWith("db", "pool: db", "taints: [{key: db, effect: NoSchedule}]"))
		dir.Write(t, "app.yaml", "--- {apiVersion: example.com/v1, kind: Store, metadata: {name: x}, spec: {db: {nodeSelector: {pool: db}}, web: "+web+"}}\n")
		dir.Write(t, "config.yaml", bareConfig+rows)
		fix := firstFix(t, "check", "--config", dir.Path("config.yaml"), "--nodes", dir.Path("nodes.yaml"), dir.Path("app.yaml"))
		if fix == nil || fix.Safe != safe {
			t.Errorf("beside %s got %+v", web, fix)
		}
	}
}

func TestEachCarriesAFixThatServesInEveryTrial(t *testing.T) {
	dir := example.Example(t.TempDir())
	const pod = "--- {apiVersion: v1, kind: Pod, metadata: {name: db-0, ownerReferences: [{kind: StatefulSet, name: db, controller: true}]}," +
		" spec: {nodeName: a, nodeSelector: {pool: db}}}\n"
	spare := nodeWith("b", "pool: db, zone: z2", "taints: [{key: spare, effect: NoSchedule}]")
	dir.Write(t, "cluster.yaml", nodeWith("a", "pool: db, zone: z1", "")+spare+pod)
	fix := firstFix(t, "what-if", "--nodes", dir.Path("cluster.yaml"), "--each", "zone", "--lose")
	if fix == nil || !fix.Safe {
		t.Fatalf("got %+v", fix)
	}
	dir.Write(t, "config.json", `{"apiVersion": "placement.fn/v1", "kind": "SetPlacement", "profile": "none", `+string(fix.Settings[1:]))
	dir.Write(t, "left.yaml", spare)
	dir.Write(t, "db.yaml",
		"{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: default}, spec: {template: {spec: {nodeSelector: {pool: db}}}}}\n")
	output(t, "", "check", "--config", dir.Path("config.json"), "--nodes", dir.Path("left.yaml"), dir.Path("db.yaml"))
}

func TestAFixFromARunningClusterMendsTheManifest(t *testing.T) {
	dir := example.Example("../examples/kubeadm-upgrade").Copy(t)
	fix := firstFix(t, "what-if", "--nodes", dir.Path("cluster.yaml"), "cp-1", "--label", "node-role.kubernetes.io/master-",
		"--taint", "node-role.kubernetes.io/master-", "--taint", controlPlane+":NoSchedule")
	if fix == nil || !fix.Safe {
		t.Fatalf("got %+v", fix)
	}
	dir.Write(t, "config.json", `{"apiVersion": "placement.fn/v1", "kind": "SetPlacement", "profile": "none", `+string(fix.Settings[1:]))
	output(t, "", "check", "--config", dir.Path("config.json"), "--nodes", dir.Path("upgraded-nodes.yaml"), dir.Path("driver.yaml"))
}
