package simulation_test

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/internal/simulation"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

// describeFaults leaves out the workloads that keep all their pods, and have no fault.
func describeFaults(outcome *simulation.Outcome) []string {
	var list []string
	for _, result := range outcome.Results {
		faults := ""
		addIf := func(holds bool, word string) {
			if holds {
				faults += " " + word
			}
		}
		addIf(result.Stranded != nil, "stranded")
		addIf(result.DrainBlock != nil, "blocks")
		addIf(len(result.WouldPreempt) > 0, "would preempt")
		addIf(result.Lost, "lost")
		addIf(result.Outage, "outage")
		addIf(len(result.Narrowed) > 0, "narrowed")
		if faults != "" || result.PodFailure != nil || result.Crowded != nil || len(result.Victims) > 0 {
			list = append(list, result.Workload.Name+" "+describe(result)+faults)
		}
	}
	return list
}

// podsOf writes a pod of the workload for each of the nodes.
func podsOf(kind, name, spec string, nodes ...string) []string {
	var pods []string
	for i, node := range nodes {
		pods = append(pods, PodOf(kind, name, fmt.Sprint(name, "-", i), "nodeName: '"+node+"', "+spec))
	}
	return pods
}

const onSSD = "nodeSelector: {disk: ssd}"

func spreadOverZones(app string) string {
	return "topologySpreadConstraints: [{maxSkew: 1, topologyKey: " + zone + ", whenUnsatisfiable: DoNotSchedule, " +
		"labelSelector: {matchLabels: {app: " + app + "}}}]"
}

func drainNode(name string) simulation.Step {
	return simulation.Drain{Nodes: with(name)}
}

func removeNode(name string) simulation.Step {
	return simulation.RemoveNodes{Nodes: with(name)}
}

func taintNode(name string, effect corev1.TaintEffect) simulation.Step {
	return simulation.EditNodes{Nodes: with(name), Edit: simulation.NodeEdit{AddTaints: []corev1.Taint{{Key: "gpu", Effect: effect}}}}
}

func addNode(t Failer, metadata string) simulation.Step {
	t.Helper()
	return simulation.AddNodes{Nodes: Cluster(t, Node(metadata, "")).Nodes}
}

func restart(name string) simulation.Step {
	return simulation.Restart{Workload: cluster.WorkloadKey{Kind: "Deployment", Namespace: "default", Name: name}}
}

