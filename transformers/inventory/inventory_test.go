package inventory_test

import (
	"strings"
	"testing"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"placement.fn/set-placement/internal/cluster"
	"placement.fn/set-placement/transformers/inventory"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func TestTheRoomThatAPodHolds(t *testing.T) {
	const resized = "containerStatuses: [{name: main, allocatedResources: {cpu: 3}, resources: {requests: {cpu: 2}}}]"
	for _, test := range []struct {
		name, spec, status string
		cpus               int64
	}{
		{"a limit stands for a request", "containers: [{resources: {limits: {cpu: 2}}}]", "", 2},
		{"an init container runs alone", CPU(1) + ", initContainers: [{resources: {requests: {cpu: 3}}}]", "", 3},
		{"a sidecar runs beside the others", CPU(1) + ", initContainers: [{restartPolicy: Always, resources: {requests: {cpu: 3}}}]", "", 4},
		{"overhead is added", CPU(1) + ", overhead: {cpu: 1}", "", 2},
		{"the pod's own requests replace its containers'", CPU(1) + ", resources: {requests: {cpu: 3}}", "", 3},
		{"a pod that shrinks holds what it was given", CPU(1), resized, 3},
		{"one that grows holds what it asks for", CPU(9), resized, 9},
		{"unless that is infeasible", CPU(9), resized + ", conditions: [{type: PodResizePending, reason: Infeasible}]", 3},
		{"a finished pod holds nothing", CPU(1), "phase: Succeeded", 0},
	} {
		t.Run(test.name, func(t *testing.T) {
			pod := Object("Pod", "p", "spec: {nodeName: a, "+test.spec+"}, status: {"+test.status+"}")
			if _, got, _ := cluster.NewSnapshot(Cluster(t, Node("a", ""), pod)).Node("a").Room("cpu"); got != test.cpus*1000 {
				t.Errorf("got %dm, want %d", got, test.cpus)
			}
		})
	}
}

func TestWhenAKindIsGiven(t *testing.T) {
	for _, test := range []struct {
		name, object string
		given        bool
	}{
		{"by one object", Object("StorageClass", "fast", ""), true},
		{"by an empty list", None("StorageClass"), true},
		{"not by another kind", Node("a", ""), false},
		{"nor by its name in another group", "{apiVersion: example.com/v1, kind: StorageClass, metadata: {name: fast}}", false},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := Cluster(t, test.object).Given.Has(cluster.KindStorageClass); got != test.given {
				t.Errorf("got %t", got)
			}
		})
	}
}

func TestOfTwoNodesWithOneNameTheLaterCounts(t *testing.T) {
	if nodes := Cluster(t, Node("a", ""), Node("a", "unschedulable: true")).Nodes; len(nodes) != 1 || !nodes[0].HasTaint(cluster.Cordon().Key) {
		t.Errorf("got %+v", nodes)
	}
}

func TestAnErrorSaysWhatIsWantedAndQuotesNoValue(t *testing.T) {
	for want, object := range map[string]string{
		"want a taint":         Node("a", "taints: [{key: a, effect: secret}]"),
		"want a quantity":      Pod("p", "containers: [{resources: {requests: {cpu: secret}}}]"),
		"want a node selector": Object("Namespace", "n, annotations: {openshift.io/node-selector: secret}", ""),
		"want a JSON list":     Object("Namespace", "n, annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: secret}", ""),
		"want a requirement":   Object("NodePool", "p", "spec: {template: {spec: {requirements: [{key: a, operator: secret}]}}}"),
	} {
		_, err := inventory.Read(yaml.MustParse(object).YNode())
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: got %v", want, err)
		}
	}
}

func TestWhichNodesArePlanned(t *testing.T) {
	a, b, onA := Node("a", ""), Node("b", ""), Pod("web", "nodeName: a")
	for _, test := range []struct {
		name  string
		dumps [][]string
		want  string
	}{
		{"a node in a second dump with no pods", [][]string{{a, onA}, {b}}, "b"},
		{"or in the first", [][]string{{b}, {a, onA}}, "b"},
		{"not an empty node of the cluster's dump", [][]string{{a, b, onA}}, ""},
		{"nor if the pods have a dump of their own", [][]string{{a, b}, {onA}}, ""},
		{"nor if no pods were given", [][]string{{a}, {b}}, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			var items []inventory.Item
			for _, dump := range test.dumps {
				items = inventory.Append(items, Items(t, dump...))
			}
			c, err := inventory.Assemble(items)
			if err != nil {
				t.Fatal(err)
			}
			got := ""
			for _, node := range c.Nodes {
				if node.IsPlanned {
					got += node.Name
				}
			}
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
