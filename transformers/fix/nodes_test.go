package fix_test

import (
	"fmt"
	"testing"

	"placement.fn/set-placement/transformers/check/checktest"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

func TestTheFixForRoomIsTheFewestNodes(t *testing.T) {
	node := Node("a, labels: {kubernetes.io/hostname: a}", "") // it has 4 cpus
	web := func(replicas int, podSpec string) string {
		return Controller("Deployment", "web", fmt.Sprintf("replicas: %d", replicas), podSpec)
	}
	for name, c := range map[string]struct {
		bundle []string
		want   int
	}{
		"one pod is short":             {[]string{web(5, CPU(1))}, 1},
		"many pods are short":          {[]string{web(401, CPU(1))}, 100},
		"room is left on each node":    {[]string{web(7, CPU(3))}, 6},
		"an agent takes its share":     {[]string{web(12, CPU(1)), Controller("DaemonSet", "agent", "", CPU(2))}, 5},
		"a pod for each node":          {[]string{web(9, PodAffinity("podAntiAffinity", "web", "kubernetes.io/hostname")+", "+CPU(3))}, 8},
		"no node is large enough":      {[]string{web(3, CPU(5))}, 0},
		"more than a cluster can hold": {[]string{web(1_000_000, CPU(1))}, 0},
	} {
		t.Run(name, func(t *testing.T) {
			d := checktest.Destination(t, "profile: none", node, None("Pod"))
			got := 0
			if found := firstFix(checktest.Deploy(t, d, c.bundle...)); found != nil && found.Nodes != nil {
				got = found.Nodes.Count
			}
			if got != c.want {
				t.Errorf("got %d nodes, want %d", got, c.want)
			}
		})
	}
}

func TestNodesAreAddedInEachZoneThatASpreadNeeds(t *testing.T) {
	zoned := func(name string) string {
		return Node("in-"+name+", labels: {topology.kubernetes.io/zone: "+name+"}", "")
	}
	const spread = "topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, " +
		"labelSelector: {matchLabels: {app: web}}}], "
	d := checktest.Destination(t, "profile: none", zoned("east"), zoned("west"), None("Pod"))
	found := firstFix(checktest.Deploy(t, d, Controller("Deployment", "web", "replicas: 14", spread+CPU(1))))
	if found == nil || found.Nodes == nil || found.Nodes.Count != 2 || len(found.Nodes.Zones) != 2 {
		t.Errorf("got %+v, want a node in each zone", found)
	}
}
