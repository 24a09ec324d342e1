package simulation_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/simulation"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func TestStepsAddUp(t *testing.T) {
	steps := func(steps ...simulation.Step) []simulation.Step { return steps }
	web := func(spec string, nodes ...string) []string { return podsOf("Deployment", "web", spec, nodes...) }
	agent := append(podsOf("DaemonSet", "agent", CPU(2), "a", "b"), Controller("DaemonSet", "agent", "", CPU(2)))
	blocked := append(web(CPU(2), "a", "a"), Budget("web", "web", "maxUnavailable: 1"), Pod("big", "nodeName: b, "+CPU(4)))
	urgent := deployment("dns", 1, "priorityClassName: system-cluster-critical, "+CPU(3))
	for _, test := range []struct {
		name    string
		objects []string
		steps   []simulation.Step
		want    []string
	}{
		{"a pod that has moved is drained again", web("", "a"), steps(drainNode("a"), drainNode("b")), with("web 0/1")},
		{"or is stranded where it went", web("", "a"), steps(drainNode("a"), taintNode("b", corev1.TaintEffectNoSchedule)), with("web 1/1 stranded")},
		{"a new node takes a Pending pod", web(CPU(3), "a", "b"), steps(removeNode("a"), addNode(t, "c")), nil},
		{"but runs the DaemonSets first", append(web(CPU(3), "a"), agent...), steps(addNode(t, "c"), drainNode("a")), with("web 0/1")},
		{"a DaemonSet that does not fit a new node is short", with(Controller("DaemonSet", "agent", "", CPU(5))), steps(addNode(t, "c")), with("agent 0/1")},
		{"a blocked drain stays blocked", blocked, steps(drainNode("a"), apply(t)), with("web 1/2 blocks")},
		{"until there is room", blocked, steps(drainNode("a"), addNode(t, "c")), nil},
		{"an outage on the way is reported", web("", "a", "a"), steps(drainNode("a"), addNode(t, "c")), with("web 2/2 outage")},
		{"a lost pod is not forgotten", with(Pod("bare", "nodeName: a")), steps(drainNode("a"), apply(t)), with("bare 0/1 lost")},
		{"a bundle meets a drained node", nil, steps(drainNode("a"), apply(t, deployment("web", 2, CPU(3)))), with("web 1/2")},
		{"a drain meets a bundle's pods", nil, steps(apply(t, deployment("web", 2, CPU(3))), drainNode("a")), with("web 1/2")},
		{"and its budget", nil, steps(apply(t, deployment("web", 2, CPU(3)), Budget("web", "web", "minAvailable: 2")), drainNode("a")), with("web 2/2 blocks")},
		{"a bundle's Pending pod takes a new node", nil, steps(apply(t, deployment("web", 3, CPU(3))), addNode(t, "c")), nil},
		{"a pod that a bundle preempts is Pending", web(CPU(3), "a", "b"), steps(apply(t, urgent), restart("none")), with("web 1/2")},
		{"a bundle's node runs the DaemonSets first", agent, steps(apply(t, Node("c", ""), deployment("web", 1, CPU(3)))), with("web 0/1")},
		{"a restart replaces one pod at a time", web(CPU(3), "a", "b"), steps(restart("web")), nil},
		{"and stops at a pod that does not come back", web(onSSD, "a", "b"), steps(restart("web")), with("web 1/2")},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := describeFaults(try(Cluster(t, append(with(nodeA, nodeB), test.objects...)...), test.steps...)); !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAFaultOfAnEarlierStepIsNotNew(t *testing.T) {
	objects := append(podsOf("Deployment", "web", CPU(3), "a", "b"), nodeA, nodeB)
	drained := simulation.Play(simulation.Start(Cluster(t, objects...)), drainNode("a"))
	if got := describeFaults(simulation.Compare(drained, simulation.Play(drained, removeNode("a")), simulation.Full)); got != nil {
		t.Errorf("got %q as new", got)
	}
	if got, want := describeFaults(simulation.Audit(drained)), with("web 1/2"); !slices.Equal(got, want) {
		t.Errorf("the audit has %q, want %q", got, want)
	}
}

func TestAuditOfADaemonSetWithAnEmptyNode(t *testing.T) {
	for _, test := range []struct {
		name      string
		isPlanned bool
		cpu       int
		want      string
	}{
		{"its pod is missing", false, 1, "2/2, 1 running"},
		{"and does not fit", false, 5, "1/2, 1 running"},
		{"a planned node's pod does not run yet", true, 1, "2/2, 1 running"},
		{"and is missing if it does not fit", true, 5, "1/2, 1 running"},
	} {
		t.Run(test.name, func(t *testing.T) {
			c := Cluster(t, nodeA, nodeB, Controller("DaemonSet", "agent", "", CPU(test.cpu)), PodOf("DaemonSet", "agent", "agent-0", "nodeName: a"))
			c.Nodes[1].IsPlanned = test.isPlanned
			result := simulation.Audit(simulation.Start(c)).Results[0]
			if got := fmt.Sprintf("%s, %d running", describe(result), result.Running); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

// BenchmarkRollingUpgrade replaces 334 nodes with ten pods each, in a thousand steps.
func BenchmarkRollingUpgrade(b *testing.B) {
	var (
		objects []string
		steps   []simulation.Step
	)
	for i := range 334 {
		name := fmt.Sprint("old", i)
		objects = append(objects, Node(name, ""), Budget(name, name, "maxUnavailable: 1"))
		objects = append(objects, podsOf("Deployment", name, "", slices.Repeat(with(name), 10)...)...)
		steps = append(steps, addNode(b, fmt.Sprint("new", i)), drainNode(name), removeNode(name))
	}
	start := simulation.Start(Cluster(b, objects...))
	b.Run("one-play", func(b *testing.B) {
		for b.Loop() {
			simulation.Play(start, steps...)
		}
	})
	b.Run("a-play-for-each-step", func(b *testing.B) {
		for b.Loop() {
			state := start
			for _, step := range steps {
				state = simulation.Play(state, step)
			}
		}
	})
}
