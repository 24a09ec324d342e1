package cluster_test

import (
	"fmt"
	"slices"
	"testing"

	"k8s.io/apimachinery/pkg/types"

	"placement.fn/set-placement/internal/cluster"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

var dataClaim = types.NamespacedName{Namespace: "default", Name: "data"}

func TestAForkLeavesItsParentAsItWas(t *testing.T) {
	c := Cluster(t, Node("a", ""), Node("b", ""), Pod("db", "nodeName: a, "+Uses("data")+", "+CPU(3)))
	describe := func(s *cluster.Snapshot) string {
		_, cpu, _ := s.Node("a").Room("cpu")
		nodes, users := slices.Collect(s.ExistingNodes()), slices.Collect(s.Users(dataClaim))
		return fmt.Sprintf("nodes %d, cpu %d, claim %t, users %d", len(nodes), cpu, s.Claim(dataClaim) != nil, len(users))
	}
	const before = "nodes 2, cpu 3000, claim false, users 1"
	for _, test := range []struct {
		name   string
		change func(*cluster.Snapshot)
		want   string
	}{
		{"a pod is added", func(s *cluster.Snapshot) { s.AddPod(new(*c.Pods[0])) }, "nodes 2, cpu 6000, claim false, users 2"},
		{"a pod is removed", func(s *cluster.Snapshot) { s.RemovePod(c.Pods[0]) }, "nodes 2, cpu 0, claim false, users 0"},
		{"a node is added", func(s *cluster.Snapshot) { s.AddNode(&cluster.Node{Name: "c"}) }, "nodes 3, cpu 3000, claim false, users 1"},
		{"a node is removed", func(s *cluster.Snapshot) { s.RemoveNode("b") }, "nodes 1, cpu 3000, claim false, users 1"},
		{"a claim is made", func(s *cluster.Snapshot) { s.PutClaim(&cluster.Claim{NamespacedName: dataClaim}) }, "nodes 2, cpu 3000, claim true, users 1"},
	} {
		t.Run(test.name, func(t *testing.T) {
			parent := cluster.NewSnapshot(c)
			fork := parent.Fork()
			test.change(fork)
			if describe(fork) != test.want || describe(parent) != before {
				t.Errorf("the fork has %s; its parent has %s", describe(fork), describe(parent))
			}
		})
	}
}

func TestApplyingAnObjectAgain(t *testing.T) {
	claim := func(metadata, fields string) string { return Object("PersistentVolumeClaim", metadata, fields) }
	pool := func(nodeClass, status string) string {
		return Object("NodePool", "main", "spec: {template: {spec: {nodeClassRef: {group: g, kind: K, name: "+nodeClass+"}}}}, status: {"+status+"}")
	}
	const notReady = "conditions: [{type: Ready, status: 'False'}]"
	for _, test := range []struct {
		name, live, applied string
		holds               func(*cluster.Snapshot) bool
	}{
		{"a namespace keeps the labels of others", Object("Namespace", "n, labels: {a: x}", ""), Object("Namespace", "n, labels: {b: z}", ""),
			func(s *cluster.Snapshot) bool {
				return s.Namespaces["n"].Labels["a"]+s.Namespaces["n"].Labels["b"] == "xz"
			}},
		{"a quota keeps its status", Object("ResourceQuota", "q", "status: {used: {pods: 3}}"), Object("ResourceQuota", "q", ""),
			func(s *cluster.Snapshot) bool { return s.Quotas["default"][0].Used["pods"] == 3 }},
		{"a claim stays bound", claim("data", "spec: {volumeName: pv}, status: {phase: Bound}"), claim("data", ""),
			func(s *cluster.Snapshot) bool { return s.Claim(dataClaim).Bound }},
		{"or lost", claim("data", "spec: {volumeName: pv}, status: {phase: Lost}"), claim("data", ""),
			func(s *cluster.Snapshot) bool { return s.Claim(dataClaim).Lost }},
		{"an unbound claim keeps its class", claim("data", "spec: {storageClassName: fast}"), claim("data", ""),
			func(s *cluster.Snapshot) bool { return s.Claim(dataClaim).ClassName() == "fast" }},
		{"and its selected node", claim("data, annotations: {volume.kubernetes.io/selected-node: a}", ""), claim("data", ""),
			func(s *cluster.Snapshot) bool { return s.Claim(dataClaim).SelectedNode == "a" }},
		{"a volume stays released", Object("PersistentVolume", "pv", "spec: {claimRef: {name: data, uid: old}}, status: {phase: Released}"),
			Object("PersistentVolume", "pv", "spec: {claimRef: {name: data}}"),
			func(s *cluster.Snapshot) bool { return s.Volume("pv").Unavailable }},
		{"a pool keeps what it uses", pool("one", "resources: {cpu: 8}"), pool("one", ""),
			func(s *cluster.Snapshot) bool { return s.Nodes()[0].Group.Used["cpu"] == 8000 }},
		{"it does not become ready", pool("one", notReady), pool("one", ""),
			func(s *cluster.Snapshot) bool { return s.Nodes()[0].Group.NotReady }},
		{"unless it gets another node class", pool("one", notReady), pool("two", ""),
			func(s *cluster.Snapshot) bool { return !s.Nodes()[0].Group.NotReady }},
	} {
		t.Run(test.name, func(t *testing.T) {
			applied := Cluster(t, test.applied)
			for _, node := range applied.Nodes {
				applied.Objects = append(applied.Objects, &node)
			}
			if !test.holds(cluster.NewSnapshot(Cluster(t, test.live).With(applied.Objects))) {
				t.Errorf("not so after %s", test.applied)
			}
		})
	}
}

func TestWhichVolumeServesAClaim(t *testing.T) {
	volume := func(name, size, spec string) string {
		return Object("PersistentVolume", name, "spec: {capacity: {storage: "+size+"}, "+spec+"}")
	}
	for _, test := range []struct{ name, other, want string }{
		{"the smallest", volume("other", "5Gi", ""), "other"},
		{"that is large enough", volume("other", "4Gi", ""), "large"},
		{"of its class", volume("other", "5Gi", "storageClassName: fast"), "large"},
		{"of its mode", volume("other", "5Gi", "volumeMode: Block"), "large"},
		{"with its access modes", volume("other", "5Gi", "accessModes: [ReadOnlyMany]"), "large"},
		{"and not another's", volume("other", "5Gi", "claimRef: {namespace: default, name: logs}"), "large"},
		{"one that is reserved for it wins", volume("other", "99Gi", "claimRef: {namespace: default, name: data}"), "other"},
		{"unless that was for an earlier claim of its name", volume("other", "5Gi", "claimRef: {namespace: default, name: data, uid: old}"), "large"},
	} {
		t.Run(test.name, func(t *testing.T) {
			claim := Object("PersistentVolumeClaim", "data", "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 5Gi}}}")
			s := cluster.NewSnapshot(Cluster(t, claim, volume("large", "9Gi", ""), test.other))
			if got := s.SearchVolumes(s.Claim(dataClaim)).Smallest().Name; got != test.want {
				t.Errorf("got %s, want %s", got, test.want)
			}
		})
	}
}

func TestAnOwnerAndWhatItOwnsAreOneWorkload(t *testing.T) {
	pod := PodOf("Deployment", "web", "web-abc-1", "")
	replicaSet := Object("ReplicaSet", "web-abc, ownerReferences: [{kind: Deployment, name: web, controller: true}]",
		"spec: {template: {spec: {containers: []}}}")
	for _, test := range []struct {
		name    string
		objects []string
		want    string
	}{
		{"with all its objects", []string{Controller("Deployment", "web", "", CPU(1)), replicaSet, pod}, "Deployment/default/web"},
		{"with its pods alone", []string{pod}, "Deployment/default/web"},
		{"a CronJob is known by the name of its Job", []string{PodOf("Job", "backup-29000000", "run", "")}, "CronJob/default/backup"},
		{"a pod with no owner is its own", []string{Pod("debug", "")}, "Pod/default/debug"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var got []string
			for _, w := range Cluster(t, test.objects...).Workloads() {
				got = append(got, w.ID)
			}
			if !slices.Equal(got, []string{test.want}) {
				t.Errorf("got %v, want %s", got, test.want)
			}
		})
	}
}

func TestUpdateLimits(t *testing.T) {
	for _, test := range []struct {
		name, strategy               string
		replicas, surge, unavailable int
	}{
		{"the default stops no pod of three", "", 3, 1, 0},
		{"surge rounds up and unavailable down", "", 10, 3, 2},
		{"if both are 0, one pod may stop", "rollingUpdate: {maxSurge: 0, maxUnavailable: 10%}", 3, 0, 1},
		{"Recreate stops all", "type: Recreate", 3, 0, 3},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := Workloads(t, Controller("Deployment", "web", "strategy: {"+test.strategy+"}", CPU(1)))[0]
			if surge, unavailable := w.UpdateLimits(test.replicas); surge != test.surge || unavailable != test.unavailable {
				t.Errorf("got a surge of %d and %d unavailable", surge, unavailable)
			}
		})
	}
}
