package check_test

import (
	"fmt"
	"slices"
	"testing"

	"placement.fn/set-placement/transformers/check"
	"placement.fn/set-placement/transformers/check/checktest"
	. "placement.fn/set-placement/transformers/inventory/inventorytest"
)

// Each busy node has 1 of its 4 cpus free, and the spare node takes one large pod. So one such node can go, and the others cannot.
// The last node is just as full, but its pods fit into the gaps.
func TestShrinkStillFindsANodeAfterManyFailures(t *testing.T) {
	var objects, names []string
	addNode := func(name, tolerations string, cpus ...int) {
		names = append(names, name)
		objects = append(objects, Node(name, ""))
		for i, cpu := range cpus {
			owner := fmt.Sprint(name, "-", i)
			objects = append(objects, Controller("StatefulSet", owner, "", tolerations+CPU(cpu)),
				ownedPod("StatefulSet", owner, owner+"-0", "nodeName: "+name+", "+tolerations+CPU(cpu), "phase: Running"))
		}
	}
	for i := range 6 { // they go first, and make each trial costly
		addNode(fmt.Sprint("idle", i), "", make([]int, 50)...)
	}
	for i := range 22 {
		addNode(fmt.Sprintf("large%02d", i), "tolerations: [{key: large, operator: Exists}], ", 3)
	}
	addNode("small", "", 1, 1, 1)
	objects = append(objects, Node("spare", "taints: [{key: large, effect: NoSchedule}]"))
	q := check.Question{Destination: checktest.Destination(t, "profile: none", objects...), NodeSets: [][]string{names}}
	if got, want := check.Shrink(q).Removable, slices.Concat(names[:7], []string{"small"}); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