func TestAChangeToOneOfTwoNodes(t *testing.T) {
	web := func(spec string, nodes ...string) []string { return podsOf("Deployment", "web", spec, nodes...) }
	taint := func(effect corev1.TaintEffect) simulation.Step { return taintNode("a", effect) }
	drain, lose := drainNode("a"), removeNode("a")
	unlabel := simulation.EditNodes{Nodes: with("a"), Edit: simulation.NodeEdit{RemoveLabels: with("disk")}}
	drainToNorth := simulation.Drain{Nodes: with("a"), Edit: simulation.NodeEdit{SetLabels: map[string]string{zone: "north"}}}
	budget := Budget("web", "web", "maxUnavailable: 1")
	spread := spreadOverZones("web")
	nominated := Object("Pod", "next", "status: {phase: Pending, nominatedNodeName: a}")
	for _, test := range []struct {
		name    string
		step    simulation.Step
		objects []string
		want    []string
	}{
		{"a drained pod moves", drain, web("", "a"), nil},
		{"or stays Pending", drain, web(CPU(3), "a", "b"), with("web 1/2")},
		{"unless a group can grow", drain, append(web(CPU(3), "a", "b"), Object("NodePool", "main", "")), nil},
		{"or it preempts", drain, append(web("priority: 9, "+CPU(3), "a"), podsOf("Deployment", "low", CPU(3), "b")...),
			with("web 1/1 preempts", "low 1/1 crowded")},
		{"two that fit alone crowd each other", drain, append(web(CPU(3), "a"), podsOf("Deployment", "api", CPU(3), "a")...), with("api 1/1 crowded")},
		{"all replicas go at once", drain, web("", "a", "a"), with("web 2/2 outage")},
		{"a budget lets them go in turn", drain, append(web("", "a", "a"), budget), nil},
		{"and never recovers if the first is Pending", drain, append(web(onSSD, "a", "a"), budget), with("web 1/2 blocks")},
		{"a lost node asks no budget", lose, append(web(onSSD, "a", "a"), budget), with("web 0/2 outage")},
		{"a drain leaves an agent", drain, podsOf("DaemonSet", "agent", "", "a", "b"), nil},
		{"a pod with no controller is lost", drain, with(Pod("bare", "nodeName: a")), with("bare 0/1 lost")},
		{"but not one that is only nominated", drain, with(nominated), nil},
		{"a cordoned node still counts in a spread", drain, web(spread, "a", "b"), with("web 1/2")},
		{"a lost one does not", lose, web(spread, "a", "b"), nil},
		{"NoSchedule strands a pod", taint(corev1.TaintEffectNoSchedule), web(onSSD, "a"), with("web 1/1 stranded")},
		{"or leaves it only another's room", taint(corev1.TaintEffectNoSchedule),
			append(web("priority: 9, "+CPU(3), "a"), podsOf("Deployment", "low", CPU(3), "b")...), with("web 1/1 would preempt")},
		{"NoExecute evicts it", taint(corev1.TaintEffectNoExecute), web(onSSD, "a"), with("web 0/1")},
		{"unless it is tolerated", taint(corev1.TaintEffectNoExecute), web("tolerations: [{key: gpu}], "+onSSD, "a"), nil},
		{"a label that goes strands a pod", unlabel, web(onSSD, "a"), with("web 1/1 stranded")},
		{"and takes an agent's away", unlabel, podsOf("DaemonSet", "agent", onSSD, "a"), with("agent 0/0 narrowed")},
		{"a new zone counts too", drainToNorth, web(spread, "b", "b"), with("web 2/2 stranded")},
		{"a pod that has outlived its node's label loses its way back", drain, web(onSSD, "b"), with("web 1/1 stranded")},
		{"what was Pending before is not new", drain, web(CPU(9), ""), nil},
		{"nor is what was stranded", unlabel, web("nodeSelector: {disk: hdd}", "a"), nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			nodes := with(Node("a, labels: {disk: ssd, "+zone+": east}", ""), Node("b, labels: {"+zone+": west}", ""))
			before := simulation.Start(Cluster(t, append(nodes, test.objects...)...))
			after := simulation.Play(before, test.step)
			for _, detail := range []simulation.Detail{simulation.Full, simulation.Brief} {
				if got := describeFaults(simulation.Compare(before, after, detail)); !slices.Equal(got, test.want) {
					t.Errorf("with detail %d: got %q, want %q", detail, got, test.want)
				}
			}
		})
	}
}

func TestAPodThatIsMadeAgainMeetsWhatItsNamespaceHasGainedSince(t *testing.T) {
	const unsized = "containers: [{name: main}]"
	quota := func(hard string) string { return Object("ResourceQuota", "team", "spec: {hard: {"+hard+"}}") }
	defaultCPU := func(cpu string) string {
		return Object("LimitRange", "team", "spec: {limits: [{type: Container, default: {cpu: "+cpu+"}}]}")
	}
	selecting := Object("Namespace", "default, annotations: {scheduler.alpha.kubernetes.io/node-selector: team=a}", "")
	for _, test := range []struct {
		name, kind, spec string
		objects          []string
		stranded         bool
	}{
		{"a quota that is just full", "Deployment", CPU(1), with(quota("cpu: 2")), false},
		{"one that is exceeded", "Deployment", CPU(1), with(quota("cpu: 1")), true},
		{"one on what it does not set", "Deployment", unsized, with(quota("cpu: 9")), true},
		{"and a default for that", "Deployment", unsized, with(quota("cpu: 9"), defaultCPU("1")), false},
		{"a default that is too large", "Deployment", unsized, with(defaultCPU("5")), true},
		{"a selector, for an agent", "DaemonSet", unsized, with(selecting, Controller("DaemonSet", "web", "", unsized)), true},
	} {
		t.Run(test.name, func(t *testing.T) {
			objects := slices.Concat(with(nodeA, nodeB), podsOf(test.kind, "web", test.spec, "a", "b"), test.objects)
			if got := simulation.Audit(simulation.Start(Cluster(t, objects...))).Results[0].Stranded; (got != nil) != test.stranded {
				t.Errorf("got %+v, want stranded to be %t", got, test.stranded)
			}
		})
	}
}
