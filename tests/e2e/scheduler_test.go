//go:build e2e

package e2e

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/tests/internal/example"
	"placement.fn/set-placement/tests/internal/generate"
	"placement.fn/set-placement/tests/internal/manifest"
)

func TestRewrittenWorkloadsSchedule(t *testing.T) {
	t.Parallel()
	startControlPlane(t).runInTurn([]planeTest{
		{"the examples go from Pending to bound", examplesGoFromPendingToBound},
		{"each profile works on its samples", profilesWorkOnTheirSamples},
		{"a softened spread is accepted and fits one node", softenedSpreadFitsOneNode},
	})
}

func examplesGoFromPendingToBound(plane *controlPlane) {
	t := plane.t
	// By example, or else by workload, how the nodes' names start where its controllers land.
	homes := map[string]string{
		"csi-on-k0s": "worker", "csi-on-dedicated-pool": "pool", "master-pin-on-kind": "control-plane", "hostpath-on-minikube": "minikube",
		"master-taint-migration": "control-plane", "cluster-api-without-workers": "control-plane", "embedded-csi": "worker", "custom-kind": "pool",
		"database-and-kafka": "data", "certificates": "system", "dashboards": "monitoring", "orders": "databases",
	}
	for _, e := range example.All(t, root) {
		nodes := manifest.Read[corev1.NodeList](t, e.Read(t, "nodes.yaml"))[0].Items
		pending := 0
		for _, l := range plane.schedule(nodes, manifest.Workloads(t, e.Read(t, "input.yaml"))) {
			pending += l.pending
		}
		if pending == 0 {
			t.Errorf("%s: no pod was Pending before", e.Name())
		}

		placed := render(t, e.Copy(t))
		manifest.AssertSamePods(t, placed, e.Read(t, "expected.yaml"))
		workloads := manifest.Workloads(t, placed)
		landings := plane.schedule(nodes, workloads)
		for _, w := range workloads {
			l, home := landings[w.Name], cmp.Or(homes[e.Name()], homes[w.Name])
			if w.Kind == "DaemonSet" && len(l.bound) != len(nodes) || w.Kind != "DaemonSet" && (l.pending > 0 || home == "" ||
				slices.ContainsFunc(l.bound, func(node string) bool { return !strings.HasPrefix(node, home) })) {
				t.Errorf("%s: %s ended as %+v", e.Name(), w.Name, l)
			}
		}
	}
}

// Each of these workloads is written for another distribution than most of the samples.
const published = `
{kind: Deployment, metadata: {name: pinned}, spec: {template: {spec: {
  nodeSelector: {node-role.kubernetes.io/master: "true"}}}}}
---
{kind: DaemonSet, metadata: {name: pinned-daemon}, spec: {template: {spec: {
  nodeSelector: {node-role.kubernetes.io/controlplane: "true"}}}}}
---
{kind: Deployment, metadata: {name: worker-only}, spec: {template: {spec: {
  nodeSelector: {node-role.kubernetes.io/node: ""}}}}}
---
{kind: DaemonSet, metadata: {name: agent}, spec: {template: {spec: {
  tolerations: [{key: node-role.kubernetes.io/master, effect: NoSchedule}]}}}}
---
{kind: Deployment, metadata: {name: other}}
`

func profilesWorkOnTheirSamples(plane *controlPlane) {
	t := plane.t
	var input string
	for _, w := range manifest.Read[manifest.Workload](t, "---"+published) {
		input += manifest.JSON(manifest.NewWorkload(w.Kind, w.Name, 2, w.Spec.Template.Spec))
	}
	sh := shell{TB: t, stdin: input}
	for _, p := range manifest.Profiles(t, func(args ...string) string { return sh.run(append([]string{"set-placement"}, args...)...) }) {
		for _, sample := range p.SampleClusters {
			var all, pool, sidePool, rest []string
			for _, node := range sample.Nodes() {
				all = append(all, node.Name)
				switch {
				case p.InPool(node):
					pool = append(pool, node.Name)
				case len(p.Rules) > 0 && manifest.Profile{PoolSelector: p.Rules[0].PoolSelector}.InPool(node):
					sidePool = append(sidePool, node.Name)
				case !manifest.IsControlPlane(node):
					rest = append(rest, node.Name)
				}
			}
			got := plane.schedule(sample.Nodes(), manifest.Workloads(t, sh.run("set-placement", "--profile", p.Name)))
			expect := func(workload string, pods int, among []string) {
				bound := got[workload].bound
				if len(bound) != pods || slices.ContainsFunc(bound, func(node string) bool { return !slices.Contains(among, node) }) {
					t.Errorf("%s on %s: %s is on %q; want %d pods among %q", p.Name, sample.Name, workload, bound, pods, among)
				}
			}
			expect("pinned-daemon", len(pool), pool)
			expect("agent", len(pool)+len(sidePool)+len(rest), slices.Concat(pool, sidePool, rest))
			expect("pinned", 2, firstWithNodes(pool, all))
			if p.Stances["others"] == "require" {
				expect("other", 2, pool)
			} else {
				expect("other", 2, firstWithNodes(sidePool, all))
			}
			// The stance avoid adds no toleration, so it needs a node with no taint.
			if p.Stances["workerOnly"] == "avoid" && slices.ContainsFunc(sample.Nodes(), func(node corev1.Node) bool { return len(node.Spec.Taints) == 0 }) {
				expect("worker-only", 2, firstWithNodes(rest, all))
			} else {
				expect("worker-only", 2*min(len(rest), 1), rest)
			}
		}
	}
}

func firstWithNodes(first, second []string) []string {
	if len(first) > 0 {
		return first
	}
	return second
}

// Softening has traps: the API server takes minDomains only on a hard constraint, and one soft constraint for a key.
func softenedSpreadFitsOneNode(plane *controlPlane) {
	t := plane.t
	spec := manifest.Read[corev1.PodSpec](t, `
affinity:
  podAntiAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
topologySpreadConstraints:
- {topologyKey: zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, minDomains: 3}
- {topologyKey: rack, maxSkew: 1, whenUnsatisfiable: DoNotSchedule}
- {topologyKey: rack, maxSkew: 2, whenUnsatisfiable: ScheduleAnyway}`)[0]
	placed := shell{TB: t, stdin: manifest.JSON(manifest.NewWorkload("Deployment", "web", 3, spec))}.run("set-placement", "--profile", "kind")
	var node corev1.Node
	node.Name = "only"
	node.Labels = map[string]string{generate.ControlPlane: "", corev1.LabelHostname: "only"}
	if got := plane.schedule([]corev1.Node{node}, manifest.Workloads(t, placed))["web"]; len(got.bound) != 3 {
		t.Errorf("got %+v, want 3 pods bound", got)
	}
}
