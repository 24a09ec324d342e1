package simulation_test

import (
	"flag"
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"

	"placement.fn/set-placement/internal/simulation"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

// TestMain seeds the properties. -rapid.seed and -rapid.checks explore further.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "300", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	m.Run()
}

func oneOf[T any](t *rapid.T, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, "choice")
}

func drawNodes(t *rapid.T) []string {
	var nodes []string
	for _, name := range with("a", "b", "c") {
		nodes = append(nodes, Node(fmt.Sprintf("%s, labels: {disk: %s, %s: %s}", name, oneOf(t, "ssd", "hdd"), zone, oneOf(t, "east", "west")), ""))
	}
	return nodes
}

// A drawnWorkload has its manifest, and the pods that it has in the cluster.
type drawnWorkload struct {
	manifest string
	pods     []string
}

func drawWorkload(t *rapid.T, name string, rules ...string) drawnWorkload {
	kind, replicas := oneOf(t, "Deployment", "StatefulSet", "DaemonSet"), oneOf(t, 1, 2, 3)
	rules = append(rules, "", onSSD+", ", PodAffinity("podAntiAffinity", name, host)+", ")
	spec := oneOf(t, rules...) + CPU(oneOf(t, 0, 1, 2))
	if kind == "DaemonSet" {
		return drawnWorkload{Controller(kind, name, "", CPU(1)), podsOf(kind, name, CPU(1), with("a", "b", "c")[:replicas]...)}
	}
	nodes := rapid.SliceOfN(rapid.SampledFrom(with("a", "b", "c", "")), replicas, replicas).Draw(t, "nodes")
	slices.Sort(nodes)
	slices.Reverse(nodes) // as in a StatefulSet, no pod runs after a Pending pod
	return drawnWorkload{Controller(kind, name, fmt.Sprint("replicas: ", replicas), spec), podsOf(kind, name, spec, nodes...)}
}

func drawStep(t *rapid.T) simulation.Step {
	node, workload := oneOf(t, "a", "b", "c", "d"), oneOf(t, "web", "db", "new")
	return oneOf(t, drainNode(node), removeNode(node), addNode(t, node+", labels: {disk: ssd}"), restart(workload),
		taintNode(node, corev1.TaintEffectNoSchedule), taintNode(node, corev1.TaintEffectNoExecute), apply(t, drawWorkload(t, workload).manifest))
}

// describeAll has the faults and the counts of the workloads, and the workloads of the pods on each node.
func describeAll(outcome *simulation.Outcome) []string {
	lines := describeFaults(outcome)
	for _, result := range outcome.Results {
		lines = append(lines, fmt.Sprint(result.Workload.ID, " ", describe(result), " ", result.Running))
	}
	for _, node := range outcome.Nodes {
		lines = append(lines, fmt.Sprint(node.Name, node.Taints, node.Pods))
	}
	return lines
}

func TestStepsInOnePlayEqualAPlayForEachStep(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := append(drawNodes(t), oneOf(t, nil, nil, with(Object("NodePool", "main", "spec: {limits: {cpu: 4}}")))...)
		for _, name := range with("web", "db", "cache") {
			w := drawWorkload(t, name, spreadOverZones(name)+", ", "priorityClassName: system-cluster-critical, ")
			objects = slices.Concat(objects, w.pods, oneOf(t, nil, with(w.manifest)), oneOf(t, nil, with(Budget(name, name, "maxUnavailable: 1"))))
		}
		start := simulation.Start(Cluster(t, objects...))
		audited := describeAll(simulation.Audit(start))
		steps := rapid.SliceOfN(rapid.Custom(drawStep), 2, 5).Draw(t, "steps")
		together, apart := simulation.Play(start, steps...), start
		for _, step := range steps {
			before, was := apart, describeAll(simulation.Audit(apart))
			apart = simulation.Play(before, step)
			full, brief := simulation.Compare(before, apart, simulation.Full), simulation.Compare(before, apart, simulation.Brief)
			wantEqual(t, "the number of faults in brief", with(fmt.Sprint(len(describeFaults(brief)))), with(fmt.Sprint(len(describeFaults(full)))))
			wantEqual(t, "the state that a step started from", describeAll(simulation.Audit(before)), was)
		}
		wantEqual(t, "the first state", describeAll(simulation.Audit(start)), audited)
		wantEqual(t, "the last state", describeAll(simulation.Audit(apart)), describeAll(simulation.Audit(together)))
		wantEqual(t, "what is new",
			describeAll(simulation.Compare(start, apart, simulation.Full)), describeAll(simulation.Compare(start, together, simulation.Full)))
	})
}

func TestADrainDoesNotDependOnTheOrderOfItsNodes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		objects := drawNodes(t)
		for _, name := range with("web", "db", "cache") {
			w := drawWorkload(t, name, spreadOverZones(name)+", ")
			objects = slices.Concat(objects, w.pods, oneOf(t, nil, with(Budget(name, name, "maxUnavailable: 1"))))
		}
		start := simulation.Start(Cluster(t, objects...))
		drain := func(nodes ...string) []string {
			return describeAll(simulation.Compare(start, simulation.Play(start, simulation.Drain{Nodes: nodes}), simulation.Full))
		}
		wantEqual(t, "the drain", drain("b", "a"), drain("a", "b"))
	})
}

// The cluster has one workload with Pending pods. With several, the two would take the workloads in different orders.
func TestApplyingAClustersOwnManifestsAgreesWithItsAudit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		web := drawWorkload(t, "web", spreadOverZones("web")+", ")
		other := deployment("other", 2, CPU(3))
		c := Cluster(t, slices.Concat(drawNodes(t), web.pods, with(web.manifest, other), podsOf("Deployment", "other", CPU(3), "a", oneOf(t, "b", "c")))...)
		counts := func(outcome *simulation.Outcome) []string {
			var lines []string
			for _, r := range outcome.Results {
				lines = append(lines, fmt.Sprintf("%s %d/%d, explained: %t", r.Workload.ID, r.Fit, r.Replicas, r.PodFailure != nil))
			}
			return slices.Sorted(slices.Values(lines))
		}
		wantEqual(t, "the counts", counts(try(c, apply(t, web.manifest, other))), counts(simulation.Audit(simulation.Start(c))))
	})
}

func wantEqual(t *rapid.T, what string, got, want []string) {
	if !slices.Equal(got, want) {
		t.Fatalf("%s:\n got %q\nwant %q", what, got, want)
	}
}
